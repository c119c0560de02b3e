"""Medium's export: a page in posts/ for each story, and folders about the account beside it."""

import re
from collections.abc import Container, Iterator
from html import escape
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.files import files_in
from blog.exchange.readers import loose_pages, nodes, snippets, summaries
from blog.exchange.readers.dates import parse_date
from blog.exchange.record import Entry, Source
from blog.exchange.urls import split

# A story's id ends its file's name and each of its addresses.
_ID = re.compile(r"(?<![^-/_])[0-9a-f]{8,12}$")
_GIST = re.compile(r"(https://gist\.github\.com/.+?)\.js\b")
_KEPT_ATTRIBUTES = ("href", "src", "alt", "title", "start")


def read(path: Path, source: Source) -> Iterator[Entry]:
    root = path if path.is_dir() else path.parent
    files = list(files_in(root, source.report)) if path.is_dir() else [path]
    has_posts = any(file.parent.name.lower() == "posts" for file in files)
    ids = {_id(file.stem) for file in files} - {""}
    source.redirects["/feed"] = "/feed.xml"
    for file in files:
        name = file.relative_to(root).as_posix()
        if not loose_pages.is_page(file) or (has_posts and file.parent.name.lower() != "posts"):
            source.report.once("skipped", "About your account, and not posts", name.split("/")[0])
            continue
        try:
            yield _entry(read_text(file, source.report, name), name, ids)
        except Invalid as error:
            source.report.bad_file(name, str(error))
    source.report.changed(
        "Medium does not mark unlisted and member-only stories, so they count as published"
    )


def _entry(html: str, name: str, ids: Container[str]) -> Entry:
    page = LexborHTMLParser(html)
    body = page.css_first('[data-field="body"]')
    if body is None:
        raise Invalid("This is not one of Medium's stories.")
    if "</article>" not in html:
        raise Invalid("The file is cut short. Export it again.")
    stem, summary = Path(name).stem, nodes.words(page.css_first(".p-summary"))
    address = nodes.attribute(page.css_first("footer .p-canonical"), "href")
    last = unquote(split(address).path).rstrip("/").rpartition("/")[2]
    key = _id(last) or _id(stem)
    entry = Entry(
        where=name,
        file=name,
        title=nodes.words(page.css_first(".p-name") or page.css_first("title")),
        body="",
        format="html",
        source_id=f"medium:{key}" if key else None,
        feed_id=f"https://medium.com/p/{key}" if key else None,
        slug=(last or stem.partition("_")[2].lower()).removesuffix(key).strip("-") or None,
        date=parse_date(nodes.attribute(page.css_first("footer .dt-published"), "datetime")),
        tags=[nodes.words(tag) for tag in page.css("footer .p-tag")],
        byline=nodes.words(page.css_first("footer .p-author")),
        excerpt=nodes.words(body.css_first(".graf--subtitle")),
        # Under a domain of one's own, the address lacks the name of the author or publication.
        old_urls=[url for url in (address, last and f"/{last}", key and f"/p/{key}") if url],
    )
    if stem.lower().startswith("draft") or entry.date is None:
        entry.status = "draft"
    elif _is_reply(body, entry.title):
        entry.status, entry.in_doubt = "private", True
        entry.withheld = "It has no title of its own, like a reply to another story"
    entry.body = _body(body, entry.title, ids)
    entry.excerpt = entry.excerpt or summaries.own(summary, entry.body)
    return entry


def _id(name: str) -> str:
    return found[0] if (found := _ID.search(name)) else ""


def _is_reply(body: LexborNode, title: str) -> bool:
    """Replies are exported as stories, named by their first words."""
    first = body.css_first(".graf")
    is_named_so = bool(first) and nodes.words(first).startswith(title.rstrip("…. "))
    return is_named_so and not body.css_first("h1, h2, h3, h4, figure")


def _body(body: LexborNode, title: str, ids: Container[str]) -> str:
    """The story without its repeated title, and without the wrappers of Medium's layout."""
    first = body.css_first(".graf--title, h1.graf, h2.graf, h3.graf")
    if first and nodes.words(first) == title:
        first.decompose()
    for node in [*body.css("hr")[:1], *body.css(".graf--subtitle, .mixtapeImage, .graf--empty")]:
        if node.tag != "hr" or "section-divider" in nodes.attribute(node, "class"):
            node.decompose()
    for link in body.css("a[href]"):
        if (key := _id(split(nodes.attribute(link, "href")).path.rstrip("/"))) in ids:
            link.attrs["href"] = f"/p/{key}"
    targets = {split(nodes.attribute(link, "href")).fragment for link in body.css("a[href]")}
    _rebuild(body)
    for node in body.css("*"):
        is_kept = node.tag == "code" and node.parent and node.parent.tag == "pre"
        for name, value in node.attributes.items():
            if not (is_kept or name in _KEPT_ATTRIBUTES or (name == "id" and value in targets)):
                del node.attrs[name]
    # Medium's two sizes of heading are the third and the fourth.
    html = re.sub(r"</?(?:section|div)\b[^<>]*>", "", nodes.inner(body))
    html = re.sub(r"(</?h)([34])\b", lambda found: f"{found[1]}{int(found[2]) - 1}", html)
    return re.sub(r"(</(?:p|h\d|pre|figure|blockquote|[ou]l)>)(?=<)", "\\1\n", html).strip()


def _rebuild(body: LexborNode) -> None:
    """Write code, gists and link cards as HTML that needs no script or style of Medium's."""
    for line_break in body.css("pre br"):
        line_break.replace_with("\n")
    for block in body.css("pre"):
        language = nodes.attribute(block, "data-code-block-lang")
        nodes.replace(block, snippets.code_block(block.text(), language))
    for script in body.css("script[src]"):
        if gist := _GIST.match(nodes.attribute(script, "src")):
            nodes.replace(script, snippets.link(gist[1]))
    for card in body.css(".graf--mixtapeEmbed"):
        address = nodes.attribute(card.css_first("a"), "href")
        label = escape(nodes.words(card.css_first("strong")))
        about = escape(nodes.words(card.css_first("em")))
        nodes.replace(card, f"<p>{snippets.link(address, label)}<br>{about}</p>")
