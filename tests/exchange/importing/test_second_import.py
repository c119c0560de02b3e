import pytest
from sqlalchemy import delete, select

from blog.content.posts import comments, revisions, writing
from blog.exchange.export.writer import to_folder
from blog.exchange.importing.importer import import_path
from blog.exchange.record import Options
from blog.store import tables
from blog.store.database import Database
from blog.store.import_tables import import_traces
from tests.exchange.exports import OLD, comment, item, jsonl, picture, told, wxr


@pytest.fixture(params=["traced", "imported by 0.1.0"])
def first(request, db, load):
    """A first import, with or without the traces that this release leaves."""

    def run(*arguments, **options):
        load(*arguments, **options)
        if request.param != "traced":
            with db.write() as conn:
                conn.execute(delete(import_traces))

    return run


def said(number, parent=0):
    date = f"<wp:comment_date_gmt>2020-01-{number:02} 10:00:00</wp:comment_date_gmt></wp:comment>"
    return comment(number, f"C{number}", parent).replace("</wp:comment>", date)


def discussed(*thread, **fields):
    return wxr(item(1, "rye", extra="".join(thread), **fields))


def thread(db, status="approved"):
    """Each comment's text, with that of the one it answers."""
    with db.read() as conn:
        rows = conn.execute(select(tables.comments).filter_by(status=status)).all()
    texts = {row.id: row.body for row in rows}
    return sorted((row.body, texts.get(row.parent_id)) for row in rows)


def remove(db, body):
    with db.write() as conn:
        comments.remove(conn, conn.scalars(select(tables.comments.c.id).filter_by(body=body)).all())


def history(db, post):
    with db.read() as conn:
        kept = revisions.of_post(conn, post.id)
        return [revisions.text_of(conn, post.id, each.id).body for each in kept]


def test_comments_that_came_since_are_threaded_and_come_once(db, first, load):
    first(discussed(said(1)))
    later = discussed(said(1), said(3, parent=2), said(2, parent=1))
    assert load(later, dry_run=True).total("comment") == 2
    assert [load(later).total("comment") for _ in range(2)] == [2, 0]
    assert thread(db) == [("C1", None), ("C2", "C1"), ("C3", "C2")]


def test_a_comment_deleted_here_stays_deleted(db, first, load):
    first(discussed(said(1), said(2)))
    remove(db, "C1")
    for _ in range(2):
        load(discussed(said(1), said(2), said(3, parent=1)))
        assert (thread(db), thread(db, "held")) == ([("C2", None), ("C3", None)], [])


def test_the_newest_comment_if_deleted_is_never_shown_again(db, first, load):
    first(discussed(said(1), said(2)))
    remove(db, "C2")
    load(discussed(said(1), said(2), said(3)))
    assert thread(db) == [("C1", None), ("C3", None)]


def test_comments_of_our_own_export_are_known_though_their_numbers_shift(db, load, tmp_path):
    load(discussed(said(1), said(2)))
    to_folder(db, tmp_path / "one")
    remove(db, "C1")
    load(discussed(said(1), said(2), said(3, parent=2)))
    to_folder(db, tmp_path / "two")
    with Database(tmp_path / "new") as new:
        for name in ("one", "two"):
            import_path(new, tmp_path / name)
        assert thread(new) == [("C1", None), ("C2", None), ("C3", "C2")]


def test_update_takes_a_changed_text_as_a_revision(db, first, load, blog):
    first(wxr(item(1, "rye", "One"), item(2, "oat", "Same")))
    old = blog.body("rye").source
    writing.edit(db, blog.posts["rye"].id, {"slug": "mine", "tags": ["kept"]})
    changed = wxr(item(1, "rye", "Two", title="Dark rye"), item(2, "oat", "Same"))
    assert "the update option" in told(load(changed))
    trial = load(changed, update=True, dry_run=True)
    assert blog.body("mine").source == old
    assert told(trial).replace("Would import", "Imported") == told(load(changed, update=True))
    assert "1 changed text" in trial.headline()
    assert (blog.posts["mine"].title, blog.filing["mine"][1]) == ("Dark rye", ["kept"])
    assert load(changed, update=True).counts == {}
    assert (history(db, blog.posts["mine"]), blog.posts["oat"].version) == ([old], 1)
    load(changed.replace("Two", "Three"), update=True)
    assert "Three" in blog.body("mine").source


