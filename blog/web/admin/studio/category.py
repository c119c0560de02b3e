"""One category: its posts, its tree, and changing it as a whole."""

from typing import Any

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.categories import explanations, maps, proposals, steering, suggestions
from blog.content.categories import records as categories
from blog.content.posts import reading, selection
from blog.content.posts.selection import Selection
from blog.content.search import forgiving
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.stale import Fields
from blog.web.admin.studio import frame
from blog.web.admin.studio.frame import CATEGORY, HOME, PAGE_SIZE, page_start, paged
from blog.web.charts import dendrogram
from blog.web.charts import map as map_chart
from blog.web.visit import number

PINNED_SHOWN = 12
FOUND_SHOWN = 30


def category_glance(visit: AdminVisit, conn: Connection) -> Response:
    category = categories.by_id(conn, visit.params["id"])
    words = visit.query.get("q", "").strip()
    language = visit.settings.language
    answer = forgiving.search(conn, words, language, Selection(), FOUND_SHOWN, prefix=True)
    seeds = Selection(owner=True, category_id=category.id, placed_by="seed")
    pinned = selection.newest(conn, seeds, PINNED_SHOWN + 1)
    doubtful = reading.by_ids(conn, explanations.doubtful(conn, category.id))
    return _render(
        visit,
        conn,
        "glance",
        words=words,
        found=answer.found,
        answer=answer,
        pinned=pinned[:PINNED_SHOWN],
        more_pinned=len(pinned) > PINNED_SHOWN,
        typical=reading.still_in(conn, category.id, category.typical),
        asked=suggestions.questions(conn, category.id),
        refusals=len(suggestions.refused(conn, category.id)),
        twin=suggestions.twins(conn).get(category.id),
        doubtful=doubtful,
        close_calls=explanations.count_doubtful(conn, category.id),
        reasons=explanations.of_posts(conn, doubtful),
        chart=map_chart.chart(maps.read(conn), category.id, CATEGORY),
    )


def category_members(visit: AdminVisit, conn: Connection) -> Response:
    seeds_only = "pinned" in visit.query
    chosen = Selection(
        owner=seeds_only, category_id=visit.params["id"], placed_by="seed" if seeds_only else None
    )
    posts = selection.newest(conn, chosen, PAGE_SIZE + 1, offset=page_start(visit))
    return _render(visit, conn, "members", seeds_only=seeds_only, **paged(posts))


def close_calls(visit: AdminVisit, conn: Connection) -> Response:
    found = explanations.doubtful(conn, visit.params["id"], PAGE_SIZE + 1, page_start(visit))
    posts = reading.by_ids(conn, found)
    reasons = explanations.of_posts(conn, posts)
    return _render(visit, conn, "doubtful", reasons=reasons, **paged(posts))


def refusals(visit: AdminVisit, conn: Connection) -> Response:
    found = suggestions.refused(conn, visit.params["id"])[page_start(visit) :][: PAGE_SIZE + 1]
    return _render(visit, conn, "refusals", **paged(reading.by_ids(conn, found, owner=True)))


def post_tree(visit: AdminVisit, conn: Connection) -> Response:
    tree = maps.of_posts(conn, visit.params["id"])
    colour = maps.colours(conn).get(visit.params["id"])
    leaves = [dendrogram.Leaf(post.heading, post.path, colour) for post in tree.leaves]
    return _render(visit, conn, "post_tree", chart=dendrogram.chart(tree.replaced(leaves)))


def category_form(visit: AdminVisit, conn: Connection) -> Response:
    free = selection.count(conn, Selection(category_id=visit.params["id"], placed_by="engine"))
    names = suggestions.names(conn).get(visit.params["id"])
    return _render(
        visit,
        conn,
        "edit",
        fields=_fields(visit, conn),
        free=free,
        suggested=names,
        most_parts=proposals.MAX_PARTS,
    )


def edit_category(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        fields = _fields(visit, conn)
        steering.edit(conn, visit.params["id"], **{**fields.stored, **fields.to_save()})
    return visit.done(CATEGORY.format(visit.params["id"]))


def merge_category(visit: AdminVisit) -> Response:
    heir = number(visit.field("into"))
    with visit.db.write() as conn:
        steering.merge(conn, visit.params["id"], heir)
    return visit.done(CATEGORY.format(heir))


def release_category(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        steering.release_category(conn, visit.params["id"])
    return visit.done(HOME)


def delete_category(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        steering.delete(conn, visit.params["id"])
    return visit.done(HOME)


def _fields(visit: AdminVisit, conn: Connection) -> Fields:
    category = categories.by_id(conn, visit.params["id"])
    return Fields(visit, {"name": category.name, "description": category.description})


def _render(visit: AdminVisit, conn: Connection, name: str, **context: Any) -> Response:
    category = categories.by_id(conn, visit.params["id"])
    entries = {entry.category.id: entry for entry in categories.entries(conn)}
    entry = entries.pop(category.id)
    others = sorted((e.category for e in entries.values()), key=lambda c: c.name.casefold())
    nearest = [entries[i].category for i in category.neighbours if i in entries]
    context |= {"category": category, "entry": entry, "others": others, "nearest": nearest}
    return frame.render(visit, conn, name, **context)


ROUTES = [
    page("/categories/{id:int}", category_glance),
    page("/categories/{id:int}/posts", category_members),
    page("/categories/{id:int}/doubtful", close_calls),
    page("/categories/{id:int}/refusals", refusals),
    page("/categories/{id:int}/tree", post_tree),
    page("/categories/{id:int}/edit", category_form),
    action("/categories/{id:int}/edit", edit_category, form=category_form),
    action("/categories/{id:int}/merge", merge_category),
    action("/categories/{id:int}/release", release_category),
    action("/categories/{id:int}/delete", delete_category),
]
