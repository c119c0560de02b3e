"""Checking that an SVG file is only a drawing, and stripping the photos in it.

The headers it is served with already stop scripts. This check also covers a media folder that
another web server publishes without them.
"""

import base64
import re
from urllib.parse import unquote_to_bytes

from lxml import etree

from blog.content.media import filetypes
from blog.content.media.cleaning import photos
from blog.errors import Invalid

_ACTIVE_ELEMENTS = {"script", "iframe", "frame", "embed", "object", "form", "meta", "base", "link"}
# An editor's notes, where XMP goes, and Illustrator's own copy of the drawing and its photos.
_NOTES = ("{*}metadata", "{*}xmpmeta", "{*}pgf", "{*}aipgf")
_WHOLE_ADDRESS = re.compile(r"\s*data:([^,\s]*(?:;[^,]*)?),(.*)", re.IGNORECASE | re.DOTALL)
_ADDRESS_WITHIN = re.compile(
    r"""url\(\s*(?:"(\s*data:[^"]*)|'(\s*data:[^']*)|(data:[^)]*))|(data:image/[^,]*,[^\s;"']*)""",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r"javascript:|data:(?:text/html|\w+/(?:xhtml\+)?xml)")
_FONTS = (b"wOFF", b"wOF2", b"OTTO", b"true", b"ttcf", b"\0\1\0\0")


def clean(data: bytes, name: str) -> bytes:
    """Refuse an SVG that is malformed or could run code. One with nothing to strip is unchanged."""
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:  # type: ignore[attr-defined]
            raise MemoryError from None
        raise Invalid(f"{name} is not a valid SVG file (line {error.lineno}).", "file") from error
    indirect = re.search(rb"<\?xml-stylesheet|<!ENTITY|<!ATTLIST", data)
    if indirect or any(map(_is_active, root.iter("*"))):
        raise Invalid(
            f"{name} holds a script or XML entities. Export it as plain SVG or as PNG.", "file"
        )

    before = etree.tostring(root.getroottree(), encoding="utf-8")
    etree.strip_elements(root, *_NOTES, with_tail=False)
    root.attrib.pop("content", "")  # draw.io's own copy
    for comment in root.iter(etree.Comment):
        comment.text = "" if "data:image" in (comment.text or "") else comment.text
    for element in root.iter("*"):
        for key, value in element.attrib.items():
            is_whole = str(key).endswith("href")
            element.set(key, (_address if is_whole else _within)(str(value), name))
        if element.text and etree.QName(element).localname == "style":
            element.text = _within(element.text, name)
    after = etree.tostring(root.getroottree(), encoding="utf-8")
    return data if after == before else after


def _is_active(element: etree._Element) -> bool:
    return etree.QName(element).localname.lower() in _ACTIVE_ELEMENTS or any(
        str(key).lower().startswith("on") or _SCRIPT.search("".join(str(value).lower().split()))
        for key, value in element.attrib.items()
    )


def _within(text: str, name: str) -> str:
    """A style or a list, with each address in it cleaned."""

    def cleaned(found: re.Match[str]) -> str:
        address = found[found.lastindex or 0]
        return found[0].removesuffix(address) + _address(address, name)

    return _ADDRESS_WITHIN.sub(cleaned, text)


def _address(address: str, name: str) -> str:
    """The address, with the file that it holds cleaned, if it holds one."""
    if not (found := _WHOLE_ADDRESS.fullmatch(address)):
        return address
    refusal = Invalid(
        f"{name} holds an embedded file that cannot be checked for a location. "
        "Embed pictures as JPEG, PNG, GIF or WebP, or export it all as PNG.",
        "file",
    )
    data = unquote_to_bytes(found[2])
    try:
        data = base64.b64decode(data + b"==") if "base64" in found[1].lower() else data
    except ValueError:
        raise refusal from None
    if data.startswith(_FONTS):
        return address
    kind = filetypes.recognise(data)
    bare = clean(data, name) if kind == "svg" else photos.stripped(data)
    if bare is None:
        raise refusal
    header = f"data:{filetypes.CONTENT_TYPES.get(kind or '', 'image/bmp')};base64,"
    return header + base64.b64encode(bare).decode()