def test_a_text_edited_here_is_kept_and_reported_only_if_it_changed_there_too(
    db, first, load, blog
):
    first(wxr(item(1, "rye", "One")))
    writing.edit(db, blog.posts["rye"].id, {"body": "Mine"})
    assert "edited here too" not in told(load(wxr(item(1, "rye", "One")), update=True))
    for _ in range(2):
        assert "edited here too" in told(load(wxr(item(1, "rye", "Two")), update=True))
    assert blog.body("rye").source == "Mine"


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "draft"},
        {"status": "private"},
        {"post_password": "plum"},
        {"status": "future", "post_date_gmt": "2999-01-01 00:00:00"},
    ],
)
def test_nothing_new_is_published_of_a_post_that_is_no_longer_public(db, first, load, blog, fields):
    first(discussed(body="One"))
    report = load(discussed(said(1), body="Secret", **fields), update=True)
    assert "Secret" not in blog.body("rye").source
    assert (thread(db), report.names("exposed")) == ([], ["rye"])


def test_update_publishes_a_draft_that_was_published_there_unless_touched_here(
    db, first, load, blog
):
    first(wxr(*(item(n, f"p{n}", "Half", status="draft") for n in (1, 2))))
    writing.edit(db, blog.posts["p2"].id, {"status": "private"})
    done = wxr(*(item(n, f"p{n}", "Whole", post_date_gmt="2020-02-03 00:00:00") for n in (1, 2)))
    load(done)
    assert blog.posts["p1"].status == "draft"
    assert load(done, update=True).public == 1
    assert blog.each("status") == {"p1": "published", "p2": "private"}
    assert (blog.posts["p1"].published_at.year, "Whole" in blog.body("p1").source) == (2020, True)


def test_update_keeps_the_images_that_an_earlier_import_brought(first, load, write, blog):
    own, hosted = f'<img src="{OLD}/up/a.png">', '<img src="https://x.files.wordpress.com/b.png">'
    media = write({"a.png": picture(), "b.png": picture("blue")}, "uploads")
    export = wxr(item(1, "own", own + "One"), item(2, "hosted", hosted + "One"))
    first(export, media_folder=media)
    before = {slug: blog.body(slug).source for slug in blog.posts}
    assert "would lose images" in told(load(export.replace("One", "Two"), update=True))
    assert blog.body("own").source == before["own"].replace("One", "Two")
    assert blog.body("hosted").source == before["hosted"]


def test_images_brought_later_are_no_edit_of_the_owners(first, load, write, blog):
    export = wxr(item(1, "rye", f'<img src="{OLD}/up/a.png">One'))
    first(export)
    load(export, media_folder=write({"a.png": picture()}, "uploads"))
    load(export.replace("One", "Two"), update=True)
    assert "Two" in blog.body("rye").source


def test_update_spares_other_posts_that_have_the_same_slug(first, load, blog, publish):
    publish("Rye", "Written here", slug="rye")
    first(jsonl({"title": "About me", "slug": "about", "date": "2020-01-01", "body": "Mine"}))
    other = {"title": "About us", "slug": "about", "date": "2011-01-01"}
    load(jsonl(other, {"title": "Rye", "slug": "rye"}), update=True)
    assert [blog.body(slug).source for slug in ("rye", "about")] == ["Written here", "Mine"]


def test_our_own_export_can_be_edited_and_taken_back(db, blog, publish, tmp_path):
    for title in ("Rye", "Oat"):
        writing.edit(db, publish(title, "Draft").id, {"body": "One"})
    to_folder(db, tmp_path / "out")
    writing.edit(db, blog.posts["oat"].id, {"body": "Newer"})
    file = tmp_path / "out/posts/rye.md"
    file.write_text(file.read_text().replace("One", "Two"))
    import_path(db, tmp_path / "out", Options(update=True))
    assert [blog.body(slug).source for slug in ("rye", "oat")] == ["Two", "Newer"]


def test_imported_comments_are_known_in_our_own_export_too(db, load, tmp_path):
    load(discussed(said(1), said(2), said(3)))
    to_folder(db, tmp_path / "out")
    remove(db, "C2")
    import_path(db, tmp_path / "out")
    load(discussed(said(1), said(2), said(3)))
    assert (thread(db), thread(db, "held")) == ([("C1", None), ("C3", None)], [])


def test_update_does_not_take_the_text_of_a_namesake_that_came_since(first, load, blog):
    mac = {"title": "Install", "slug": "install", "date": "2020-01-01", "body": "Mac"}
    first(jsonl(mac))
    load(jsonl(mac | {"date": "2021-01-01", "body": "Linux"}, mac), update=True)
    assert blog.body("install").source == "Mac"
