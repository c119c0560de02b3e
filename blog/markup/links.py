"""Addresses in stored HTML: where they are rooted, and which hosts may be shown in a frame."""

import re
from html import escape

# Each host, and the name a screen reader gives its frame when the author gave none.
EMBED_LABELS = {
    "www.youtube-nocookie.com": "YouTube video",
    "player.vimeo.com": "Vimeo video",
    "videopress.com": "VideoPress video",
    "www.dailymotion.com": "Dailymotion video",
    "geo.dailymotion.com": "Dailymotion video",  # where the first one redirects
    "player.bilibili.com": "Bilibili video",
    "embed.ted.com": "TED talk",
    "www.loom.com": "Loom video",
    "open.spotify.com": "Spotify player",
    "w.soundcloud.com": "SoundCloud player",
    "bandcamp.com": "Bandcamp player",
    "embed.podcasts.apple.com": "Apple Podcasts player",
    "codepen.io": "CodePen example",
    "speakerdeck.com": "Speaker Deck slides",
    "www.openstreetmap.org": "OpenStreetMap map",
}
EMBED_HOSTS: tuple[str, ...] = tuple(EMBED_LABELS)

_TAG_WITH_ADDRESS = re.compile(r"<(?:a|img|source|track|audio|video) [^>]*>")
_ROOTED = re.compile(r'( (?:href|src|poster)=")(?=/(?!/))| srcset="[^"]*"')
_ROOTED_CANDIDATE = re.compile(r'(?:="|,\s+|(?<=\d[wx]),)(?=/(?!/))')


def rebase(html: str, base: str) -> str:
    """Put a prefix ("/blog") or an origin before each root-relative address in rendered HTML."""
    base = escape(base.rstrip("/"))
    if not base or ('="/' not in html and " srcset=" not in html):
        return html

    def prefixed(found: re.Match[str]) -> str:
        return found[0] + base

    def attribute(found: re.Match[str]) -> str:
        return prefixed(found) if found[1] else _ROOTED_CANDIDATE.sub(prefixed, found[0])

    return _TAG_WITH_ADDRESS.sub(lambda tag: _ROOTED.sub(attribute, tag[0]), html)
