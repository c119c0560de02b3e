"""What the author can do to categories. Each step can be undone, and wakes the indexer."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select

from blog.content import jobs, settings
from blog.content.categories import deletions, history, placement
from blog.content.categories import records as categories
from blog.content.jobs import JobKind
from blog.errors import Invalid
from blog.store.tables import posts


def create(conn: Connection, name: str, description: str = "") -> int:
    with history.step(conn, f"Create “{categories.tidy_name(name)}”"):
        return categories.create(conn, name, description=description)


def pin(conn: Connection, category: int | str, post_ids: Sequence[int]) -> int:
    """Make the posts seeds of a category, given by its id or by a name, which may be new."""
    return _place(conn, "Pin", category, post_ids, "seed")


def move(conn: Connection, category: int | str, post_ids: Sequence[int]) -> int:
    """File the posts in a category without making them examples of it."""
    return _place(conn, "Move", category, post_ids, "author")


def release(conn: Connection, post_ids: Sequence[int]) -> None:
    """Unpin posts, or undo a move: the engine decides again."""
    with history.step(conn, f"Release {_counted(post_ids)}"):
        placement.release(conn, post_ids)


def release_category(conn: Connection, category_id: int) -> None:
    """Hand the category and all its posts to the engine, which may then reshape or drop it."""
    category = categories.by_id(conn, category_id)
    with history.step(conn, f"Release “{category.name}”"):
        _hand_over(conn, category)


def release_everything(conn: Connection) -> None:
    """Hand over every category, as after an import whose categories were never much good."""
    with history.step(conn, "Release all categories"):
        for category in categories.everything(conn, owner=True):
            _hand_over(conn, category)


def edit(
    conn: Connection, category_id: int, name: str | None = None, description: str | None = None
) -> None:
    """Rename it, describe it, or both."""
    with history.step(conn, f"Edit “{categories.by_id(conn, category_id).name}”"):
        if name is not None:
            categories.rename(conn, category_id, name)
        if description is not None:
            categories.describe(conn, category_id, description)


def merge(conn: Connection, category_id: int, into_id: int) -> None:
    """The second keeps its name and becomes the author's own, so the engine will not split it."""
    leaving, staying = categories.by_id(conn, category_id), categories.by_id(conn, into_id)
    if leaving.id == staying.id:
        raise Invalid("A category cannot be merged into itself.", "into")
    with history.step(conn, f"Merge “{leaving.name}” into “{staying.name}”"):
        categories.remove(conn, leaving.id, staying.id)
        categories.rename(conn, staying.id, staying.name)
        _follow_count(conn)


def delete(conn: Connection, category_id: int) -> None:
    """Its posts go back to the engine, which files them among the other categories."""
    with history.step(conn, f"Delete “{categories.by_id(conn, category_id).name}”"):
        if category_id not in categories.authors_own(conn):
            deletions.record(conn, category_id)
        categories.remove(conn, category_id)
        _follow_count(conn)


def set_ignored(conn: Connection, words: str, ignored: bool = True) -> None:
    """Leave words out of related posts, categories and names, or let them back in."""
    chosen = settings.parse("ignored_words", words)
    if not chosen:
        raise Invalid("Type the word to ignore.", "word")
    with history.step(conn, f"{'Ignore' if ignored else 'Stop ignoring'} “{', '.join(chosen)}”"):
        others = [word for word in settings.load(conn).ignored_words if word not in chosen]
        settings.change(conn, {"ignored_words": " ".join([*others, *(chosen if ignored else ())])})


def configure(conn: Connection, typed: Mapping[str, str]) -> None:
    """Change the settings that steer the engine, given as text. No change makes no step."""
    site = settings.load(conn)
    if any(settings.parse(key, value) != getattr(site, key) for key, value in typed.items()):
        with history.step(conn, "Change the category settings"):
            settings.change(conn, typed)


def rerun(conn: Connection) -> int:
    """Have the engine sort its posts afresh, from other starting points. Returns the job's id."""
    for job in jobs.unfinished(conn):
        if (job.kind, job.state) == (JobKind.REFIT, "queued"):
            return job.id
    previous = history.last(conn)
    with history.step(conn, "Rerun"):
        return jobs.queue(conn, JobKind.REFIT, {"seed": previous.id if previous else 0})


def _hand_over(conn: Connection, category: categories.Category) -> None:
    members = select(posts.c.id).where(posts.c.category_id == category.id)
    placement.release(conn, conn.scalars(members).all())
    categories.rename(conn, category.id, category.name, named_by="engine")


def _place(
    conn: Connection,
    verb: str,
    category: int | str,
    post_ids: Sequence[int],
    by: placement.PlacedBy,
) -> int:
    if not post_ids:
        raise Invalid("Choose at least one post.")
    name = categories.by_id(conn, category).name if isinstance(category, int) else category
    with history.step(conn, f"{verb} {_counted(post_ids)} to “{categories.tidy_name(name)}”"):
        category_id = categories.find_or_create(conn, name)
        placement.place(conn, post_ids, category_id, by)
    return category_id


def _follow_count(conn: Connection) -> None:
    """A fixed number of categories drops with a merge or a delete, or the engine would undo it."""
    if count := settings.load(conn).category_count:
        fewer = max(count - 1, len(categories.authors_own(conn)), 1)
        settings.change(conn, {"category_count": str(fewer)})


def _counted(post_ids: Sequence[int]) -> str:
    return "1 post" if len(post_ids) == 1 else f"{len(post_ids)} posts"
