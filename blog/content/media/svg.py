"""Checking that an SVG file is only a drawing.

The headers it is served with already stop scripts. This check also covers a media folder that
another web server publishes without them.
"""

import re

from lxml import etree

from blog.errors import Invalid

_ACTIVE_ELEMENTS = {"script", "iframe", "frame", "embed", "object", "form", "meta", "base", "link"}
_ACTIVE_ADDRESS = re.compile(
    r"javascript:|data:(?!image/(?:png|gif)|font/|application/(?:x-)?font)"
)


def check(data: bytes, name: str) -> None:
    """Refuse an SVG that is malformed, could run code, or hides a photo and so its location."""
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise Invalid(f"{name} is not a valid SVG file (line {error.lineno}).", "file") from error
    indirect = re.search(rb"<\?xml-stylesheet|<!ENTITY|<!ATTLIST", data)
    if indirect or any(map(_is_active, root.iter("*"))):
        raise Invalid(
            f"{name} holds a script or an embedded file. Export it as plain SVG or as PNG.", "file"
        )


def _is_active(element: etree._Element) -> bool:
    return etree.QName(element).localname.lower() in _ACTIVE_ELEMENTS or any(
        str(key).lower().startswith("on")
        or _ACTIVE_ADDRESS.search("".join(str(value).lower().split()))
        for key, value in element.attrib.items()
    )
