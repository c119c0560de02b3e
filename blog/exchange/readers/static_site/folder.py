"""A folder of Markdown or HTML: the sources of a static site, or plain notes."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from blog.errors import Invalid, TooLarge
from blog.exchange.files import files_in
from blog.exchange.readers.static_site import claims, dating, detection, document, visibility
from blog.exchange.readers.static_site.generators.plain import Plain
from blog.exchange.readers.static_site.git import History
from blog.exchange.readers.static_site.gitignore import Ignored
from blog.exchange.readers.static_site.site_config import SiteConfig
from blog.exchange.readers.static_site.tree import Tree
from blog.exchange.record import Entry, Source
from blog.exchange.report import located

NOT_POSTS = {"404", "changelog", "contributing", "licence", "license", "readme", "robots"}
OTHER_MARKUP = (
    ".rst", ".adoc", ".asciidoc", ".org", ".textile", ".ipynb", ".rmd", ".qmd", ".docx", ".njk",
    ".liquid", ".webc", ".mdoc",
)  # fmt: skip
FEEDS = ("/index.xml", "/atom.xml", "/rss.xml", "/feed", "/feed/feed.xml", "/feeds/all.atom.xml")
LISTS = "Read-me files, home pages and lists are not posts"
IGNORED_BY_GIT = visibility.doubt("Git ignores it")

_LISTS_POSTS = re.compile(r"\{%-?\s*for \w+ in (?:site|paginator|pagination|collections)\.")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """Read a folder or one file. In a folder, a bad file is reported and passed over."""
    if not path.is_dir():
        config = Plain(Tree(path.parent, [], source))
        with located(path.name):
            yield document.read(path, document.Site(path.parent, config, (), source))
        return
    files = [
        PurePosixPath(file.relative_to(path).as_posix()) for file in files_in(path, source.report)
    ]
    tree, history = Tree(path, files, source), History(path)
    source.redirects |= dict.fromkeys(FEEDS, "/feed.xml")
    entries = list(_entries(tree, history))
    dating.supply(entries, path, history, source.report)
    yield from claims.settle(entries)


def _entries(tree: Tree, history: History) -> Iterator[Entry]:
    source, ignored = tree.source, Ignored(tree)
    for base, files, config in detection.sites(tree):
        _adopt(config, source)
        posts = [file for file in files if _is_writing(file, config, str(base / file), source)]
        site = document.Site(
            tree.root, config, {file.stem.casefold() for file in posts}, source, base
        )
        for file in posts:
            path = base / file
            try:
                is_ignored = path in ignored and not history.tracks(path)
                entry = document.entry_for(file, site, IGNORED_BY_GIT if is_ignored else None)
            except TooLarge:  # every other file would take as long
                raise
            except (Invalid, OSError) as error:
                source.report.bad_file(str(path), str(getattr(error, "strerror", error)))
                continue
            if entry.kind == "page" and _LISTS_POSTS.search(entry.body):
                source.report.skipped(LISTS, str(path))
            else:
                yield entry


def _adopt(config: SiteConfig, source: Source) -> None:
    settings = config.settings
    source.url = source.url or (config.url if "://" in config.url else "")
    source.prefix = source.prefix or (config.url if config.url.startswith("/") else "")
    source.suggest(
        title=settings.text("title", "SITENAME"),
        description=settings.text("description", "SITESUBTITLE"),
        language=settings.text(
            "lang", "languageCode", "language", "default_language", "DEFAULT_LANG"
        ),
        timezone=settings.text("timezone"),
    )


def _is_writing(file: PurePosixPath, config: SiteConfig, name: str, source: Source) -> bool:
    """Whether a file may be a post or a page. Of other text files, the report says why not."""
    suffix = file.suffix.lower()
    if suffix not in document.SUFFIXES and suffix not in OTHER_MARKUP:
        return False
    inside, format = config.locate(file)[0], document.SUFFIXES.get(suffix)
    stem = file.stem.lower().partition(".")[0]
    at_top = (inside or file).parent.parts in ((), ("content",), ("src",))
    if (
        config.is_machinery(file)
        or (inside is None and format != "markdown")
        or (config.name and format == "text")
    ):
        reason = "Templates, built pages and other files of the site"
    elif format is None:
        reason = f"{suffix} files cannot be read; convert them to Markdown"
    elif stem == "_index" or (
        (at_top or inside is None) and (stem in NOT_POSTS or (stem == "index" and config.name))
    ):
        reason = LISTS
    else:
        return True
    source.report.skipped(reason, name)
    return False
