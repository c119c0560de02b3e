"""Storing a post's source with what is derived from it, and deriving that again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection, delete, insert, select, update

from blog.content import changes
from blog.content.changes import Change
from blog.content.links import graph
from blog.content.media import library
from blog.content.posts import manuscript, reading
from blog.content.posts.manuscript import Prepared
from blog.content.posts.reading import Body, Post
from blog.content.search.queries import indexed_text
from blog.content.visibility import KEPT
from blog.errors import Invalid
from blog.markup.elements import PictureLookup
from blog.markup.render import RENDERER_VERSION
from blog.store.columns import among
from blog.store.database import Database
from blog.store.tables import post_bodies, post_search, post_texts, posts

REFRESH_BATCH = 50


def store(conn: Connection, prepared: Mapping[int, Prepared]) -> None:
    """Write each post's source, HTML, text, search row and links, by its id."""
    bodies, texts, searches = [], [], []
    for post_id, item in prepared.items():
        given, rendered = item.manuscript, item.rendered
        bodies.append(
            {
                "post_id": post_id,
                "format": given.format,
                "renderer_version": RENDERER_VERSION,
                "headings": [(h.level, h.id, h.text) for h in rendered.headings],
                "html": rendered.html,
                "source": given.body,
            }
        )
        texts.append(
            {
                "post_id": post_id,
                "linked": rendered.linked,
                "text": rendered.text,
                "code": rendered.code,
            }
        )
        searches.append({"rowid": post_id, "title": item.search_title, "body": item.search_body})
    for table, rows in ((post_bodies, bodies), (post_texts, texts), (post_search, searches)):
        conn.execute(insert(table).prefix_with("OR REPLACE"), rows)
    library.note_uses(conn, {post_id: item.manuscript.body for post_id, item in prepared.items()})
    graph.note(conn, {post_id: item.rendered.html for post_id, item in prepared.items()})


def index_tags(conn: Connection, names_by_post: Mapping[int, Sequence[str]]) -> None:
    """Make the search rows of posts whose tags alone have changed, without rendering them."""
    texts = select(posts.c.id, posts.c.excerpt, *post_texts.c["text", "code"]).join(post_texts)
    for post_id, *parts in conn.execute(texts.where(among(posts.c.id, names_by_post))).all():
        body = indexed_text(*parts, *names_by_post[post_id])
        conn.execute(update(post_search).where(post_search.c.rowid == post_id).values(body=body))


def forget(conn: Connection, post_ids: Sequence[int]) -> None:
    """Delete the posts' search rows, which no foreign key can reach."""
    conn.execute(delete(post_search).where(among(post_search.c.rowid, post_ids)))


def outdate(conn: Connection, post_ids: Sequence[int]) -> None:
    """Have `refresh` derive everything about these posts again."""
    chosen = update(post_bodies).where(among(post_bodies.c.post_id, post_ids))
    conn.execute(chosen.values(renderer_version=0))


def refresh(db: Database) -> int:
    """Render again some posts that an older renderer stored. Returns how many; 0 when done."""
    outdated = select(post_bodies.c.post_id).where(
        post_bodies.c.renderer_version < RENDERER_VERSION
    )
    with db.read() as conn:
        ids = conn.scalars(outdated.join(posts).where(KEPT).limit(REFRESH_BATCH)).all()
        found = reading.by_ids(conn, ids, owner=True)
        stored, pictures = reading.bodies(conn, found), library.pictures(conn)
        prepared = {post.id: _prepare_again(post, stored[post.id], pictures) for post in found}
    if not prepared:
        return 0
    with db.write() as conn:
        # A post that was saved meanwhile is no longer outdated, and keeps its newer text.
        still = conn.scalars(outdated.where(among(post_bodies.c.post_id, prepared))).all()
        for post_id in still:
            item = prepared[post_id]
            store(conn, {post_id: item})
            derived = {"words": item.rendered.words, "opening": item.rendered.excerpt}
            conn.execute(update(posts).where(posts.c.id == post_id).values(derived))
        changes.record(conn, Change.POST, still)
    return len(prepared)


def _prepare_again(post: Post, body: Body, pictures: PictureLookup) -> Prepared:
    given = manuscript.of(post, body)
    try:
        return manuscript.prepare(given, pictures)
    except Invalid:
        # It exceeds a limit added since it was saved. As plain text it is safe and whole.
        return replace(manuscript.prepare(replace(given, format="text")), manuscript=given)
