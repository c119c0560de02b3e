"""WordPress's export (WXR 1.0 to 1.2), streamed twice: first for what posts refer to by id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote

from blog.errors import Invalid
from blog.exchange.readers.dates import date_or_none, parse_date
from blog.exchange.readers.fields import plain, status_in
from blog.exchange.readers.wordpress.bodies import Attachment, Converter, Library
from blog.exchange.readers.wordpress.paragraphs import add_paragraphs
from blog.exchange.readers.xmlstream import Element, elements, name_of, text_of, texts
from blog.exchange.record import Comment, Entry, Source, Status
from blog.exchange.report import Report, located
from blog.exchange.urls import join, split

FEEDS = ("feed", "feed/atom", "feed/rss2", "feed/rss", "?feed=rss2", "?feed=atom", "?feed=rss")
NOT_POSTS = {
    "attachment": "Attachments are not posts; the files that posts show are handled as media",
    "nav_menu_item": "Menu entries are not posts",
    "wp_block": "Patterns are not posts; their text is in the posts that use them",
    "revision": "Old revisions",
}

# The blocks and shortcodes with which membership plugins hide a part of a post.
_PAYWALL = re.compile(
    r"<!-- wp:(?:jetpack/paywall|premium-content/|pmpro/membership|memberpress/protected)"
    r"|\[/(?:restrict|private|protected|members?(?:hip|_\w+)?|is_paid|mepr-(?:active|show)"
    r"|s2If|wcm_restrict|swpm_protected|um_loggedin|logged[_-]?in|passster)\]",
    re.IGNORECASE,
)
# How Jetpack, Members, WooCommerce Memberships and Restrict Content mark a post as not for all.
_ACCESS_KEYS = ("_jetpack_newsletter_access", "_members_access_role", "_is_paid", "rcp_user_level")
_OPEN_ACCESS = ("", "0", "everybody", "all", "none")


@dataclass(slots=True)
class _Channel:
    url: str = ""
    authors: dict[str, str] = field(default_factory=dict)
    categories: list[dict[str, str]] = field(default_factory=list)
    library: Library = field(default_factory=Library)


class _Item:
    def __init__(self, element: Element, path: Path) -> None:
        self.element = element
        self.where = f"{path.name}, line {element.sourceline}"
        self._texts = texts(element)
        self.body = self.excerpt = ""
        for child in element.iterchildren("{*}encoded"):
            if "excerpt" in child.tag.lower():
                self.excerpt = text_of(child)
            else:
                self.body = text_of(child)
        pairs = map(texts, element.iterchildren("{*}postmeta"))
        self._meta = [(pair.get("meta_key"), pair.get("meta_value", "")) for pair in pairs]

    def __getitem__(self, name: str) -> str:
        return self._texts.get(name, "")

    def custom_fields(self) -> list[str]:
        """The post's custom fields, without WordPress's own, which begin with an underscore."""
        return [
            name
            for name, value in self._meta
            if value and name and name[0] != "_" and name != "footnotes"
        ]

    def meta(self, *keys: str) -> list[str]:
        return [value for name, value in self._meta if name in keys]


def read(path: Path, source: Source) -> Iterator[Entry]:
    channel = _survey(path, source)
    for element in elements(path, source.report, "item"):
        item = _Item(element, path)
        kind = item["post_type"].lower() or "post"
        title = plain(item["title"]) or item["post_name"] or item.where
        if kind not in ("post", "page"):
            reason = NOT_POSTS.get(kind, f"Entries of the type “{kind}” are not posts or pages")
            source.report.skipped(reason, "" if kind in NOT_POSTS else title)
        elif item["status"].lower() in ("trash", "auto-draft"):
            source.report.skipped("In the trash, or never saved", title)
        else:
            with located(item.where):
                yield _entry(item, channel, source)


def _survey(path: Path, source: Source) -> _Channel:
    channel = _Channel()
    about: dict[str, str] = {}
    for element in elements(path, Report(), "item", "channel"):
        if name_of(element) == "channel":
            about = texts(element)
            for author in map(texts, element.iterchildren("{*}author", "{*}wp_author")):
                name = plain(author.get("author_display_name", ""))
                channel.authors[author.get("author_login", "")] = name
            channel.categories = list(map(texts, element.iterchildren("{*}category")))
        elif (kind := element.findtext("{*}post_type", "").strip()) == "attachment":
            item = _Item(element, path)
            alt = "".join(item.meta("_wp_attachment_image_alt")[:1])
            channel.library.attachments[item["post_id"]] = Attachment(
                item["attachment_url"] or item["guid"], item["post_parent"], alt, item.excerpt
            )
            if item["link"] and item["attachment_url"]:
                channel.library.pages[item["link"].rstrip("/")] = item["attachment_url"]
        elif kind == "wp_block":
            item = _Item(element, path)
            if item["status"] == "publish" and not item["post_password"]:
                channel.library.patterns[item["post_id"]] = item.body
    if not about:
        raise Invalid(f"{path.name}: This WordPress export has no <channel>. Export it again.")
    _describe_site(channel, about, source)
    return channel


def _describe_site(channel: _Channel, about: dict[str, str], source: Source) -> None:
    channel.url = (about.get("link") or about.get("base_blog_url", "")).rstrip("/") + "/"
    source.url = source.url or channel.url
    source.other_urls |= {channel.url, about.get("base_blog_url", "")}
    source.redirects |= {channel.url + feed: "/feed.xml" for feed in FEEDS}
    for each in channel.categories:
        if parent := each.get("category_parent"):
            url = f"{channel.url}category/{parent}/{each.get('category_nicename')}"
            source.category_urls[url] = plain(each.get("cat_name", ""))
    source.suggest(
        title=plain(about.get("title", "")),
        description=plain(about.get("description", "")),
        language=about.get("language"),
    )


def _entry(item: _Item, channel: _Channel, source: Source) -> Entry:
    is_page = item["post_type"].lower() == "page"
    site = channel.url.partition("://")[2]
    entry = Entry(
        where=item.where,
        kind="page" if is_page else "post",
        title=plain(item["title"]),
        body="",
        format="html",
        source_id=f"wordpress:{site}{item['post_id']}" if item["post_id"] else None,
        slug=unquote(item["post_name"]) or None,
        date=_date(item["post_date_gmt"], item["post_date"] or item["pubDate"]),
        updated=date_or_none(item["post_modified_gmt"], UTC) or date_or_none(item["post_modified"]),
        byline=channel.authors.get(item["creator"]) or plain(item["creator"]),
        excerpt=plain(item.excerpt),
        feed_id=item["guid"] or None,
        old_urls=_old_urls(item, channel.url, is_page),
        comments_open=item["comment_status"].lower() != "closed",
    )
    footnotes = "".join(item.meta("footnotes")[:1])
    converter = Converter(channel.library, source.report, item["post_id"], entry.label, footnotes)
    entry.body = converter.convert(item.body)
    entry.status = _status(item, source.report, entry.label)
    entry.comments = list(_comments(item, source.report, entry.label))
    for key in item.meta("_thumbnail_id"):
        if attachment := channel.library.attachments.get(key):
            entry.cover = attachment.url
    _add_terms(entry, item, channel.url, source)
    if primary := item.meta("_yoast_wpseo_primary_category", "rank_math_primary_category"):
        names = [
            plain(each.get("cat_name", ""))
            for each in channel.categories
            if each.get("term_id") in primary
        ]
        entry.categories.sort(key=lambda name: name not in names)
    for key in item.custom_fields():
        source.report.once("skipped", "Custom fields", key, entry.label)
    return entry


def _date(utc: str, local: str) -> datetime | None:
    """Read the GMT date, else the local one. Raises the last error if neither can be read."""
    return date_or_none(utc, UTC) or parse_date(local or utc)


def _status(item: _Item, report: Report, label: str) -> Status:
    status = status_in(item["status"], report, label)
    if status not in ("published", "scheduled"):
        return status
    if item["post_password"]:
        report.changed("Protected by a password, so now private", label)
        return "private"
    access = map(str.lower, item.meta(*_ACCESS_KEYS))
    if _PAYWALL.search(item.body) or any(value not in _OPEN_ACCESS for value in access):
        report.changed("For members or paying readers, so now private", label)
        return "private"
    return status


def _old_urls(item: _Item, site: str, is_page: bool) -> list[str]:
    link = item["link"]
    urls = [link] if link else []
    if item["post_id"]:
        urls += [f"{site}?{key}={item['post_id']}" for key in ("p", "page_id")[: 1 + is_page]]
    if link and not split(link).query:
        urls += [join(link.rstrip("/"), slug) for slug in item.meta("_wp_old_slug") if slug]
    return urls


def _add_terms(entry: Entry, item: _Item, site: str, source: Source) -> None:
    for term in item.element.iterchildren("category"):
        name, slug = plain(term.text or ""), term.get("nicename")
        taxonomy = term.get("domain", "category").lower()
        if taxonomy == "category":
            entry.categories.append(name)
            if slug:
                source.category_urls[f"{site}category/{slug}"] = name
        elif taxonomy == "language" and slug:  # Polylang
            entry.lang = slug
        elif taxonomy not in ("post_format", "post_translations", "author"):
            entry.tags.append(name)
            if slug:
                source.tag_urls[f"{site}tag/{slug}"] = name


def _comments(item: _Item, report: Report, label: str) -> Iterator[Comment]:
    for number, element in enumerate(item.element.iterchildren("{*}comment")):
        values = texts(element)
        approval = values.get("comment_approved", "").lower()
        author = plain(values.get("comment_author", ""))
        if approval in ("spam", "trash", "post-trashed"):
            report.skipped("Comments marked as spam or in the trash", f"{author} on {label}")
        elif values.get("comment_type", "").lower() not in ("", "comment", "pingback", "trackback"):
            report.skipped("Editors' notes, likes and the like", f"{author} on {label}")
        else:
            yield Comment(
                key=values.get("comment_id") or f"#{number}",
                parent=values.get("comment_parent"),
                author=author,
                email=values.get("comment_author_email", ""),
                url=values.get("comment_author_url", ""),
                date=_date(values.get("comment_date_gmt", ""), values.get("comment_date", "")),
                body=add_paragraphs(values.get("comment_content", "")),
                status="approved" if approval == "1" else "held",
            )
