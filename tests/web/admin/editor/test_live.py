from blog.content.posts import autosaves, reading, writing
from blog.store.database import Watch
from tests.subjects import Blog
from tests.web.admin.forms import Form


def offered(admin, path):
    page = Form.at(admin, path, "form").page
    return [link.attributes["href"] for link in page.css("a[href*='work=']")]


def test_autosave_changes_nothing_that_readers_see(admin, client, publish, db):
    post, watch = publish(body="Live words"), Watch(db)
    before = watch.edition()
    Form.at(admin, "/admin/posts/1").send(to="/autosave", title="Secret", body="Half written")
    assert watch.edition() == before
    watch.close()
    assert "Half written" not in client.get(post.path).text
    with db.read() as conn:
        assert reading.by_id(conn, 1) == post


def test_unsaved_work_is_offered_back_until_it_is_saved(admin, client, publish):
    post = publish()
    Form.at(admin, "/admin/posts/1").send(to="/autosave", body="Half written")
    (address,) = offered(admin, "/admin/posts/1")
    Form.at(admin, address).send()
    assert "Half written" in client.get(post.path).text
    assert offered(admin, "/admin/posts/1") == []


def test_a_post_that_was_never_saved_is_offered_in_the_list(admin, db):
    Form.at(admin, "/admin/posts/new").send(to="/autosave", title="An idea", kind="page")
    (address,) = offered(admin, "/admin/posts")
    Form.at(admin, address).send()
    with db.read() as conn:
        assert reading.by_slug(conn, "an-idea", owner=True).kind == "page"
    assert offered(admin, "/admin/posts") == []


def test_taking_up_work_spares_what_its_first_tab_adds(admin, publish):
    publish()
    first = Form.at(admin, "/admin/posts/1")
    first.send(to="/autosave", body="Begun")
    second = Form.at(admin, offered(admin, "/admin/posts/1")[0])
    first.send(to="/autosave", body="Begun, and more")
    second.send(to="/autosave", body="Begun, and other")
    bodies = {Form.at(admin, link).fields["body"] for link in offered(admin, "/admin/posts/1")}
    assert bodies == {"Begun, and more", "Begun, and other"}


def test_old_unsaved_work_does_not_silently_replace_a_newer_text(admin, publish, db):
    publish()
    Form.at(admin, "/admin/posts/1").send(to="/autosave", body="Old work")
    writing.edit(db, 1, {"body": "Newer"})
    told = Form.at(admin, offered(admin, "/admin/posts/1")[0]).again()
    assert "changed somewhere else" in told.text("#notices")


def test_work_is_forgotten_when_it_is_undone_or_discarded(admin, publish, db):
    publish()
    form = Form.at(admin, "/admin/posts/1")
    for ending in ("/autosave", "/discard"):
        form.send(to="/autosave", body="Changed")
        assert len(offered(admin, "/admin/posts/1")) == 1
        form.send(to=ending)
        with db.read() as conn:
            assert autosaves.everything(conn) == []


def test_a_save_after_the_login_ran_out_can_be_sent_again(admin, client, publish):
    post = publish()
    form = Form.at(admin, "/admin/posts/1")
    form.client = client
    held = form.send(body="\nTwo\r\nlines")
    assert held.status_code == 401
    Form(admin, held, "form").send()
    assert "Two\nlines" in client.get(post.path).text


def test_the_preview_is_what_readers_will_get(admin, publish, db):
    body = "# Head\n\n```python\nx = 1\n```\n\n$a^2$ <script>alert(1)</script>"
    shown = Form.at(admin, "/admin/posts/new").send(to="/preview", body=body).json()["html"]
    post = publish(body=body)
    with db.read() as conn:
        assert shown == reading.body(conn, post).html


def test_suggestions_are_quiet_while_the_indexer_is_down(admin):
    answer = Form.at(admin, "/admin/posts/new").send(to="/suggestions", body="Two words")
    assert (answer.status_code, answer.text.count("<p")) == (200, 1)
    assert "2 words" in answer.text


def test_a_preview_link_shows_the_saved_draft_until_it_is_revoked(admin, client, publish):
    publish(body="Saved words", status="draft")
    form = Form.at(admin, "/admin/posts/1").again("share", body="Unsaved words")
    link = form.page.css_first("#preview-link").attributes["value"]
    shown = client.get(link)
    assert "Saved words" in shown.text
    assert (shown.headers["cache-control"], shown.headers["x-robots-tag"]) == (
        "no-store",
        "noindex",
    )
    assert form.again("unshare").fields["body"] == "Unsaved words"
    assert client.get(link).status_code == 404


def test_a_preview_link_follows_its_post(admin, client, publish):
    post = publish(body="Rare words", status="draft")
    form = Form.at(admin, "/admin/posts/1").again("share")
    link = form.page.css_first("#preview-link").attributes["value"]
    form = form.again("publish")
    assert client.get(link).headers["location"] == post.path
    form = form.again("private")
    assert client.get(link).status_code == 404
    assert "Rare words" in admin.get("/admin/posts/1/page").text
    form.again("unpublish").send("trash")
    assert client.get(link).status_code == 404


def test_a_draft_of_some_length_is_told_that_it_fits_no_category(db, admin, server):
    Blog(db).add(bread=8, bicycle=8)
    server.settle()
    form = Form.at(admin, "/admin/posts/new")
    for repeats, told in (1, False), (6, True):
        answer = form.send(to="/suggestions", body="A walrus digs for arctic clams. " * repeats)
        assert ("Fits no category yet" in answer.text) == told


def test_a_published_posts_preview_link_can_be_revoked(admin, client, publish):
    publish(status="draft")
    form = Form.at(admin, "/admin/posts/1").again("share").again("publish")
    link = form.page.css_first("#preview-link").attributes["value"]
    form.send(form.page.css_first("#keeping .hint button").attributes["value"])
    assert client.get(link).status_code == 404
