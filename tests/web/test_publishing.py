"""Every way to change a post's status gives it the same date."""

from datetime import UTC, datetime

import pytest

from blog.content.accounts import tokens
from blog.content.posts import reading
from tests.web.admin.forms import Form

PAST, NOW, FUTURE = (datetime(year, 1, 1, tzinfo=UTC) for year in (2001, 2050, 2090))


@pytest.mark.parametrize("way", ["editor", "list", "patch", "batch"])
@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        (("scheduled", FUTURE), "publish", ("published", NOW)),
        (("scheduled", FUTURE), "unpublish", ("draft", FUTURE)),
        (("draft", None), "publish", ("published", NOW)),
        (("draft", PAST), "publish", ("published", PAST)),
        (("draft", FUTURE), "publish", ("scheduled", FUTURE)),
        (("private", PAST), "publish", ("published", PAST)),
        (("private", PAST), "unpublish", ("draft", PAST)),
        (("published", PAST), "publish", ("published", PAST)),
        (("published", PAST), "unpublish", ("draft", PAST)),
    ],
)
def test_all_ways_agree(db, request, publish, set_clock, way, before, action, after):
    set_clock(NOW)
    admin = request.getfixturevalue("admin")  # after the clock is set, or the login has run out
    post = publish(status=before[0], published_at=before[1])
    with db.write() as conn:
        token = {"authorization": f"Bearer {tokens.create(conn, 'test', can_write=True)}"}
    if way == "editor":
        Form.at(admin, f"/admin/posts/{post.id}").send(action)
    elif way == "list":
        admin.post("/admin/posts", data={"do": action, "post": post.id})
    elif way == "patch":
        status = "published" if action == "publish" else "draft"
        admin.patch(f"/api/v1/posts/{post.slug}", json={"status": status}, headers=token)
    else:
        admin.post("/api/v1/batch", json={"action": action, "posts": [post.slug]}, headers=token)
    with db.read() as conn:
        post = reading.by_id(conn, post.id)
    assert (post.status, post.published_at) == after
