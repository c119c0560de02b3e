"""An HTML file: what its head says, and the article without the page around it."""

import re

from selectolax.lexbor import LexborHTMLParser

from blog.content.text import name_key
from blog.exchange.readers import nodes
from blog.markup.styles import mark_hidden

META_KEYS = {
    "article:published_time": "date",
    "article:modified_time": "modified",
    "og:image": "image",
    "keywords": "tags",
}
# Themes mark the post itself in one of these ways; the narrowest comes first.
CONTENT = (".e-content, .post-content, .entry-content", "article", "main")

_WHOLE_PAGE = re.compile(r"<(?:html|head|body)[\s>]", re.IGNORECASE)
_HEADING = re.compile(r"\s*<h1\b[^<>]*>(.*?)</h1>", re.DOTALL | re.IGNORECASE)


def split(html: str) -> tuple[dict[str, str], str]:
    """The page's details, under the names that front matter gives them, and its content."""
    if not _WHOLE_PAGE.search(html):
        if first := _HEADING.match(html):
            return {"title": nodes.words(nodes.parse(first[1]))}, html[first.end() :]
        return {}, html
    page = LexborHTMLParser(html)
    mark_hidden(page)  # its head does not come along
    values = {}
    if time := page.css_first("time[datetime]"):
        values["date"] = time.attributes["datetime"] or ""
    for meta in page.css("meta[content]"):
        key = (meta.attributes.get("name") or meta.attributes.get("property") or "").lower()
        values[META_KEYS.get(key, key)] = meta.attributes["content"] or ""
    if root := page.css_first("html[lang]"):
        values["lang"] = root.attributes["lang"] or ""
    title = nodes.words(page.css_first("head title"))
    content = next((found[0] for found in map(page.css, CONTENT) if len(found) == 1), page.body)
    heading = (content and content.css_first("h1")) or page.css_first("article h1, main h1")
    words = nodes.words(heading)
    # The <title> often adds the site's name to the heading.
    if heading and words and (name_key(words) in name_key(title) or not title):
        title = words
        heading.decompose()
    return values | {"title": title}, nodes.inner(content)
