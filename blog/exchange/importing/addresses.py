"""The old blog's addresses and files, and where each leads now."""

import posixpath
from collections.abc import Container, Mapping, Sequence
from urllib.parse import SplitResult, quote, unquote

from blog.content.redirects import normal_form
from blog.exchange.importing.plan import Slot
from blog.exchange.readers.formats import DOCUMENTS
from blog.exchange.record import Source
from blog.exchange.urls import join, split


class Addresses:
    """Keys are paths in the redirects' normal form, percent-encoded again."""

    def __init__(self, slots: Sequence[Slot], source: Source, redirected: Container[str]) -> None:
        self.slots = slots
        self._redirected = redirected
        sites = [split(url) for url in (source.url, *sorted(source.other_urls))]
        self._prefixes = {
            _bare(site.netloc): site.path.rstrip("/") for site in reversed(sites) if site.netloc
        }
        self._prefix = (sites[0].path.rstrip("/") or source.prefix.rstrip("/")).lower()
        self.posts: dict[str, Slot] = {}
        # A post's own address comes before another's alias or guessed address.
        for part in (slice(1), slice(1, None)):
            for slot in slots:
                for key in self._keys(*slot.old_urls[part]):
                    self.posts.setdefault(key, slot)
        self.fixed: dict[str, str] = {}
        self.add_fixed(source.redirects)
        self.lists = {
            key: (name, urls is source.category_urls)
            for urls in (source.tag_urls, source.category_urls)
            for url, name in urls.items()
            for key in self._keys(url)
        }
        self._paths = {_key(slot.path): slot for slot in slots}
        self._files = {slot.file.casefold(): slot for slot in slots if slot.file}
        self._names = {_name(file): slot for file, slot in reversed(self._files.items())}
        self.has_old_pages = bool(self.posts or self._files or self._prefixes)

    def add_fixed(self, targets: Mapping[str, str]) -> None:
        for url, target in targets.items():
            self.fixed |= {
                key: target for key in self._keys(url) if key not in self.posts and key != target
            }

    def is_old_host(self, host: str) -> bool:
        return _bare(host) in self._prefixes

    def is_old_site(self, url: SplitResult) -> bool:
        prefix = self._prefixes.get(_bare(url.netloc))
        return prefix is not None and (url.path + "/").startswith(prefix + "/")

    def resolve(self, url: SplitResult, slot: Slot) -> str | None:
        """The path here for a link in `slot` that led to a page of the old blog."""
        if url.netloc and not self.is_old_site(url):
            return None
        if not url.netloc and (target := self._by_file(unquote(url.path).casefold(), slot)):
            return target.path
        for path in self._readings(url, slot):
            for key in (_key(f"{path}?{url.query}"), _key(path)):
                if target := self.posts.get(key) or self._paths.get(key):
                    return target.path
                if key in self.fixed or key in self.lists or unquote(key) in self._redirected:
                    return self.fixed.get(key, key)
            if path.rstrip("/").lower() in ("", self._prefix) and not url.query:
                return "/"
        return None

    def _readings(self, url: SplitResult, slot: Slot) -> list[str]:
        path = url.path.removesuffix("index.html") or url.path
        if url.netloc or path.startswith("/"):
            return [path]
        bases = [split(old).path for old in slot.old_urls]
        return [join(base, path) for base in (*bases, "/")]

    def _by_file(self, path: str, slot: Slot) -> Slot | None:
        if not self._files:
            return None
        beside = posixpath.join(posixpath.dirname((slot.file or "").casefold()), path)
        for file in (beside, path.lstrip("/"), f"content/{path.lstrip('/')}"):
            if target := self._files.get(posixpath.normpath(file)):
                return target
        return self._names.get(_name(path)) if path.endswith(DOCUMENTS) else None

    def _keys(self, *urls: str) -> list[str]:
        """With and without the old site's own prefix, which the new one may or may not share."""
        keys = []
        for url in map(split, urls):
            key = _key(f"{url.path}?{url.query}")
            inside = key.startswith((self._prefix + "/", self._prefix + "?"))
            keys += [key, _key(key[len(self._prefix) :]) if inside else _key(self._prefix + key)]
        return [key for key in keys if key not in ("/", self._prefix)]


def _key(address: str) -> str:
    return quote(normal_form(address), safe="/?=&", errors="replace")


def _bare(host: str) -> str:
    return host.lower().removeprefix("www.")


def _name(file: str) -> str:
    """What generators know a post's file by: its name, or its bundle's."""
    folder, name = posixpath.split(posixpath.splitext(file)[0])
    return posixpath.basename(folder) if name == "index" else name
