import pytest
from sqlalchemy import insert

from blog.content.posts import related, writing
from blog.store.index_tables import related as stored


@pytest.fixture
def post(db, publish):
    """A post with id 1, whose stored list is posts 2 to 8. Post 9 is in no list."""
    first, *_ = [publish() for _ in range(9)]
    with db.write() as conn:
        entries = [[other, 1 / other, ["word"]] for other in range(2, 9)]
        conn.execute(insert(stored).values(post_id=first.id, entries=entries))
    return first


def shown(db, post):
    with db.read() as conn:
        return [item.post.id for item in related.of_post(conn, post)]


def test_a_withdrawn_post_leaves_the_list_without_the_indexer(db, post):
    assert shown(db, post) == [2, 3, 4, 5, 6]
    writing.edit(db, 2, {"status": "draft"})
    writing.edit(db, 3, {"suggestible": False})
    assert shown(db, post) == [4, 5, 6, 7, 8]


def test_the_authors_rules_win_but_never_show_a_draft(db, post):
    with db.write() as conn:
        related.set_rule(conn, post.id, 9, "always")
        related.set_rule(conn, post.id, 2, "never")
    assert shown(db, post) == [9, 3, 4, 5, 6]
    writing.edit(db, 9, {"status": "draft"})
    with db.write() as conn:
        related.set_rule(conn, post.id, 2, None)
    assert shown(db, post) == [2, 3, 4, 5, 6]
