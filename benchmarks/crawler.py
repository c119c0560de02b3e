"""Following every link of a site, as a search engine would."""

import html
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import urldefrag, urljoin

from httpx2 import Client, Response
from selectolax.lexbor import LexborHTMLParser

_IN_XML_OR_JSON = re.compile(r'(?:href="|src="|<loc>|"(?:url|next)": ?"|Sitemap: )([^"<\s\\]+)')


def crawl(
    client: Client, *starts: str, wanted: Callable[[str], bool] = lambda address: True
) -> Iterator[Response]:
    """Each response within the client's site, once, starting from the given paths."""
    site = str(client.base_url.join("/"))
    waiting = deque(urljoin(site, start) for start in starts)
    seen = set(waiting)
    while waiting:
        address = waiting.popleft()
        yield (response := client.get(address))
        for link in _links(response):
            target = urldefrag(urljoin(address, link)).url
            if target.startswith(site) and target not in seen:
                seen.add(target)
                if wanted(target):
                    waiting.append(target)


def _links(response: Response) -> list[str]:
    if "location" in response.headers:
        return [response.headers["location"]]
    kind = response.headers.get("content-type", "")
    if kind.startswith("text/html"):
        nodes = LexborHTMLParser(response.text).css("[href], [src], [srcset], form[action]")
        return [link for node in nodes for link in _of_element(node.attributes)]
    if re.search("xml|json|plain", kind):
        found = _IN_XML_OR_JSON.findall(html.unescape(response.text))
        return list(map(html.unescape, found))
    return []


def _of_element(attributes: Mapping[str, str | None]) -> list[str]:
    if attributes.get("method") == "post":
        return []
    found = [attributes.get(name) for name in ("href", "src", "action")]
    found += [entry.split()[0] for entry in (attributes.get("srcset") or "").split(", ") if entry]
    return list(filter(None, found))
