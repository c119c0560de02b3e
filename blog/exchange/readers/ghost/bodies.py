"""A Ghost post's finished HTML, without the parts that need Ghost's own scripts and styles."""

import re

from selectolax.lexbor import LexborNode

from blog.exchange.readers import nodes, snippets
from blog.exchange.report import Report

_CARD_MARK = re.compile(r"<!--kg-card-(?:begin|end): [\w-]+-->")
_SCRIPTED = re.compile(r"kg-(?:audio|video|signup)-card")


def tidy(html: str, report: Report, label: str) -> str:
    html = _CARD_MARK.sub("", html)
    if not _SCRIPTED.search(html):
        return html
    page = nodes.parse(html)
    for card in page.css(".kg-signup-card"):
        report.skipped("Forms for signing up to Ghost's newsletter", label)
        card.decompose()
    for card in page.css(".kg-audio-card, .kg-video-card"):
        _use_plain_player(card)
    return nodes.inner(page)


def _use_plain_player(card: LexborNode) -> None:
    """Replace Ghost's scripted player with the browser's own."""
    if media := card.css_first("audio[src], video[src]"):
        caption = card.css_first("figcaption, .kg-audio-title")
        player = snippets.player(media.tag or "", media.attributes["src"] or "")
        nodes.replace(card, snippets.figure(player, nodes.inner(caption)))
