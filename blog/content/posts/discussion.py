"""A post's comments as readers see them: in threads, and a page at a time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection

from blog.content.posts import comments
from blog.content.posts.comments import Comment
from blog.content.posts.reading import Post
from blog.errors import NotFound

PAGE_SIZE = 100  # about 50 KB


@dataclass(frozen=True, slots=True)
class Thread:
    """A comment and the replies under it, however deep, oldest first, each with its parent."""

    first: Comment
    replies: list[tuple[Comment, Comment]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Page:
    """A thread that began on an earlier page is headed by its first comment again."""

    threads: list[Thread] = field(default_factory=list)
    number: int = 1
    places: Mapping[int, int] = field(default_factory=dict)  # of the comments on all pages, by id

    @property
    def total(self) -> int:
        return len(self.places)

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / PAGE_SIZE))

    def number_of(self, comment: Comment) -> int:
        """The page that a comment is on."""
        return self.places[comment.id] // PAGE_SIZE + 1


def page(conn: Connection, post: Post, number: int) -> Page:
    firsts = comments.shown(conn, post)
    members = {first: [first] for comment_id, first in firsts.items() if comment_id == first}
    for comment_id, first in firsts.items():
        if comment_id != first:
            members[first].append(comment_id)
    order = [comment_id for thread in members.values() for comment_id in thread]
    here = comments.by_ids(conn, order[(number - 1) * PAGE_SIZE : number * PAGE_SIZE])
    if not here and number > 1:
        raise NotFound("There is no page of comments with that number.")

    needed = {other for each in here.values() for other in (each.parent_id, firsts[each.id])}
    known = here | comments.by_ids(conn, [i for i in needed - here.keys() if i])
    threads: dict[int, Thread] = {}
    for comment in here.values():
        thread = threads.setdefault(firsts[comment.id], Thread(known[firsts[comment.id]]))
        if comment.parent_id:
            thread.replies.append((comment, known[comment.parent_id]))
    return Page(list(threads.values()), number, {each: at for at, each in enumerate(order)})
