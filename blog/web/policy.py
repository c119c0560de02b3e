"""The security headers, and above all the content security policy."""

import base64
import hashlib
import re

from selectolax.lexbor import LexborHTMLParser

from blog.content.settings import Settings
from blog.markup.links import EMBED_HOSTS
from blog.web.caching.store import Headers

_POLICY = {
    "default-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "style-src": "'self'",
    # A post may show pictures and play media from elsewhere, and custom CSS may load a font.
    # On an HTTPS site, browsers ask for an http:// picture over HTTPS instead.
    "img-src": "'self' https: http: data:",
    "media-src": "'self' https: http:",
    "font-src": "'self' https: data:",
    "frame-src": " ".join(f"https://{host}" for host in sorted(EMBED_HOSTS)),
}
_ADMIN_POLICY = {
    "script-src": "'self'",
    "connect-src": "'self'",
    "style-src": "'self' 'unsafe-inline'",  # the editor's text area styles itself from script
}
# Any site may read the API. It goes by tokens alone, so a browser has no cookie to lend.
CORS = {"access-control-allow-origin": "*", "access-control-expose-headers": "ETag, Location"}
# Browsers and CDNs may keep an answer but ask again each time, so a withdrawn post is gone at
# once. A redirect needs it too: without it, a browser keeps a permanent one for ever.
_REVALIDATE = b"public, max-age=0, must-revalidate"
_HOST = re.compile(r"(?<![\w:])(https?:)?//((?:[a-z0-9-]+\.)+[a-z0-9]+(?::\d+)?)", re.I | re.A)


def reader_headers(site: Settings) -> Headers:
    allowed = _analytics_policy(site.analytics) if site.analytics else {}
    return [*_headers(site, allowed), (b"cache-control", _REVALIDATE)]


def admin_headers(site: Settings) -> Headers:
    return [*_headers(site, _ADMIN_POLICY), (b"cache-control", b"no-store")]


def _headers(site: Settings, allowed: dict[str, str]) -> Headers:
    policy = "; ".join(f"{name} {sources}" for name, sources in (_POLICY | allowed).items())
    headers = [
        (b"content-security-policy", policy.encode()),
        (b"x-content-type-options", b"nosniff"),
        (b"x-frame-options", b"DENY"),
        (b"referrer-policy", b"strict-origin-when-cross-origin"),
    ]
    if site.url.startswith("https:"):
        headers.append((b"strict-transport-security", b"max-age=31536000"))
    return headers


def _analytics_policy(snippet: str) -> dict[str, str]:
    """Let the owner's snippet run: its inline scripts by hash, and the hosts that it names."""
    scripts = LexborHTMLParser(snippet).css("script")
    hashes = [_hash(script.text()) for script in scripts if script.text().strip()]
    hosts = [f"{scheme or 'https:'}//{host}" for scheme, host in _HOST.findall(snippet)]
    return {
        "script-src": " ".join(dict.fromkeys(["'self'", *hashes, *hosts])),
        # Trackers often report to a host that the snippet does not name.
        "connect-src": " ".join(dict.fromkeys(["'self'", "https:", *hosts])),
    }


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
