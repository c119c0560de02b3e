"""Slugs, and where things are on the site, as percent-encoded paths without its prefix."""

import itertools
import unicodedata
from collections.abc import Callable, Iterator
from urllib.parse import quote

import regex
from anyascii import anyascii


def post_path(slug: str, kind: str = "post") -> str:
    return f"/posts/{quote(slug)}" if kind == "post" else f"/{quote(slug)}"


def category_path(slug: str) -> str:
    return f"/categories/{quote(slug)}"


def tag_path(slug: str) -> str:
    return f"/tags/{quote(slug)}"


def byline_path(slug: str) -> str:
    return f"/authors/{quote(slug)}"


# In UTF-8 bytes: a slug is also a file name in an export, and those end at 255.
SLUG_BYTES = 180

_RESERVED = regex.compile(
    r"admin|api|archive|authors|categories|comments|feed|healthz|map|media|posts|preview|rss"
    r"|search|static|tags|theme|.*\.(xml|txt|ico|css)"
)
_USABLE = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}._~-]*")
_TRANSLITERATED = regex.compile(r"[[\p{Latin}\p{Cyrillic}\p{Greek}]--\p{ASCII}]+", regex.V1)
_SILENT = regex.compile(r"['’`\p{Inherited}]")
_SHARP = regex.compile(r"(?<=\b[cf])#")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:_+[\p{L}\p{M}\p{N}]+)*")


def slugify(text: str, fallback: str = "post") -> str:
    """Lower-case words joined by hyphens. Alphabets with a Latin spelling get it; others stay."""
    text = _TRANSLITERATED.sub(lambda run: anyascii(run[0]), unicodedata.normalize("NFKC", text))
    text = _SHARP.sub("-sharp", _SILENT.sub("", text.lower())).replace("c++", "cpp")
    return _cut("-".join(_WORD.findall(text)), SLUG_BYTES) or fallback


def tidy(slug: str) -> str:
    """A slug that someone chose: kept as it is if it works in an address, else mended."""
    slug = unicodedata.normalize("NFC", slug.strip())
    usable = _USABLE.fullmatch(slug) and len(slug.encode()) <= SLUG_BYTES
    return slug if usable else slugify(slug, fallback="")


def is_reserved(slug: str, kind: str) -> bool:
    """Whether a page at /{slug} would clash with one of the engine's own addresses."""
    return kind == "page" and _RESERVED.fullmatch(slug) is not None


def first_free(slug: str, taken: Callable[[str], bool]) -> str:
    """The slug, or the first of slug-2, slug-3, ... that is not taken."""
    return next(candidate for candidate in numbered(slug) if not taken(candidate))


def numbered(slug: str) -> Iterator[str]:
    yield slug
    for number in itertools.count(2):
        suffix = f"-{number}"
        yield _cut(slug, SLUG_BYTES - len(suffix)) + suffix


def _cut(slug: str, size: int) -> str:
    return slug.encode()[:size].decode(errors="ignore").rstrip("-_")


def is_under(path: str, folder: str) -> bool:
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", "/")
