"""All the categories at once: the list beside the map, their tree, and the engine's settings."""

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content import atlas, categories, hierarchy, settings, steering, survey
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.studio.frame import CATEGORY, HOME, Refusal, back, render, submit
from blog.web.charts import dendrogram
from blog.web.charts import map as map_chart
from blog.web.theme import counted


def overview(visit: AdminVisit, conn: Connection, error: Refusal | None = None) -> Response:
    drawn = atlas.read(conn)
    chart = map_chart.chart(drawn, category_path=CATEGORY)
    return render(visit, conn, "overview", error, entries=survey.entries(conn), chart=chart)


def create_category(visit: AdminVisit) -> Response:
    def create(conn: Connection) -> str:
        return CATEGORY.format(steering.create(conn, visit.field("name")))

    return submit(visit, overview, create)


def category_tree(visit: AdminVisit, conn: Connection) -> Response:
    tree, sizes, colours = (
        hierarchy.of_categories(conn),
        categories.sizes(conn),
        atlas.colours(conn),
    )
    leaves = [
        dendrogram.Leaf(
            c.name, CATEGORY.format(c.id), colours.get(c.id), counted(sizes[c.id], "post")
        )
        for c in tree.leaves
    ]
    return render(visit, conn, "tree", chart=dendrogram.chart(tree.replaced(leaves)))


def engine_settings(visit: AdminVisit, conn: Connection, error: Refusal | None = None) -> Response:
    return render(visit, conn, "settings", error, most=settings.MAX_CATEGORIES)


def change_engine_settings(visit: AdminVisit) -> Response:
    def change(conn: Connection) -> str:
        mode = visit.field("mode")
        typed = {
            "category_count": visit.field("category_count") or "0" if mode == "fixed" else "auto",
            "only_my_categories": str(mode == "mine"),
            "ignored_words": visit.field("ignored_words"),
        }
        steering.configure(conn, typed)
        return HOME

    return submit(visit, engine_settings, change)


def ignore_word(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        steering.set_ignored(conn, visit.field("word"))
    return back(visit)


ROUTES = [
    page("/categories", overview),
    action("/categories", create_category),
    page("/categories/tree", category_tree),
    page("/categories/settings", engine_settings),
    action("/categories/settings", change_engine_settings),
    action("/categories/ignore", ignore_word),
]
