"""Editing an export's HTML, for the readers whose bodies need more than a pattern."""

from selectolax.lexbor import LexborHTMLParser, LexborNode


def parse(html: str) -> LexborNode:
    return LexborHTMLParser(f"<body>{html}").css("body")[0]


def replace(node: LexborNode, html: str) -> None:
    for new in parse(html).iter(include_text=True):
        node.insert_before(new)
    node.decompose()


def attribute(node: LexborNode | None, name: str) -> str:
    return (node and node.attributes.get(name)) or ""


def words(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def inner(node: LexborNode | None) -> str:
    return ((node and node.inner_html) or "").strip()
