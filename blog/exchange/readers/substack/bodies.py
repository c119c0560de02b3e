"""A Substack post's HTML, in which much is an empty element that a script draws from its data."""

import re
from html import escape, unescape
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from blog.exchange.readers import nodes, snippets
from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.report import Report
from blog.markup.render import render

_PAYWALL = re.compile(r"<div\s[^<>]*(?:paywall-jump|PaywallToDOM)")
_RESIZED = re.compile(r"https://(?:substackcdn|cdn\.substack)\.com/image/fetch/[^/]*/(https?%3A.+)")
_OWN_BUTTON = re.compile(r"/subscribe\b|/comments\b|[?&](?:action=share|gift=true)|^%%")
_CARDS = ("embedded-post-wrap", "digest-post-embed", "embedded-publication-wrap", "tweet")


def has_paywall(html: str) -> bool:
    return bool(_PAYWALL.search(html))


def tidy(html: str, report: Report, label: str) -> str:
    # Each step works from the inside out, as a node must not be used after its parent has gone.
    body = nodes.parse(html)
    for node in reversed(body.css("[class*=subscription-widget-wrap], .button-wrapper")):
        link = node.css_first("a.button")
        if link is None or _OWN_BUTTON.search(nodes.attribute(link, "href")):
            report.once("skipped", "Substack's buttons to subscribe, share and comment", label)
            node.decompose()
    _plain_media(body)
    for node in reversed(body.css("[data-attrs]")):
        is_empty = not nodes.words(node) and not node.css_first("img, iframe, audio, video")
        if is_empty or _class(node) in _CARDS:
            if not (drawn := _drawn(node)):
                report.skipped("Parts that only Substack can draw", f"{_class(node)} in {label}")
            nodes.replace(node, drawn)
        else:
            del node.attrs["data-attrs"]
    notes = _take_footnotes(body)
    return nodes.inner(body) + notes


def _plain_media(body: LexborNode) -> None:
    for node in reversed(body.css(".image-link-expand, picture source, style")):
        node.decompose()
    for node in body.css("img"):
        source = _original(nodes.attribute(node, "src"))
        nodes.replace(node, snippets.image(source, nodes.attribute(node, "alt")))
    for node in body.css("a.image-link"):
        node.attrs["href"] = _original(nodes.attribute(node, "href"))
    for node in reversed(body.css(".file-embed-wrapper")):
        name = escape(nodes.words(node.css_first(".file-embed-details-h1")))
        address = nodes.attribute(node.css_first("a[href]"), "href")
        nodes.replace(node, f"<p>{snippets.link(address, name)}</p>")


def _class(node: LexborNode) -> str:
    return nodes.attribute(node, "class").partition(" ")[0]


def _original(address: str) -> str:
    """The picture as it was uploaded, in place of the copy that Substack resizes on request."""
    found = _RESIZED.fullmatch(address)
    original = unquote(found[1]) if found else address
    # Pictures from the first years are served only by way of the resizer.
    return address if "//bucketeer-" in original else original


def _drawn(node: LexborNode) -> str:
    data = Fields(json_in(nodes.attribute(node, "data-attrs"), dict))
    if latex := data.text("persistentExpression"):
        formula = render(f"```math\n{latex}\n```", "markdown").html.strip()
        return f"<p>{formula}</p>" if formula.startswith("<math") else formula
    if gallery := data.table("gallery"):
        images = (Fields(json_in(each, dict)) for each in json_in(gallery.get("images"), list))
        figures = "".join(snippets.figure(snippets.image(each.text("src"))) for each in images)
        return snippets.figure(figures, escape(gallery.text("caption")), "gallery")
    if _class(node) == "image3":
        return snippets.figure(snippets.image(data.text("src")), escape(data.text("title")))
    address = data.text("canonical_url", "url", "base_url")
    name = escape(unescape(data.text("title", "name")))
    link = snippets.link(address, name) if address else name
    if node.tag == "span" or not link:  # a mention of someone, within a sentence
        return link
    if quoted := escape(unescape(data.text("full_text"))):
        return f"<blockquote><p>{quoted}</p><p>{link}</p></blockquote>"
    return f"<p>{link}</p>"


def _take_footnotes(body: LexborNode) -> str:
    for mark in body.css("a.footnote-anchor"):
        nodes.replace(mark, f'<sup class="footnote-ref">{mark.html}</sup>')
    notes = []
    for note in reversed(body.css("div.footnote")):
        key = nodes.attribute(note, "id") or nodes.attribute(note.css_first("a[id]"), "id")
        content = nodes.inner(note.css_first(".footnote-content") or note)
        notes.append(f'<li id="{escape(key)}">{content}</li>')
        note.decompose()
    listed = "".join(reversed(notes))
    return listed and f'\n<section class="footnotes"><ol>{listed}</ol></section>'
