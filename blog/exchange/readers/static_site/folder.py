"""A folder of Markdown or HTML: a Jekyll, Hugo, Pelican, Eleventy or Zola site, or plain notes."""

import re
from collections.abc import Iterator
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.files import files_in
from blog.exchange.readers.static_site import document, site_config, visibility
from blog.exchange.readers.static_site.site_config import SiteConfig
from blog.exchange.record import Entry, Source
from blog.exchange.report import located

# What generators build, and what they build it with.
MACHINERY = {
    "archetypes", "assets", "layouts", "output", "public", "resources", "scaffolds", "static",
    "templates", "theme", "themes", "vendor",
}  # fmt: skip
UNDERSCORED_CONTENT = ("_posts", "_drafts", "_pages")
NOT_POSTS = {"404", "changelog", "contributing", "licence", "license", "readme", "robots"}
OTHER_MARKUP = (
    ".rst", ".adoc", ".asciidoc", ".org", ".textile", ".ipynb", ".rmd", ".qmd", ".docx", ".njk",
    ".liquid", ".webc",
)  # fmt: skip
LISTS = "Read-me files, home pages and lists are not posts"

_LISTS_POSTS = re.compile(r"\{%-?\s*for \w+ in (?:site|paginator|collections)\.")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """Read a folder or one file. In a folder, a bad file is reported and passed over."""
    if not path.is_dir():
        with located(path.name):
            yield document.read(path, document.Site(path.parent, SiteConfig(), (), source))
        return
    config = site_config.read(path, source)
    everything = list(files_in(path, source.report))
    for place, values in visibility.folder_defaults(path, everything, source.report).items():
        config.defaults[place] = values | config.defaults.get(place, {})
    files = list(_posts(path, everything, config, source))
    config.defaults |= visibility.ignored_by_hugo(config.values, path, files)
    site = document.Site(path, config, {file.stem.casefold() for file in files}, source)
    for file in files:
        name = file.relative_to(path).as_posix()
        try:
            entry = document.read(file, site)
        except (Invalid, OSError) as error:
            source.report.bad_file(name, str(getattr(error, "strerror", error)))
            continue
        if entry.kind == "page" and _LISTS_POSTS.search(entry.body):
            source.report.skipped(LISTS, name)
        else:
            yield entry


def _posts(root: Path, files: list[Path], config: SiteConfig, source: Source) -> Iterator[Path]:
    has_content = (config.found or config.is_eleventy) and (root / "content").is_dir()
    is_site = config.found or config.is_jekyll or config.is_eleventy
    # Hugo publishes a bundle's index.md, and none of the notes that lie beside it.
    bundles = {file.parent for file in files if file.name == "index.md" and config.is_hugo}
    for file in files:
        suffix, relative = file.suffix.lower(), file.relative_to(root)
        name, folders = relative.as_posix(), relative.parent.parts
        if suffix not in document.SUFFIXES and suffix not in OTHER_MARKUP:
            continue
        if (
            (has_content and folders[:1] != ("content",))
            or _is_machinery(folders, is_site, config)
            or (config.is_jekyll and file.name.startswith("_"))
            or (not file.name.startswith("index.") and not bundles.isdisjoint(file.parents))
        ):
            source.report.skipped("Templates, built pages and other files of the site", name)
        elif suffix in OTHER_MARKUP:
            source.report.skipped(f"{suffix} files cannot be read; convert them to Markdown", name)
        elif _is_not_post(relative, is_site):
            source.report.skipped(LISTS, name)
        else:
            yield file


def _is_machinery(folders: tuple[str, ...], is_site: bool, config: SiteConfig) -> bool:
    """Whether the path is a generator's own, such as a template, and so is no post."""
    collections = config.values.table("collections")
    underscored = (name for name in folders if name[0] == "_" and name not in UNDERSCORED_CONTENT)
    private = any(not collections.table(name).flag("output") for name in underscored)
    return private or (is_site and bool(folders) and folders[0].lower() in MACHINERY)


def _is_not_post(file: Path, is_site: bool) -> bool:
    stem = file.stem.lower().partition(".")[0]
    at_top = file.parent.parts in ((), ("content",), ("src",))
    if stem == "_index" or (at_top and stem in NOT_POSTS):
        return True
    return is_site and (file.suffix.lower() == ".txt" or (stem == "index" and at_top))
