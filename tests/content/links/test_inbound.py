from datetime import UTC, datetime

from blog.content import redirects
from blog.content.links import inbound, openings
from blog.content.posts import selection, writing
from blog.content.posts.selection import Selection


def test_links_count_by_any_address_that_leads_to_the_post(db, publish):
    rye, about = publish("Rye", slug="first"), publish("About", kind="page")
    rye = writing.edit(db, rye.id, {"slug": "rye", "body": "[itself](/posts/rye)"})
    with db.write() as conn:
        old = ("/?p=7", "/posts/taken")
        redirects.add(conn, [redirects.Redirect(path, rye.id) for path in old])
    publish("Taken", slug="taken")
    ways = ["/posts/rye/#x", "rye?utm=1", "/posts/FIRST", "/posts/first?utm=1", "/?p=7&x=1"]
    linking = [publish("Link", f"[x]({way})").id for way in ways]
    other = publish("Other", "[x](/posts/taken) [y](/rye) [z](/about)")
    with db.read() as conn:
        assert inbound.linking_to(conn, rye) == linking[::-1]
        assert inbound.linking_to(conn, about) == [other.id]


def test_a_post_is_unlinked_until_another_that_readers_see_links_to_it(db, publish):
    def unlinked():
        with db.read() as conn:
            chosen = Selection(owner=True, unlinked=True)
            found = selection.newest(conn, chosen, 9)
            assert selection.count(conn, chosen) == len(found)
            return {post.slug for post in found}

    rye = publish("Rye", "[itself](/posts/rye)")
    publish("Spelt")
    draft = publish("Draft", "[x](/posts/rye)", status="draft")
    assert unlinked() == {"rye", "spelt", "draft"}
    writing.edit(db, draft.id, {"status": "published"})
    assert unlinked() == {"spelt", "draft"}
    writing.edit(db, rye.id, {"slug": "renamed"})
    assert unlinked() == {"spelt", "draft"}


def test_older_public_posts_are_offered_with_the_sentence(db, publish):
    def written(title, year, body, **fields):
        return publish(title, body, published_at=datetime(year, 1, 1, tzinfo=UTC), **fields)

    fits = "All my loaves rise with rye starters, which are hardy."
    body = f"I bake on Sundays, mostly with rye. {fits} Then they cool for an hour."
    older, linked = written("Older", 2018, body), written("Linked", 2018, body)
    written("Newer", 2021, body)
    written("Draft", 2018, body, status="draft")
    written("Unrelated", 2018, "The starter motor of the car has failed again.")
    post = written("A rye starter", 2020, "Feed it.")
    with db.read() as conn:
        ((found, sentence),) = openings.find(conn, post, [linked.id], "en")
    assert (found.id, "".join(piece.text for piece in sentence)) == (older.id, fits)
    assert [piece.text for piece in sentence if piece.marked] == ["rye", "starters"]
