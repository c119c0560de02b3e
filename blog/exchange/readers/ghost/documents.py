"""Ghost's two editor formats, for the posts whose export holds no finished HTML."""

from collections import defaultdict
from html import escape
from typing import Any

from blog.errors import Invalid
from blog.exchange.readers import snippets
from blog.exchange.readers.fields import json_in

# Lexical keeps a text's styles as bits of one number.
STYLES = {1: "strong", 2: "em", 4: "s", 8: "u", 16: "code", 32: "sub", 64: "sup"}
CONTAINERS = {"paragraph": "p", "listitem": "li", "quote": "blockquote", "aside": "blockquote"}
WORDED_CARDS = {
    "callout": "<blockquote>{calloutEmoji} {calloutText}</blockquote>",
    "toggle": "<details><summary>{heading}</summary>{content}</details>",
    "header": "<h2>{header}</h2><p>{subheader}</p>",
}


def html_of(lexical: object, mobiledoc: object) -> tuple[str, list[str]]:
    """The document as HTML, and the names of the cards that could not be drawn."""
    unknown: list[str] = []
    try:
        if root := json_in(lexical, dict).get("root"):
            return _node(root, unknown), unknown
        document = json_in(mobiledoc, dict)
        sections = (_section(each, document, unknown) for each in document.get("sections", []))
        return "\n".join(sections), unknown
    except (LookupError, TypeError, AttributeError, ValueError):
        raise Invalid("The post has no HTML, and its editor document is damaged.") from None


def _node(node: dict[str, Any], unknown: list[str]) -> str:
    kind = node.get("type", "").removeprefix("extended-")
    if kind == "text":
        text = escape(node["text"])
        for bit, tag in STYLES.items():
            text = f"<{tag}>{text}</{tag}>" if (node.get("format") or 0) & bit else text
        return text
    if "children" not in node:
        return _card(kind, node, unknown)
    inner = "".join(_node(child, unknown) for child in node["children"])
    if kind == "link":
        return snippets.link(node["url"], inner)
    tag = node.get("tag") or CONTAINERS.get(kind, "")
    return f"<{tag}>{inner}</{tag}>" if tag else inner


def _section(section: list[Any], document: dict[str, Any], unknown: list[str]) -> str:
    match section:
        case [1, tag, markers, *_]:
            return f"<{tag}>{_markers(markers, document)}</{tag}>"
        case [2, src]:
            return snippets.image(src)
        case [3, tag, items, *_]:
            inner = "".join(f"<li>{_markers(item, document)}</li>" for item in items)
            return f"<{tag}>{inner}</{tag}>"
    name, payload = document["cards"][section[1]]
    return _card(name.removeprefix("card-"), payload, unknown)


def _markers(markers: list[Any], document: dict[str, Any]) -> str:
    parts, open_tags = [], []
    for is_atom, opened, closed, value in markers:
        for tag, *attributes in (document["markups"][index] for index in opened):
            href = attributes[0][1] if tag == "a" and attributes else None
            parts.append(f'<a href="{escape(href)}">' if href else f"<{tag}>")
            open_tags.append(tag)
        parts.append("<br>" if is_atom else escape(value))
        parts += [f"</{open_tags.pop()}>" for _ in range(closed)]
    return "".join(parts)


def _card(name: str, card: dict[str, Any], unknown: list[str]) -> str:
    from blog.markup.render import render

    if name in ("linebreak", "hr", "horizontalrule"):
        return "<br>" if name == "linebreak" else "<hr>"
    if name == "markdown":
        return render(card.get("markdown") or "", "markdown").html
    if name in ("code", "codeblock"):
        return snippets.code_block(card.get("code") or "", card.get("language") or "")
    if name in ("image", "gallery"):
        pictures = card.get("images") or [card]
        images = "".join(
            snippets.image(one["src"], one.get("alt") or "") for one in pictures if one.get("src")
        )
        return snippets.figure(images, card.get("caption") or "", "gallery" * (name == "gallery"))
    if name in ("embed", "bookmark") and card.get("url"):
        return snippets.figure(snippets.embed(card["url"]), card.get("caption") or "")
    if name == "html" and _is_for_everyone(card.get("visibility") or {}):
        return str(card.get("html") or "")
    if name in ("audio", "video") and card.get("src"):
        caption = card.get("caption") or escape(card.get("title") or "")
        return snippets.figure(snippets.player(name, card["src"]), caption)
    if name in ("button", "file") and (url := card.get("buttonUrl") or card.get("src")):
        label = card.get("buttonText") or card.get("fileTitle") or ""
        return f"<p>{snippets.link(url, escape(label))}</p>"
    if name in WORDED_CARDS:
        return WORDED_CARDS[name].format_map(defaultdict(str, {k: v for k, v in card.items() if v}))
    unknown.append(name)
    return ""


def _is_for_everyone(visibility: dict[str, Any]) -> bool:
    return bool(visibility.get("web", {}).get("nonMember", visibility.get("showOnWeb", True)))
