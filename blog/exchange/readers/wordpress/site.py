"""What a WordPress export says about the whole site, which any post in it may refer to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.readers.fields import plain
from blog.exchange.readers.wordpress import access
from blog.exchange.readers.wordpress.bodies import Attachment, Library
from blog.exchange.readers.wordpress.items import Item, fields_of
from blog.exchange.readers.xmlstream import Element, elements, name_of, texts
from blog.exchange.report import Report

_SURVEYED = ("attachment", "wp_block", "page", "guest-author", "memberpressrule")


@dataclass(frozen=True, slots=True)
class Term:
    """A category or a tag."""

    key: str = ""
    slug: str = ""
    name: str = ""
    parent: str = ""
    """The slug of the category that holds it."""
    restriction: str = ""


@dataclass(slots=True)
class Site:
    about: dict[str, str] = field(default_factory=dict)
    authors: dict[str, str] = field(default_factory=dict)
    """Names, by login or by the slug of a guest author."""
    categories: dict[str, Term] = field(default_factory=dict)
    tags: dict[str, Term] = field(default_factory=dict)
    pages: dict[str, Term] = field(default_factory=dict)
    """By id, as is each one's parent."""
    rules: set[tuple[str, str]] = field(default_factory=set)
    """MemberPress's rules, such as ("category", "bread") or ("all_posts", "")."""
    library: Library = field(default_factory=Library)

    @property
    def url(self) -> str:
        return (self.about.get("link") or self.about.get("base_blog_url", "")).rstrip("/") + "/"


def survey(path: Path) -> Site:
    site = Site()
    for element in elements(path, Report(), "item", "channel"):
        if name_of(element) == "channel":
            _add_channel(site, element)
        elif element.findtext("{*}post_type", "").strip().lower() in _SURVEYED:
            _add_item(site, Item(element, path))
    if not site.about:
        raise Invalid(f"{path.name}: This WordPress export has no <channel>. Export it again.")
    return site


def lineage(terms: dict[str, Term], key: str) -> Iterator[Term]:
    """A category or a page, and then each that holds it."""
    seen = set()
    while key in terms and key not in seen:
        seen.add(key)
        yield terms[key]
        key = terms[key].parent


def _add_channel(site: Site, channel: Element) -> None:
    site.about = texts(channel)
    for author in map(texts, channel.iterchildren("{*}author", "{*}wp_author")):
        site.authors[author.get("author_login", "")] = plain(author.get("author_display_name", ""))
    for element in channel.iterchildren("{*}category", "{*}tag"):
        values = texts(element)
        term = Term(
            key=values.get("term_id", ""),
            slug=values.get("category_nicename") or values.get("tag_slug", ""),
            name=plain(values.get("cat_name") or values.get("tag_name", "")),
            parent=values.get("category_parent", ""),
            restriction=access.in_fields(fields_of(element, "termmeta")),
        )
        if term.slug:
            (site.tags if name_of(element) == "tag" else site.categories)[term.slug] = term


def _add_item(site: Site, item: Item) -> None:
    key = item["post_id"]
    if item.kind == "attachment":
        site.library.attachments[key] = Attachment(
            item["attachment_url"] or item["guid"],
            item["post_parent"],
            item.first("_wp_attachment_image_alt"),
            item.excerpt,
        )
        if item["link"] and item["attachment_url"]:
            site.library.pages[item["link"].rstrip("/")] = item["attachment_url"]
    elif item.kind == "page":
        site.pages[key] = Term(
            key, parent=item["post_parent"], restriction=access.in_fields(item.fields)
        )
    elif item.kind == "guest-author":
        site.authors[item["post_name"]] = plain(item.first("cap-display_name") or item["title"])
    elif item["status"] != "publish":
        return
    elif item.kind == "memberpressrule":
        site.rules.add((item.first("_mepr_rules_type"), item.first("_mepr_rules_content")))
    elif not item["post_password"]:
        site.library.patterns[key] = item.body
