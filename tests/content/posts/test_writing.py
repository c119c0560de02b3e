from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from blog.content import redirects
from blog.content.posts import manuscript, reading, revisions, selection, writing
from blog.content.posts.manuscript import Manuscript
from blog.content.posts.selection import Selection
from blog.errors import Conflict, Invalid, NotFound, Stale, TooLarge
from blog.store import integrity
from blog.store.columns import now


def slugs(db, **chosen):
    with db.read() as conn:
        return [post.slug for post in selection.newest(conn, Selection(**chosen), 100)]


def test_the_source_is_kept_as_given(db, publish):
    source = "  Tabs\tand\r\nline ends, <script>x</script> \x00 and spaces  \n\n"
    post = publish(body=source)
    with db.read() as conn:
        body = reading.body(conn, post)
    assert body.source == source
    assert "<script>" not in body.html


def test_a_lone_surrogate_does_not_stop_a_save(publish):
    assert publish("Half \ud83d an\nemoji\x07", "\udc00").title == "Half \ufffd an emoji"


def test_every_post_gets_its_own_working_address(publish):
    made = [publish("Same"), publish("Same"), publish("🎉", "🎉"), publish("Admin", kind="page")]
    assert [post.path for post in made] == [
        "/posts/same",
        "/posts/same-2",
        "/posts/post",
        "/admin-2",
    ]


def test_a_slug_that_was_asked_for_is_never_altered(publish):
    publish(slug="mine")
    with pytest.raises(Conflict, match="mine"):
        publish(slug="mine")


@pytest.mark.parametrize(
    ("fields", "error", "field"),
    [
        ({"title": "x" * 1001}, TooLarge, "title"),
        ({"cover": "javascript:alert(1)"}, Invalid, "cover"),
        ({"lang": "English language"}, Invalid, "lang"),
        ({"status": "scheduled"}, Invalid, "published_at"),
        ({"seed": True}, Invalid, "category"),
        ({"kind": "page", "category": "Bread"}, Invalid, "category"),
    ],
)
def test_a_refusal_names_the_field(db, publish, fields, error, field):
    with pytest.raises(error) as refusal:
        publish(**fields)
    assert refusal.value.field == field
    assert slugs(db, owner=True, kind=None) == []


def test_readers_see_only_what_is_published_and_due(db, publish):
    publish("Live")
    publish("Draft", status="draft")
    publish("Private", status="private")
    publish("Later", published_at=now() + timedelta(days=1))
    trashed = publish("Trashed")
    with db.write() as conn:
        writing.trash(conn, [trashed.id])
        staged = manuscript.prepare(Manuscript("Staged", status="published"))
        writing.add(conn, [writing.Arrival(staged, "staged")], staged_by="an import")
    assert slugs(db) == ["live"]
    assert slugs(db, status="draft") == slugs(db, trashed=True, status="private") == []
    assert sorted(slugs(db, owner=True)) == ["draft", "later", "live", "private"]
    assert slugs(db, owner=True, status="scheduled") == ["later"]
    assert slugs(db, owner=True, trashed=True) == ["trashed"]


def test_an_edit_changes_only_the_given_fields_and_keeps_the_old_text(db, publish):
    post = publish("First", "one", tags=["Rye"], category="Bread", seed=True)
    edited = writing.edit(db, post.id, {"body": "two"})
    assert (edited.title, edited.category.name, edited.placed_by) == ("First", "Bread", "seed")
    assert ([tag.name for tag in edited.tags], edited.published_at) == (["Rye"], post.published_at)
    with db.read() as conn:
        (earlier,) = revisions.of_post(conn, post.id)
        assert revisions.text_of(conn, post.id, earlier.id).body == "one"


def test_a_stale_edit_is_refused(db, publish):
    post = publish()
    writing.edit(db, post.id, {"title": "First tab"}, post.version)
    with pytest.raises(Stale):
        writing.edit(db, post.id, {"title": "Second tab"}, post.version)


def test_simultaneous_edits_of_different_fields_all_land(db, publish):
    post = publish()
    edits = {"title": "T", "byline": "B", "excerpt": "E", "cover": "/c.png", "lang": "de"}
    with ThreadPoolExecutor(len(edits)) as pool:
        list(pool.map(lambda edit: writing.edit(db, post.id, dict([edit])), edits.items()))
    with db.read() as conn:
        edited = reading.by_id(conn, post.id)
    assert {name: getattr(edited, name) for name in edits} == edits


