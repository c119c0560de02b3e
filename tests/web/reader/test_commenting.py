from concurrent.futures import ThreadPoolExecutor

import pytest

from blog.content.posts import comments, discussion, writing
from blog.content.posts.comments import Message

FORM = {"name": "Ann", "body": "Lovely <b>bread</b>.", "email": "ann@example.com"}


@pytest.fixture(autouse=True)
def post(publish):
    return publish("Rye")


@pytest.fixture
def waiting(db):
    def held():
        with db.read() as conn:
            return comments.newest(conn, "held", 100)

    return held


def test_a_comment_shows_once_approved_and_its_address_never(db, client, read, waiting):
    sent = client.post(read("/posts/rye").values(".comment-form", "action")[0], data=FORM)
    path, _, notice = sent.headers["location"].partition("#")
    assert (sent.status_code, path) == (303, "/posts/rye")
    assert "set-cookie" not in sent.headers
    assert "once it is approved" in read(path).texts(f"#{notice}")[0]
    assert "Lovely" not in read(path).source

    (comment,) = waiting()
    with db.write() as conn:
        comments.moderate(conn, [comment.id], "approved")
    assert read(path).texts(".comment div") == [FORM["body"]]
    assert FORM["email"] not in read(path).source + read(f"/comments/rye?reply={comment.id}").source


def test_a_reply_is_written_under_the_comment_it_answers(db, post, read, send, waiting):
    with db.write() as conn:
        comments.add(conn, post.id, Message("Bob", "First."), "approved")
    page = read(read(post.path).values(".reply")[0])
    assert page.texts(".comment div") == ["First."]
    send("/comments/rye", FORM | {"parent_id": page.values("[name=parent_id]", "value")[0]})
    (reply,) = waiting()
    with db.write() as conn:
        comments.moderate(conn, [reply.id], "approved")
    assert read(post.path).texts(".replies .byline") == ["Ann"]


def test_a_held_comment_cannot_be_read_by_replying_to_it(send, read, waiting):
    send("/comments/rye", FORM)
    assert "Lovely" not in read(f"/comments/rye?reply={waiting()[0].id}").source


@pytest.mark.parametrize(
    ("field", "value", "status", "message"),
    [
        ("email", "ann at home", 422, "email address"),
        ("name", " ", 422, "name cannot be empty"),
        pytest.param("body", "\n</textarea>" + "长" * 10_000, 413, "limit is 10,000", id="long"),
    ],
)
def test_a_refusal_says_why_and_keeps_what_was_typed(send, waiting, field, value, status, message):
    form = FORM | {field: value}
    page = send("/comments/rye", form)
    assert page.status == status
    assert message in page.texts("[role=alert]")[0]
    assert page.values("[aria-invalid]", "name") == [field]
    assert page.typed("textarea") == form["body"]
    assert page.values("[name=name], [name=email]", "value") == [form["name"], form["email"]]
    assert waiting() == []


def test_a_robot_that_fills_in_every_field_is_thanked_and_ignored(read, send, waiting):
    (trap,) = read("/posts/rye").values(".trap input", "name")
    assert send("/comments/rye", FORM | {trap: "Cheap pills"}).status == 303
    assert waiting() == []


def test_a_flood_is_stopped_but_slips_and_repeats_do_not_count(send, waiting):
    assert [send("/comments/rye", FORM | {"name": ""}).status for _ in range(6)] == [422] * 6
    pages = [send("/comments/rye", FORM | {"name": name}) for name in "AABCDEEF"]
    assert [page.status for page in pages] == [303] * 7 + [429]
    assert pages[-1].typed("textarea") == FORM["body"]
    assert len(waiting()) == 5


def test_another_site_and_a_huge_form_are_refused(send, waiting):
    assert send("/comments/rye", FORM, headers={"sec-fetch-site": "cross-site"}).status == 403
    huge = send("/comments/rye", FORM | {"body": "x" * 1_100_000})
    assert (huge.status, "limit is 1 MB" in huge.source) == (413, True)
    assert waiting() == []


