"""Published posts without tags: what is suggested for them, the author's answers, and undo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, exists, func, insert, select

from blog.content import text
from blog.content.posts import reading, tags, writing
from blog.content.posts.reading import Post
from blog.content.visibility import LISTED
from blog.errors import Conflict, NotFound, TooLarge
from blog.store.columns import among, now
from blog.store.tables import post_tags, posts
from blog.store.tag_tables import tag_answers, tag_reviews, tag_suggestions

# Tags are suggested for this many posts at a time, the newest. Each answer makes room for another.
LOOKED_AT = 1000
# Tags that score this much or more are right about five times in six, and come ticked.
SURE = 0.5
# Posts in one review, which holds the write lock while their search rows are made.
MAX_ANSWERS = 100

UNREVIEWED = (
    LISTED
    & ~exists().where(post_tags.c.post_id == posts.c.id)
    & ~exists().where(tag_answers.c.post_id == posts.c.id)
)


@dataclass(frozen=True, slots=True)
class Suggested:
    name: str
    score: float

    @property
    def sure(self) -> bool:
        return self.score >= SURE


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    made_at: datetime
    tagged: int  # posts
    left: int  # posts that are to stay without tags


def waiting(
    conn: Connection, limit: int, offset: int = 0
) -> tuple[list[tuple[Post, list[Suggested]]], int]:
    """A page of the posts that have suggestions, the surest first, and their number in all."""
    # As a subquery, this cannot lead SQLite to walk every post.
    unreviewed = exists().where(posts.c.id == tag_suggestions.c.post_id, UNREVIEWED)
    rows = conn.execute(select(*tag_suggestions.c["post_id", "entries"]).where(unreviewed)).all()
    used = tags.in_use(conn, {name for _, entries in rows for name, _ in entries})
    found = {
        post_id: offered
        for post_id, entries in rows
        if (offered := [Suggested(name, score) for name, score in entries if name in used])
    }
    order = sorted(found, key=lambda post_id: (found[post_id][0].score, post_id), reverse=True)
    shown = reading.by_ids(conn, order[offset : offset + limit])
    return [(post, found[post.id]) for post in shown], len(found)


def answer(conn: Connection, names_by_post: Mapping[int, Sequence[str]]) -> Review:
    """Give each post these tags. One that is given none is not asked about again.

    A post that has been tagged, answered for or withdrawn meanwhile is left as it is.
    """
    if len(names_by_post) > MAX_ANSWERS:
        raise TooLarge(f"Review at most {MAX_ANSWERS} posts at a time.", "posts")
    still = conn.scalars(select(posts.c.id).where(among(posts.c.id, names_by_post), UNREVIEWED))
    chosen = {post_id: tags.tidy(names_by_post[post_id]) for post_id in still.all()}
    if not chosen:
        raise Conflict("Those posts have tags already, or have been reviewed or withdrawn.")
    _record(conn, chosen)
    writing.retag(conn, {post_id: names for post_id, names in chosen.items() if names})
    return latest(conn, 1)[0]


def left_untagged(conn: Connection) -> Sequence[int]:
    nothing = func.json_array_length(tag_answers.c.names) == 0
    return conn.scalars(select(tag_answers.c.post_id).where(nothing)).all()


def leave_untagged(conn: Connection, post_ids: Sequence[int]) -> None:
    """Take over such answers from an export, for the posts that have none here."""
    answered = set(conn.scalars(select(tag_answers.c.post_id)))
    if chosen := {post_id: () for post_id in post_ids if post_id not in answered}:
        _record(conn, chosen)


def latest(conn: Connection, limit: int, offset: int = 0) -> list[Review]:
    """Newest first."""
    size = func.json_array_length(tag_answers.c.names)
    found = select(tag_reviews, func.count().filter(size > 0), func.count().filter(size == 0))
    found = found.join(tag_answers).group_by(tag_reviews.c.id).order_by(tag_reviews.c.id.desc())
    return [Review(*row) for row in conn.execute(found.limit(limit).offset(offset))]


def undo(conn: Connection, review_id: int) -> None:
    """Take off the tags that a review added, and no others, and ask about its posts again."""
    given = select(*tag_answers.c["post_id", "names"]).where(tag_answers.c.review_id == review_id)
    added = {post_id: set(map(text.name_key, names)) for post_id, names in conn.execute(given)}
    if not added:
        raise NotFound("There is no such review. It may have been undone already.")
    kept = {}
    for post_id, own in tags.of_posts(conn, list(added)).items():
        names = [tag.name for tag in own if text.name_key(tag.name) not in added[post_id]]
        if len(names) < len(own):
            kept[post_id] = names
    writing.retag(conn, kept)
    conn.execute(delete(tag_reviews).where(tag_reviews.c.id == review_id))


def _record(conn: Connection, chosen: Mapping[int, Sequence[str]]) -> None:
    made = insert(tag_reviews).values(made_at=now()).returning(tag_reviews.c.id)
    review_id = conn.execute(made).scalar_one()
    conn.execute(
        insert(tag_answers),
        [{"post_id": i, "review_id": review_id, "names": names} for i, names in chosen.items()],
    )
