"""Inline styles, which the sanitiser drops. What they mean is kept first, as plain HTML."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from blog.markup.tags import names

_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))")
_ALIGNMENT = re.compile(r"text-align\s*:\s*(center|right)")
_NOT_BOLD = re.compile(r"font-weight\s*:\s*(?:normal|400)")  # Google Docs puts all in such a <b>
_EMPHASES = {
    "s": re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through"),
    "b": re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)"),
    "i": re.compile(r"font-style\s*:\s*(?:italic|oblique)"),
    "sup": re.compile(r"vertical-align\s*:\s*super"),
    "sub": re.compile(r"vertical-align\s*:\s*sub"),
}
_HOLDS_TEXT = names("a dd div dt figcaption font li p span td")
# Most posts have none of these, and need not be parsed.
_CLUES = names("display visibility text-align line-through font- vertical-align")
_RULE = re.compile(r"([^{}]*+)([{}])")
_PLAIN_SELECTOR = re.compile(r"[a-z]*(?:[.#][a-zA-Z_][\w-]*)+", re.ASCII)
# Stand-ins for a new tag's brackets, which the parser would escape.
_LESS, _GREATER = "\ufdd0", "\ufdd1"


def without_styles(html: str, hidden: list[str]) -> str:
    """Remove what a browser would not have shown, and turn emphasis into elements."""
    lowered = html.lower()
    if "hidden" not in lowered and not ("style" in lowered and any(c in lowered for c in _CLUES)):
        return html
    tree = LexborHTMLParser("<!doctype html><body>" + html)
    styled_nodes = tree.css("[style]")
    for node in styled_nodes:
        _translate(node, (node.attrs["style"] or "").lower())
    mark_hidden(tree)
    unseen = tree.css('[hidden]:not([hidden="until-found"])')
    if not (styled_nodes or unseen):
        return html
    if any(node.text(strip=True) for node in unseen):
        hidden.append("hidden text")
    for node in unseen:
        node.decompose(recursive=False)
    styled = (tree.body and tree.body.inner_html) or ""
    return styled.replace(_LESS, "<").replace(_GREATER, ">")


def mark_hidden(page: LexborHTMLParser) -> None:
    """Give the `hidden` attribute to what the page's own <style> hides."""
    if selectors := _hidden_by_sheets(page):
        for node in page.css(", ".join(selectors)):
            node.attrs["hidden"] = ""


def _translate(node: LexborNode, style: str) -> None:
    if _HIDING.search(style):
        node.attrs["hidden"] = ""
    elif node.tag == "b" and _NOT_BOLD.search(style):
        node.unwrap()
        return
    if aligned := _ALIGNMENT.search(style):
        node.attrs["align"] = aligned[1]
    for tag, pattern in _EMPHASES.items():
        first, last = node.first_child, node.last_child
        if first and last and node.tag in _HOLDS_TEXT and pattern.search(style):
            first.insert_before(f"{_LESS}{tag}{_GREATER}")
            last.insert_after(f"{_LESS}/{tag}{_GREATER}")


def _hidden_by_sheets(tree: LexborHTMLParser) -> set[str]:
    """The classes and ids that are hidden on every screen."""
    found, depth, selectors = set(), 0, ""
    for sheet in tree.css("style:not([media])"):
        for text, brace in _RULE.findall(sheet.text() + "{"):
            depth += 1 if brace == "{" else -1
            if brace == "{":
                selectors = text
            elif depth == 0 and _HIDING.search(text.lower()):
                found |= set(
                    filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
                )
        depth = 0
    return found
