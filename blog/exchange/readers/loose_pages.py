"""HTML files that no reader knows. A service's export of an account is mostly such files."""

import re
from pathlib import Path, PurePosixPath

from blog.exchange.record import Entry, Source

# A service keeps who may read what in files like these, or in its own database.
DATA = (".csv", ".tsv", ".json", ".xml", ".vcf", ".mbox")

_PRIVATE_NAME = re.compile(
    r"(?:(?:my|your|user)[-_ ])?(?:account|profile|settings|security|sessions?|logins?|ips?"
    r"|messages|inbox|contacts|subscribers|followers|members|billing|payments)"
    r"(?:[-_ ](?:\d+|history|log))?"
    # Services name a post by its number, and mark a draft in its name.
    r"|(?:draft|private)[-_ ].*|\d{3,}\..*|\d{6,}",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(
    r"""\A(?:---|\+\+\+)|<link\s[^<>]*rel=["']?canonical"""
    r"""|<meta\s[^<>]*["'](?:og:url|article:published_time)["']""",
    re.IGNORECASE,
)


def is_page(file: Path) -> bool:
    return file.suffix.lower() in (".html", ".htm")


def has_private_name(file: Path) -> bool:
    return is_page(file) and bool(_PRIVATE_NAME.fullmatch(file.stem))


def may_be_an_export(root: Path, files: list[Path], documents: int) -> bool:
    """Whether a folder is mostly HTML, and neither a generator's site nor plainly one of posts."""
    if documents >= sum(map(is_page, files)) or _are_only_posts(root, files):
        return False
    from blog.exchange.readers.static_site import detection, tree

    inside = [PurePosixPath(file.relative_to(root).as_posix()) for file in files]
    return not any(config.name for *_, config in detection.sites(tree.Tree(root, inside, Source())))


def _are_only_posts(root: Path, files: list[Path]) -> bool:
    """Whether the pages are all of a kind: in one folder, or parted only by date or as bundles."""
    pages = [file.relative_to(root) for file in files if is_page(file)]
    places = {
        tuple(
            part for part in page.parts[: -2 if page.stem == "index" else -1] if not part.isdigit()
        )
        for page in pages
    }
    return (
        len(places) == 1
        and not any(file.suffix.lower() in DATA for file in files)
        and not any(map(has_private_name, pages))
    )


def judge(entry: Entry, head: str) -> None:
    """Withhold a page unless it has front matter, or says when or where it was published."""
    # A list of bookmarks has dates too, but no content of its own.
    says_so = _PUBLISHED.search(head) or ("dt-published" in head and "e-content" in head)
    if entry.status in ("published", "scheduled") and not (entry.withheld or says_so):
        entry.status, entry.in_doubt = "private", True
        entry.withheld = (
            "An HTML file that may be from an account's export, and does not say it was published"
        )
