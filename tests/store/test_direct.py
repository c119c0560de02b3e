import pytest
from sqlalchemy import JSON, bindparam, select

from blog.content.visibility import VISIBLE
from blog.store.columns import among, now
from blog.store.direct import Direct
from blog.store.tables import post_bodies, posts

QUERY = (
    select(posts, post_bodies.c.headings)
    .join(post_bodies)
    .where(among(posts.c.id, bindparam("ids", type_=JSON)), VISIBLE, posts.c.kind == "post")
)


def test_gives_the_rows_that_sqlalchemy_gives(db, publish):
    direct = Direct(QUERY)  # made before the posts, so it must read the clock when it runs
    ids = [
        publish(body="# A heading", comments_open=False).id,
        publish(status="draft").id,
        publish(published_at=now().replace(year=8000)).id,
        publish(kind="page").id,
    ]
    with db.read() as conn:
        (row,) = direct.rows(conn, ids=ids)
        (expected,) = conn.execute(QUERY, {"ids": ids})
    assert [(type(v), v) for v in row] == [(type(v), v) for v in expected]


def test_a_missing_value_is_an_error_and_not_null(db):
    with db.read() as conn, pytest.raises(KeyError, match="ids"):
        Direct(QUERY).rows(conn)
