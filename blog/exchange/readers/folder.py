"""A folder of Markdown or HTML: a Jekyll, Hugo, Pelican, Eleventy or Zola site, or plain notes."""

from collections.abc import Iterator
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.files import files_in
from blog.exchange.readers import document, site_config
from blog.exchange.record import Entry, Source

# What generators build, and what they build it with.
MACHINERY = {
    "archetypes", "assets", "layouts", "output", "public", "resources", "static", "templates",
    "theme", "themes", "vendor",
}  # fmt: skip
UNDERSCORED_CONTENT = ("_posts", "_drafts", "_pages")
NOT_POSTS = {"404", "changelog", "contributing", "licence", "license", "readme", "robots"}
OTHER_MARKUP = (".rst", ".adoc", ".asciidoc", ".org", ".textile", ".ipynb", ".rmd", ".docx")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """`path` is the folder, or one file. In a folder, a bad file is reported and passed over."""
    root = path if path.is_dir() else path.parent
    config = site_config.read(root, source) if path.is_dir() else site_config.SiteConfig()
    files = list(_posts(root, config, source)) if path.is_dir() else [path]
    site = document.Site(root, config, {file.stem.casefold() for file in files}, source)
    for file in files:
        try:
            yield document.read(file, site)
        except (Invalid, OSError) as error:
            problem = error.strerror if isinstance(error, OSError) else error
            if file == path:
                raise Invalid(f"{file.name}: {problem}") from None
            source.report.bad_file(file.relative_to(root).as_posix(), str(problem))


def _posts(root: Path, config: site_config.SiteConfig, source: Source) -> Iterator[Path]:
    has_content = config.found and (root / "content").is_dir()
    is_site = config.found or config.is_jekyll or any(root.glob("*eleventy*.*js"))
    for file in files_in(root, source.report):
        suffix, relative = file.suffix.lower(), file.relative_to(root)
        name, folders = relative.as_posix(), relative.parent.parts
        if suffix in OTHER_MARKUP:
            source.report.skipped(f"{suffix} files cannot be read; convert them to Markdown", name)
        elif suffix not in document.SUFFIXES:
            continue
        elif (has_content and folders[:1] != ("content",)) or _is_machinery(folders, is_site):
            source.report.skipped("Templates, built pages and other files of the site", name)
        elif _is_not_post(relative, is_site):
            source.report.skipped("Read-me files, home pages and lists are not posts", name)
        else:
            yield file


def _is_machinery(folders: tuple[str, ...], is_site: bool) -> bool:
    """No generator publishes a folder that begins with an underscore, but for Jekyll's own."""
    private = any(name[0] == "_" and name not in UNDERSCORED_CONTENT for name in folders)
    return private or (is_site and bool(folders) and folders[0].lower() in MACHINERY)


def _is_not_post(file: Path, is_site: bool) -> bool:
    stem = file.stem.lower().partition(".")[0]
    at_top = file.parent.parts in ((), ("content",), ("src",))
    if stem == "_index" or (at_top and stem in NOT_POSTS):
        return True
    return is_site and (file.suffix.lower() == ".txt" or (stem == "index" and at_top))
