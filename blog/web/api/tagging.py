"""Tags for the published posts that have none: suggestions, answers to them, and undo."""

from datetime import datetime
from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.posts import tag_review
from blog.web.api import post_shapes
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostLink


class TagAnswer(Input):
    slug: str
    tags: Annotated[list[str], about("With none, the post stays without and leaves the list.")]


class TagAnswers(Input):
    posts: Annotated[
        list[TagAnswer],
        about("Posts that have no tags.", min_length=1, max_length=tag_review.MAX_ANSWERS),
    ]


class SuggestedTag(TypedDict):
    name: str
    score: Annotated[float, about("Roughly the chance that the author would choose it.")]


class UntaggedPost(PostLink):
    suggested: list[SuggestedTag]


class TagReview(TypedDict):
    id: int
    made_at: datetime
    tagged: Annotated[int, about("How many posts it tagged.")]
    left: Annotated[int, about("How many it left without tags.")]


def list_tag_suggestions(call: Call, conn: Connection, query: Paged) -> List[UntaggedPost]:
    """List published posts without tags, with tags for them.

    The surest first. The indexer fills the list in the background.
    """
    start = query.number() or 0
    found: list[UntaggedPost] = [
        {
            **post_shapes.link(call, post),
            "suggested": [{"name": tag.name, "score": tag.score} for tag in suggested],
        }
        for post, suggested in tag_review.waiting(conn, query.probe, start)[0]
    ]
    return paging.page(call, query, found, lambda _: start + query.limit, list)


def review_tags(call: Call, conn: Connection, body: TagAnswers) -> TagReview:
    """Tag posts that have no tags, in one step that can be undone.

    A post that has tags by now, or is not published, is left as it is. If all are, that is a 409.
    """
    chosen = {find.posts(conn, [post.slug], "posts")[0]: post.tags for post in body.posts}
    return _shape(tag_review.answer(conn, chosen))


def list_tag_reviews(call: Call, conn: Connection, query: Paged) -> List[TagReview]:
    """List the reviews that can be undone.

    Newest first.
    """
    start = query.number() or 0
    found = [*map(_shape, tag_review.latest(conn, query.probe, start))]
    return paging.page(call, query, found, lambda _: start + query.limit, list)


def undo_tag_review(call: Call, conn: Connection, id: int) -> None:
    """Undo a review.

    The tags that it added are taken off. Any that were added since stay.
    """
    tag_review.undo(conn, id)


def _shape(review: tag_review.Review) -> TagReview:
    return {
        "id": review.id,
        "made_at": review.made_at,
        "tagged": review.tagged,
        "left": review.left,
    }