@pytest.mark.parametrize("where", ["site", "post"])
def test_closed_comments_have_no_form_and_take_none(
    db, post, configure, read, send, waiting, where
):
    if where == "site":
        configure(comments="false")
    else:
        writing.edit(db, post.id, {"comments_open": False})
    assert read(post.path).texts(".comment-form") == []
    assert "Comments are closed" in send("/comments/rye", FORM).source
    assert waiting() == []


def test_a_draft_takes_no_comments(publish, send, client):
    publish("Secret", status="draft")
    assert send("/comments/secret", FORM).status == 404
    assert client.get("/comments/secret").status_code == 404


def test_a_comment_sent_several_times_at_once_is_stored_once(server, waiting):
    with ThreadPoolExecutor(8) as pool:
        sent = list(pool.map(lambda _: server.http.post("/comments/rye", data=FORM), range(8)))
    assert {answer.status_code for answer in sent} == {303}
    assert len(waiting()) == 1


@pytest.mark.parametrize("kind", ["post", "page"])
def test_a_comment_follows_its_post_to_a_new_slug(db, publish, client, read, waiting, kind):
    post = publish("Spelt", kind=kind)
    renamed = writing.edit(db, post.id, {"slug": "wheat"})
    sent = client.post("/comments/spelt", data=FORM)
    assert sent.headers["location"] == f"{renamed.path}#comment-held"
    assert [comment.post_id for comment in waiting()] == [post.id]
    assert read("/comments/spelt").values(".comment-form", "action") == ["/comments/wheat"]


def test_a_comment_is_not_given_to_a_post_that_took_the_slug(
    db, post, publish, read, send, waiting
):
    (post_id,) = read(post.path).values("[name=post_id]", "value")
    writing.edit(db, post.id, {"slug": "wheat"})
    writing.edit(db, publish("Other").id, {"slug": "rye"})
    send("/comments/rye", FORM | {"post_id": post_id})
    assert [comment.post_id for comment in waiting()] == [post.id]


def test_a_comment_on_a_withdrawn_post_comes_back_and_can_be_sent_later(db, post, send, waiting):
    writing.edit(db, post.id, {"status": "draft", "title": "Secret title"})
    page = send("/comments/rye", FORM | {"post_id": post.id})
    assert (page.status, page.typed("textarea"), waiting()) == (404, FORM["body"], [])
    assert "Secret" not in page.source

    writing.edit(db, post.id, {"status": "published"})
    kept = zip(*(page.values("[type=hidden]", part) for part in ("name", "value")), strict=True)
    send("/comments/rye", dict(kept) | {"body": page.typed("textarea")})
    assert [(comment.name, comment.email) for comment in waiting()] == [("Ann", FORM["email"])]


def test_a_reply_to_a_deleted_comment_comes_back_as_a_comment_of_its_own(send):
    page = send("/comments/rye", FORM | {"parent_id": 7})
    assert "no longer there" in page.texts("[role=alert]")[0]
    assert (page.typed("textarea"), page.texts("[name=parent_id]")) == (FORM["body"], [])


def test_comments_come_a_page_at_a_time_even_inside_one_thread(db, post, read, monkeypatch):
    monkeypatch.setattr(discussion, "PAGE_SIZE", 3)
    with db.write() as conn:
        for body, parent_id in zip("abcdefg", (None, None, 1, 1, 3, None, None), strict=True):
            comments.add(conn, post.id, Message("A", body, parent_id=parent_id), "approved")
    pages = [read(post.path)]
    while later := pages[-1].values(".pager [rel=next]"):
        pages.append(read(later[0]))
    assert ["".join(page.texts(".comment div")) for page in pages] == ["acd", "aebf", "g"]
    assert pages[1].texts("#comments") == ["7 comments"]
    assert "/posts/rye#comment-3" in pages[1].values("#comment-5 a")
    read("/posts/rye?comments=4", 404)
