"""Brings the images and files that posts refer to into the media library."""

import base64
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import SplitResult, unquote, unquote_to_bytes

from blog.content import redirects
from blog.content.media import filetypes, library
from blog.errors import Invalid, NotFound, TooLarge, Unavailable
from blog.exchange.importing.finder import Finder
from blog.exchange.importing.plan import Slot
from blog.exchange.importing.workspace import Workspace
from blog.exchange.record import Options, Source
from blog.exchange.urls import split

# A host that is gone would otherwise cost a timeout for each of its images.
HOST_FAILURES = 3
SUFFIXES = {*filetypes.CONTENT_TYPES, *filetypes.BITMAPS, "jpeg"}

# Where WordPress.com and Blogger keep a blog's files, apart from the blog's own host.
_BLOG_HOSTS = re.compile(r"\.(?:files\.wordpress|wp|(bp\.blogspot|googleusercontent))\.com$")


class Attachments:
    """Each method gives the file's address in the library, or None if it was not found.

    One that was found but could not be stored gives an empty address, and is reported here.
    """

    def __init__(self, workspace: Workspace, path: Path, options: Options, source: Source) -> None:
        self._workspace, self._options, self._report = workspace, options, source.report
        self._own = Finder(path if path.is_dir() else path.parent, search=path.is_dir())
        self._given = options.media_folder and Finder(options.media_folder, search=True)
        self._done: dict[Path | str, str] = {}
        self._failures: Counter[str] = Counter()
        self.moved: dict[str, str] = {}
        """The old path of each file that was on the old site, and its new one."""

    def has(self, address: str) -> bool:
        with self._workspace.db.read() as conn:
            return bool(library.by_urls(conn, [address]))

    def bring(
        self, url: SplitResult, online: str, slot: Slot, is_embedded: bool, is_own: bool
    ) -> str | None:
        """Copy or download a file into the library. `online` is its full address, if known."""
        path = PurePosixPath(unquote(url.path))
        is_blogs = is_own or is_hosted(url.netloc)
        if not (is_embedded or (is_blogs and is_file(url.path))):
            return None
        stored = None
        if file := self._find(url, str(path), slot, is_blogs):
            stored = self._store(file, file.name, partial(_read, file))
        elif is_own and (earlier := self._brought_before(url.path)):
            return earlier
        elif online and self._options.fetch_media:
            if self._options.dry_run:
                self._report.once("changed", "To be downloaded", online)
            stored = self._store(online, path.name, partial(self._fetch, online))
        if stored and is_own and url.path.startswith("/") and url.path != stored:
            self.moved[url.path] = stored
        return stored

    def from_data(self, uri: str, slot: Slot) -> str:
        header, _, payload = uri.partition(",")
        name = f"{slot.slug[:60]}.{re.split('[/;+]', header + '/')[1]}"

        def decoded() -> bytes:
            data = unquote_to_bytes(payload)
            try:
                return base64.b64decode(data + b"==") if header.endswith(";base64") else data
            except ValueError:
                raise Invalid("The embedded data is damaged.") from None

        return self._add(f"an image inside {slot.label}", name, decoded)

    def restore(self, path: str, name: str, alt: str) -> None:
        """Store a file of our own export under its old address."""
        if file := self._own.beside(f"/media/{path}", ""):
            self._add(name, path, partial(_read, file), alt, name)
        else:
            self._report.note("media", "Missing from the export", f"media/{path}")

    def _find(self, url: SplitResult, path: str, slot: Slot, is_blogs: bool) -> Path | None:
        if (host := _BLOG_HOSTS.search(url.netloc)) and host[1]:
            path = PurePosixPath(path).name  # Blogger's folders are hashes and sizes
        file = None if url.netloc else self._own.beside(path, slot.file or "")
        if not file and self._given:
            file = self._given.anywhere(path, by_name=is_blogs)
        if not file and is_blogs:
            file = self._own.anywhere(path, by_name=is_hosted(url.netloc))
        return file

    def _brought_before(self, path: str) -> str | None:
        """An earlier import left a redirect from each file of the old site that it stored."""
        with self._workspace.db.read() as conn:
            target = redirects.resolve(conn, path) if path.startswith("/") else None
        return target if target and self.has(target) else None

    def _store(self, origin: Path | str, name: str, load: Callable[[], bytes]) -> str:
        if origin not in self._done:
            self._done[origin] = self._add(origin if isinstance(origin, str) else name, name, load)
        return self._done[origin]

    def _add(
        self, label: str, name: str, load: Callable[[], bytes], alt: str = "", shown_as: str = ""
    ) -> str:
        if self._options.dry_run:
            self._report.count("media file")
            return library.URL_PREFIX + "not-yet-stored"
        try:
            item, is_new = library.add(self._workspace.db, load(), name, alt, shown_as=shown_as)
        except (Invalid, NotFound) as error:
            problem = str(error) if str(error).startswith(label) else f"{label}: {error}"
            self._report.note("media", "Could not be stored", problem)
            return ""
        if is_new:
            self._workspace.added_media(item.id)
            self._report.count("media file")
        return item.url

    def _fetch(self, url: str) -> bytes:
        from blog.exchange.importing import fetch

        host = split(url).netloc
        if self._failures[host] >= HOST_FAILURES:
            raise NotFound("The host had stopped answering.")
        try:
            data = fetch.fetch(url, bool if self._options.allow_private_hosts else fetch.is_public)
        except Unavailable as error:
            self._failures[host] += 1
            raise NotFound(str(error)) from None
        self._failures[host] = 0
        return data


def is_hosted(host: str) -> bool:
    return bool(_BLOG_HOSTS.search(host))


def is_file(address: str) -> bool:
    """Whether it names a kind of file that the library takes."""
    return split(address).path.rpartition(".")[2].lower() in SUFFIXES


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > library.MAX_BYTES:
            raise TooLarge(f"It is larger than {library.MAX_BYTES >> 20} MB.")
        return file.read_bytes()
    except OSError as error:
        raise NotFound(f"{error.strerror}.") from None
