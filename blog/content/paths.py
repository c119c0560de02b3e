"""Where things are on the site, as percent-encoded paths without the site's prefix."""

from urllib.parse import quote


def post_path(slug: str, kind: str = "post") -> str:
    return f"/posts/{quote(slug)}" if kind == "post" else f"/{quote(slug)}"


def category_path(slug: str) -> str:
    return f"/categories/{quote(slug)}"


def tag_path(slug: str) -> str:
    return f"/tags/{quote(slug)}"


def byline_path(slug: str) -> str:
    return f"/authors/{quote(slug)}"
