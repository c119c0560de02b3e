"""Redirects as the author lists, adds, changes and deletes them."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, unquote

from sqlalchemy import ColumnElement, Connection, delete, or_, select

from blog.content import redirects, settings, text
from blog.content.links import addresses, hidden
from blog.content.links.addresses import Site
from blog.content.posts.reading import Post
from blog.content.redirects import Redirect
from blog.content.urls import category_path, post_path
from blog.errors import Conflict, Invalid, NotFound
from blog.store.link_tables import REDIRECT_NUMBER
from blog.store.tables import categories, posts
from blog.store.tables import redirects as table

MAX_LENGTH = 2000
MAX_STEPS = 5  # browsers give up after about twenty, and search engines after ten

# dead: it leads to nothing that readers can see. shadowed: a page has since taken its address.
State = Literal["working", "dead", "shadowed"]

_ROOTED = re.compile(r"/(?![/\\])|https?://", re.IGNORECASE)
_ALL = (
    select(REDIRECT_NUMBER, table, posts.c.slug, posts.c.kind, categories.c.slug.label("category"))
    .select_from(
        table.outerjoin(posts).outerjoin(categories, categories.c.id == table.c.category_id)
    )
    .where(posts.c.staged_by.is_(None))
    .order_by(REDIRECT_NUMBER.desc())
)


@dataclass(frozen=True, slots=True)
class Forward:
    number: int  # later ones have higher numbers
    path: str  # in the normal form
    to: str  # percent-encoded
    is_fixed: bool  # to a path, rather than to a post or a category wherever that goes

    @property
    def id(self) -> str:
        """Made from its path, so that an id kept from earlier never names another redirect."""
        return urlsafe_b64encode(self.path.encode()).decode().rstrip("=")

    @property
    def request(self) -> str:
        return quote(self.path, safe="/?=&+")


def newest(
    conn: Connection, search: str = "", *, limit: int, offset: int = 0, before: int | None = None
) -> list[Forward]:
    """Those with `search` in either address."""
    chosen = [] if before is None else [before > REDIRECT_NUMBER]
    if sought := unquote(search[:MAX_LENGTH]).strip().lower().strip("/"):
        ends = (
            table.c.path,
            table.c.target,
            "posts/" + posts.c.slug,
            "categories/" + categories.c.slug,
        )
        chosen.append(or_(*(end.contains(sought, autoescape=True) for end in ends)))
    return _listed(conn, chosen, limit, offset)


def by_id(conn: Connection, redirect_id: str) -> Forward:
    try:
        return _by_path(conn, urlsafe_b64decode(redirect_id + "==").decode())
    except (ValueError, IndexError):
        raise NotFound("There is no such redirect. It may have been changed or deleted.") from None


def add(conn: Connection, site: Site, origin: str, to: str) -> Forward:
    """Redirect an address that leads nowhere to another of this site."""
    request = _free(conn, site, origin)
    return _store(conn, request, _destination(conn, request, to))


def change(
    conn: Connection, site: Site, old: Forward, origin: str | None, to: str | None
) -> Forward:
    """Change either end, or both."""
    same = origin is None or redirects.keys(_request(conn, origin, "from"))[0] == old.path
    request = old.request if same or origin is None else _free(conn, site, origin)
    kept = redirects.find(conn, old.request)
    remove(conn, old)
    new = _destination(conn, request, old.to if to is None else to)
    # A post in the trash has no address to be found by.
    return _store(conn, request, kept if to is None and kept else new)


def remove(conn: Connection, redirect: Forward) -> None:
    conn.execute(delete(table).filter_by(path=redirect.path))


def state(conn: Connection, site: Site, redirect: Forward) -> State:
    if site.is_in_use(redirect.request):
        return "shadowed"
    if redirect.is_fixed:
        return "working" if site.leads_somewhere(redirect.to.partition("#")[0]) else "dead"
    return "working" if redirects.resolve(conn, redirect.request) else "dead"


def _store(conn: Connection, request: str, to: Redirect) -> Forward:
    redirects.add(conn, [Redirect(request, to.post_id, to.category_id, to.target)])
    return _by_path(conn, redirects.normal_form(request))


def _free(conn: Connection, site: Site, origin: str) -> str:
    """The request for `origin`, if a redirect from it would be followed and would replace none."""
    request = _request(conn, origin, "from")
    path, _, query = request.partition("?")
    if "&" in query:
        raise Invalid("A redirect goes by the first parameter alone, as in /?p=12.", "from")
    key = quote(redirects.keys(request)[0], safe="/?=+")
    if site.is_in_use(request) or site.is_in_use(key):
        raise Conflict(f"{unquote(request)} is in use, so it cannot redirect.")
    if not query and (post := _holder(conn, path) or _holder(conn, key)):
        raise Conflict(
            f"{unquote(path)} is the address of “{post.heading}”. Change its slug, or trash it."
        )
    if redirects.in_use(conn, key):
        raise Conflict(f"{unquote(request)} already redirects. Change that redirect instead.")
    return key


def _destination(conn: Connection, request: str, typed: str) -> Redirect:
    """A post or a category is kept as itself, so that the redirect follows it to a new slug."""
    to = _request(conn, typed, "to")
    fragment = addresses.encoded(typed.strip().partition("#")[2])
    post = _holder(conn, to)
    # A fixed path would tell readers the slug of a post that they may not see.
    if post and post.status != "published" and (fragment or "?" in to):
        raise Invalid(f"“{post.heading}” is not public. Give its address without # or ?.", "to")
    if not (fragment or "?" in to):
        if post:
            return Redirect(request, post_id=post.id)
        folder, _, slug = addresses.path_of(to).rpartition("/")
        category_id = conn.scalar(select(categories.c.id).filter_by(slug=slug))
        if (
            folder == "/categories"
            and category_id
            and redirects.keys(to) != redirects.keys(request)
        ):
            return Redirect(request, category_id=category_id)
    _check_way(conn, request, to)
    return Redirect(request, target=f"{to}#{fragment}".removesuffix("#"))


def _check_way(conn: Connection, request: str, to: str) -> None:
    """Follow every redirect from `to` on, even one that a page stands in front of today."""
    origin, step = redirects.normal_form(request), to
    for _ in range(MAX_STEPS):
        keys = redirects.keys(step)
        if origin in keys:
            raise Invalid(f"That would be a loop: {unquote(to)} leads back to {origin}.", "to")
        onward = next(filter(None, (redirects.find(conn, quote(key)) for key in keys)), None)
        if not (onward and onward.target):
            return
        step = onward.target.partition("#")[0]
    raise Invalid(f"{unquote(to)} redirects too many times. Give the address where it ends.", "to")


def _request(conn: Connection, typed: str, field: str) -> str:
    address = text.line(typed, field, MAX_LENGTH)
    request = _ROOTED.match(address) and addresses.request_for(address, settings.load(conn).url)
    if (
        not request
        or unquote(request).startswith(("//", "/\\"))
        or not unquote(request).isprintable()
    ):
        raise Invalid(f"“{field}” must be an address on this site, such as /posts/hello.", field)
    return request


def _holder(conn: Connection, request: str) -> Post | None:
    return next((post for post in hidden.holders(conn, request) if not post.trashed_at), None)


def _by_path(conn: Connection, path: str) -> Forward:
    return _listed(conn, [table.c.path == path], 1, 0)[0]


def _listed(
    conn: Connection, chosen: list[ColumnElement[bool]], limit: int, offset: int
) -> list[Forward]:
    return [
        Forward(
            row[0],
            row.path,
            post_path(row.slug, row.kind)
            if row.slug
            else row.target or category_path(row.category),
            row.target is not None,
        )
        for row in conn.execute(_ALL.where(*chosen).limit(limit).offset(offset))
    ]