def test_publishing_a_scheduled_post_means_now(db, publish):
    post = publish(published_at=now() + timedelta(days=1))
    assert writing.edit(db, post.id, {"title": "Still waiting"}).status == "scheduled"
    assert writing.edit(db, post.id, {"status": "published"}).status == "published"


def test_old_slugs_redirect_while_the_post_is_visible(db, publish):
    post = publish(slug="one")
    writing.edit(db, post.id, {"slug": "two"})
    assert writing.edit(db, post.id, {"slug": "three"}).feed_id == post.feed_id
    with db.read() as conn:
        assert redirects.resolve(conn, "/posts/one/") == "/posts/three"
    writing.edit(db, post.id, {"status": "draft"})
    with db.read() as conn:
        assert redirects.resolve(conn, "/posts/one") is None


def test_the_trash_frees_a_slug_and_gives_the_post_back(db, publish):
    first = publish(slug="hello")
    with db.write() as conn:
        writing.trash(conn, [first.id])
    publish(slug="hello")
    with db.write() as conn:
        writing.restore(conn, [first.id])
    assert sorted(slugs(db)) == ["hello", "hello-2"]


def test_only_a_trashed_post_can_be_purged(db, publish):
    kept, gone = publish("Kept"), publish("Gone", tags=["Only here"])
    with db.write() as conn:
        writing.trash(conn, [gone.id])
        writing.purge(conn, [kept.id, gone.id])
        assert conn.exec_driver_sql("SELECT * FROM tags").all() == []
        with pytest.raises(NotFound):
            reading.by_id(conn, gone.id)
    assert slugs(db) == ["kept"]
    assert integrity.problems(db.path) == []


def test_tags_that_differ_in_case_are_one_and_lookalikes_are_not(publish):
    publish(tags=["SQLite", "a b"])
    post = publish(tags=["sqlite", "SQLITE", " ", "a-b"])
    assert [(tag.name, tag.slug) for tag in post.tags] == [("SQLite", "sqlite"), ("a-b", "a-b-2")]


def test_a_resumed_list_neither_repeats_nor_skips(db, publish):
    moment = now() - timedelta(days=1)
    for number in range(5):
        publish(f"P{number}", published_at=moment)
    with db.read() as conn:
        first = selection.newest(conn, Selection(), 2)
    publish("Newer")
    with db.read() as conn:
        rest = selection.newest(conn, Selection(), 10, after=selection.position(first[-1]))
    assert [post.title for post in first + rest] == ["P4", "P3", "P2", "P1", "P0"]


def test_a_slug_from_a_title_spares_an_old_address(db, publish):
    first = publish("Hello")
    writing.edit(db, first.id, {"slug": "moved"})
    assert publish("Hello").slug == "hello-2"
    assert writing.edit(db, publish("Other").id, {"title": "Hello", "slug": ""}).slug == "hello-3"
    assert writing.edit(db, first.id, {"slug": ""}).slug == "hello"


def test_an_old_address_is_had_by_choice_or_once_its_post_is_in_the_trash(db, publish):
    first = publish(slug="one")
    for slug in ("two", "three"):
        writing.edit(db, first.id, {"slug": slug})
    chosen = publish("One", slug="one", status="draft")
    assert writing.edit(db, chosen.id, {"slug": ""}).slug == "one"
    with db.write() as conn:
        writing.trash(conn, [first.id])
    assert publish("Two").slug == "two"


def test_a_restored_post_spares_an_old_address_and_is_reported(db, publish):
    ids = [publish("Hello").id, publish("Other").id]
    with db.write() as conn:
        writing.trash(conn, ids)
    writing.edit(db, publish("Hello").id, {"slug": "moved"})
    with db.write() as conn:
        assert [post.slug for post in writing.restore(conn, ids)] == ["hello-2"]


def test_no_way_of_publishing_lets_an_upload_marker_through(db, publish):
    body = "Look:\n\n[Uploading 1…]\n"
    draft, live = publish(body=body, status="draft"), publish(body="`[Uploading 1…]` is a marker")

    def in_bulk():
        with db.write() as conn:
            writing.set_published(conn, [draft.id], True)

    for attempt in (
        in_bulk,
        lambda: publish(body=body, published_at=now() + timedelta(days=1)),
        lambda: writing.edit(db, draft.id, {"status": "published"}),
        lambda: writing.edit(db, live.id, {"body": body}),
    ):
        with pytest.raises(Invalid, match="never arrived"):
            attempt()
