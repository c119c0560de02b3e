from datetime import UTC, datetime

import pytest

from blog.content.posts import previews, writing

LATER = datetime(2090, 1, 1, tzinfo=UTC)


@pytest.fixture
def shared(db, publish):
    post = publish(status="draft")
    with db.write() as conn:
        previews.share(conn, post.id)
    return post.id


@pytest.mark.parametrize(
    ("edits", "lasts"),
    [
        ([{"status": "published"}, {"body": "More"}], True),
        ([{"status": "published", "published_at": LATER}, {"status": "draft"}], True),
        ([{"status": "published"}, {"status": "draft"}], False),
        ([{"status": "published"}, {"published_at": LATER}], False),
        ([{"status": "private"}, {"status": "draft"}], False),
    ],
)
def test_a_link_lasts_until_its_post_is_withdrawn(db, shared, edits, lasts):
    for fields in edits:
        writing.edit(db, shared, fields)
    with db.read() as conn:
        assert bool(previews.path_of(conn, shared)) == lasts


def test_unpublishing_in_bulk_ends_a_link(db, shared):
    with db.write() as conn:
        for published in (True, False):
            writing.set_published(conn, [shared], published)
        assert previews.path_of(conn, shared) is None


def test_a_link_does_not_come_back_from_the_trash(db, shared):
    with db.write() as conn:
        writing.trash(conn, [shared])
        writing.restore(conn, [shared])
        assert previews.path_of(conn, shared) is None
