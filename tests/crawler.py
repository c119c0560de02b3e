"""Following every link of a site, as a search engine would."""

import html
import re
from collections import deque
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser

_IN_XML_OR_JSON = re.compile(r'(?:href="|src="|<loc>|"(?:url|next)": ?"|Sitemap: )([^"<\s\\]+)')


def links(response):
    if response.is_redirect:
        return [response.headers["location"]]
    kind = response.headers.get("content-type", "")
    if kind.startswith("text/html"):
        nodes = LexborHTMLParser(response.text).css("[href], [src], [srcset], form[action]")
        return [link for node in nodes for link in _of_element(node.attributes)]
    if re.search("xml|json|plain", kind):
        return [
            html.unescape(link) for link in _IN_XML_OR_JSON.findall(html.unescape(response.text))
        ]
    return []


def crawl(client, *starts):
    """Each response within the client's site, once, starting from the given paths."""
    site = str(client.base_url.join("/"))
    waiting = deque(urljoin(site, start) for start in starts)
    seen = set(waiting)
    while waiting:
        address = waiting.popleft()
        yield (response := client.get(address))
        for link in links(response):
            target = urldefrag(urljoin(address, link)).url
            if target.startswith(site) and target not in seen:
                seen.add(target)
                waiting.append(target)


def _of_element(attributes):
    if attributes.get("method") == "post":
        return []
    found = [attributes.get(name) for name in ("href", "src", "action")]
    found += [entry.split()[0] for entry in (attributes.get("srcset") or "").split(", ") if entry]
    return filter(None, found)
