"""Secret links that show a post to a chosen reader before it is published."""

from sqlalchemy import Connection, select, update

from blog.content.accounts.accounts import new_secret
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.content.visibility import KEPT, WITH_STATUS, Status
from blog.errors import NotFound
from blog.store.tables import posts


def share(conn: Connection, post_id: int) -> None:
    """Give the post a link, unless it has one."""
    unshared = update(posts).where(posts.c.id == post_id, posts.c.preview_token.is_(None))
    conn.execute(unshared.values(preview_token=new_secret()))


def revoke(conn: Connection, post_id: int) -> None:
    conn.execute(update(posts).where(posts.c.id == post_id).values(preview_token=None))


def follow(conn: Connection, post: Post, status: Status) -> None:
    """Revoke the link if this new status withdraws the post: what comes next was never shared."""
    if status != post.status and (status == "private" or post.status == "published"):
        revoke(conn, post.id)


def path_of(conn: Connection, post_id: int) -> str | None:
    token = conn.scalar(select(posts.c.preview_token).where(posts.c.id == post_id))
    return f"/preview/{token}" if token else None


def post_behind(conn: Connection, token: str) -> Post:
    """The post that a preview link shows, unless it is private or in the trash."""
    shared = select(posts.c.id).where(posts.c.preview_token == token, KEPT, ~WITH_STATUS["private"])
    if post_id := conn.scalar(shared):
        return reading.by_id(conn, post_id)
    raise NotFound("This preview link no longer works. Ask the author for a new one.")
