"""Substack's export: posts.csv lists the posts, and posts/ holds the text of each."""

import csv
import html
import io
import re
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.files import files_in
from blog.exchange.readers import evidence, loose_pages, snippets
from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import Fields, keyword
from blog.exchange.readers.substack import bodies
from blog.exchange.record import Entry, Source
from blog.exchange.report import Report, located

ON_THE_WEB = ("newsletter", "podcast", "video", "thread", "page")
FOR_MEMBERS = ("only_paid", "only_free", "only_founding", "founding")

# The line of headings, wherever a spreadsheet has put it, and the mark between its cells.
_HEADINGS = re.compile(r"^(?=.*post.?id\b).*?([,;\t|]).*", re.IGNORECASE | re.MULTILINE)
_SUBSCRIBERS = re.compile(r"email_list\.([\w-]+)\.csv")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """Read the export that `path` is the list of posts of."""
    root, report = path.parent, source.report
    texts = {}
    for file in files_in(root / "posts", report) if (root / "posts").is_dir() else ():
        if loose_pages.is_page(file):
            texts[file.stem] = file
        else:
            report.skipped("Lists of who was sent a post, and who opened it")
    if not texts:
        raise Invalid(f"{path.name}: The posts/ folder is not beside it. Give the whole export.")
    for file in root.iterdir():
        if name := _SUBSCRIBERS.fullmatch(file.name):
            source.url = source.url or f"https://{name[1]}.substack.com"
            source.other_urls.add(f"https://{name[1]}.substack.com")
            report.skipped("The list of subscribers", file.name)
    source.redirects["/feed"] = "/feed.xml"
    rows = list(_rows(path, report))
    listed = {row.text("post_id") for _, row in rows}
    # Nothing says who may read a text that is not listed, so it comes in as private.
    rows += [
        (file.name, Fields({"post_id": key})) for key, file in texts.items() if key not in listed
    ]
    for where, row in rows:
        if page := texts.get(row.text("post_id")):
            with located(where):
                yield _entry(row, where, read_text(page, report, page.name), source)
        else:
            report.skipped("Listed, but with no text in posts/", row.text("title", "post_id"))


def _rows(path: Path, report: Report) -> Iterator[tuple[str, Fields]]:
    text = read_text(path, report, path.name)
    if not (found := _HEADINGS.search(text)):
        raise Invalid(f"{path.name}: The line of headings, with post_id, is missing.")
    above = text.count("\n", 0, found.start())
    reader = csv.reader(
        io.StringIO(text[found.start() :]), delimiter=found[1], skipinitialspace=True
    )
    try:
        headings = next(reader)
        for cells in reader:
            where = f"{path.name}, line {above + reader.line_num}"
            if sum(bool(cell.strip()) for cell in cells) < 2 or cells == headings:
                continue
            if any(cells[len(headings) :]):
                raise Invalid(f"{where}: There are more cells than headings. Export it again.")
            yield where, Fields(dict(zip(headings, cells, strict=False)))
    except csv.Error as error:
        raise Invalid(f"{path.name}, line {above + reader.line_num}: {error}.") from None


def _entry(row: Fields, where: str, text: str, source: Source) -> Entry:
    number, _, slug = row.text("post_id").partition(".")
    is_page = keyword(row.text("type")) == "page"
    entry = Entry(
        where=where,
        kind="page" if is_page else "post",
        title=row.text("title") or slug,
        body="",
        format="html",
        source_id=f"substack:{number}",
        feed_id=f"{source.url.rstrip('/')}/p/{slug}" if source.url and slug else None,
        slug=slug or None,
        date=parse_date(row.text("post_date"), UTC),
        excerpt=html.unescape(row.text("subtitle")),
        old_urls=[f"/p/{slug}", f"/p/{slug}/comments", f"/i/{number}"] if slug else [],
    )
    entry.body = bodies.tidy(text, source.report, entry.label)
    if episode := row.text("podcast_url"):
        entry.body = f"<p>{snippets.player('audio', episode)}</p>\n{entry.body}"
    word = {True: "published", False: "draft", None: row.text("is_published")}
    evidence.set_status(entry, word[row.flag("is_published")], _barrier(row, text))
    return entry


def _barrier(row: Fields, text: str) -> str:
    kind, audience = keyword(row.text("type")), keyword(row.text("audience"))
    if "email" in kind:
        return evidence.BY_EMAIL
    if audience in FOR_MEMBERS or bodies.has_paywall(text):
        return evidence.FOR_MEMBERS
    if audience != "everyone":
        return (
            f"Visible only to “{audience}”"
            if audience
            else "posts.csv does not say who may read it"
        )
    return "" if kind in ON_THE_WEB else f"The type “{kind}” is not known to be on the web"
