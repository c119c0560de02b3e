"""Videos, maps and players from other sites.

No frame passes the sanitiser. Each becomes a marked link beforehand, and afterwards a frame is
written afresh for the links whose host is allowed. The rest stay links, so nothing is lost.
"""

import re
from html import escape, unescape
from urllib.parse import SplitResult, parse_qs, urlencode, urlsplit

from blog.markup.links import EMBED_LABELS
from blog.markup.tags import attributes, start_tag

_IFRAME = re.compile(r"<iframe\b([^<>]*)>(?:[^<]*</iframe\s*>)?", re.IGNORECASE)
_RAW_ATTRIBUTE = re.compile(
    r"""\s(src|title|height|style)\s*=\s*("[^"]*"|'[^']*'|\S+)""", re.IGNORECASE
)
_BARE_LINK = re.compile(r'<p><a href="([^"<>]*)">\1</a></p>')
_MARKED_LINK = re.compile(r'(<a class="embed"[^>]*>)[^<]*</a>')

_YOUTUBE_HOSTS = ("youtube.com", "m.youtube.com", "youtube-nocookie.com", "youtu.be")
_YOUTUBE_PATH = re.compile(r"/(?:embed/|shorts/|live/|v/)?([\w-]{11})/?", re.ASCII)
_VIMEO_PATH = re.compile(r"/(?:video/)?(\d+)(?:/([0-9a-f]+))?/?", re.ASCII)
_TIME = re.compile(r"(?:(\d{1,3})h)?(?:(\d{1,4})m)?(?:(\d{1,6})s?)?", re.ASCII)

_FRAME = {
    "loading": "lazy",
    "allow": "fullscreen; picture-in-picture; encrypted-media",
    "referrerpolicy": "strict-origin-when-cross-origin",  # YouTube refuses to play without one
    "sandbox": "allow-scripts allow-same-origin allow-popups allow-presentation",
}


def mark_bare_videos(html: str) -> str:
    """Mark each YouTube or Vimeo address that has a paragraph to itself."""

    def mark(found: re.Match[str]) -> str:
        url = _split(unescape(found[1]))
        return found[0].replace("<a ", '<a class="embed" ') if _video_player(url) else found[0]

    return _BARE_LINK.sub(mark, html)


def mark_frames(html: str, hidden: list[str]) -> str:
    """Turn each frame into a marked link, and name in `hidden` those that will stay links."""

    def mark(found: re.Match[str]) -> str:
        given = {k.lower(): unescape(v.strip("\"'")) for k, v in _RAW_ATTRIBUTE.findall(found[1])}
        source = given.pop("src", "").strip()
        if not source:
            return found[0]
        if not _player(source):
            hidden.append(f"iframe from {_split(source).hostname or 'this site'}")
        label = escape(given.get("title") or source)
        return start_tag("a", {"class": "embed", "href": source, **given}) + label + "</a>"

    return _IFRAME.sub(mark, html)


def write_frames(html: str) -> str:
    """In sanitised HTML, replace the marked links to allowed hosts by frames."""
    return _MARKED_LINK.sub(_frame, html)


def _frame(found: re.Match[str]) -> str:
    link = attributes(found[1])
    player = _player(link.get("href", ""))
    if not player:
        return found[0].replace(' class="embed"', "", 1)
    label = EMBED_LABELS[urlsplit(player).netloc]
    frame = {"class": "embed", "src": player, "title": link.get("title", "").strip() or label}
    if link.get("height", "").isdecimal() and not label.endswith(("video", "talk")):
        frame["height"] = link["height"]
    return start_tag("iframe", frame | _FRAME) + "</iframe>"


def _split(address: str) -> SplitResult:
    try:
        return urlsplit(address)
    except ValueError:
        return urlsplit("")


def _player(address: str) -> str | None:
    """The address to load in a frame, or None if its host is not allowed."""
    url = _split(address)
    if video := _video_player(url):
        return video
    if url.netloc in ("www.youtube.com", "youtube.com") and url.path.startswith("/embed"):
        url = url._replace(netloc="www.youtube-nocookie.com")  # a playlist
    return url._replace(scheme="https").geturl() if url.netloc in EMBED_LABELS else None


def _video_player(url: SplitResult) -> str | None:
    """The player, with tracking turned off, for any form of a YouTube or Vimeo video's address."""
    host = url.netloc.lower().removeprefix("www.")
    query = {name: values[0] for name, values in parse_qs(url.query).items()}
    if host in _YOUTUBE_HOSTS:
        path = "/" + query.get("v", "") if url.path == "/watch" else url.path
        if (video := _YOUTUBE_PATH.fullmatch(path)) and (
            host == "youtu.be" or url.path != f"/{video[1]}"  # on youtube.com, that is a channel
        ):
            start = _seconds(query.get("t") or query.get("start", ""))
            options = {"start": start, "end": query.get("end"), "list": query.get("list")}
            return _with_query(f"https://www.youtube-nocookie.com/embed/{video[1]}", options)
    if host in ("vimeo.com", "player.vimeo.com") and (video := _VIMEO_PATH.fullmatch(url.path)):
        options = {"dnt": "1", "h": video[2] or query.get("h")}
        return _with_query(f"https://player.vimeo.com/video/{video[1]}", options)
    return None


def _with_query(address: str, options: dict[str, str | None]) -> str:
    query = urlencode({name: value for name, value in options.items() if value})
    return f"{address}?{query}" if query else address


def _seconds(time: str) -> str | None:
    """YouTube's "1h2m3s" or "90" as a number of seconds."""
    if not time or not (parts := _TIME.fullmatch(time)):
        return None
    hours, minutes, seconds = (int(part or 0) for part in parts.groups())
    return str(3600 * hours + 60 * minutes + seconds)
