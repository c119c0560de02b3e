"""Taking the metadata out of an image file without touching its pixels.

Each format is a row of labelled parts. Only the parts needed to draw the image are copied, so a
location is dropped whether it is in EXIF, XMP, a maker's own block or a video appended to a photo.
"""

import re
from collections.abc import Iterator

FORMATS = ("jpg", "png", "gif", "webp")

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_END = 0xD9
_JPEG_COMMENT = 0xFE
_JPEG_APPLICATION = range(0xE0, 0xF0)
_JPEG_COLOUR = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS iCCP sRGB gAMA cHRM cICP sBIT acTL fcTL fdAT".split()
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_METADATA_FLAGS = 0b1100
_GIF_FRAME, _GIF_EXTENSION = b",", b"!"
_GIF_KEPT = (_GIF_FRAME, b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bICCRGBG1012")


def strip(data: bytes, extension: str) -> bytes:
    """A JPEG, PNG, WebP or GIF without its metadata. Stripping it again changes nothing."""
    parts = {"jpg": _jpeg, "png": _png, "webp": _webp, "gif": _gif}[extension]
    return b"".join(parts(data))


def _jpeg(data: bytes) -> Iterator[bytes]:
    yield data[:2]
    marker = _JPEG_MARKER.search(data, 2)
    while marker and (kind := marker[0][1]) != _JPEG_END:
        start = marker.start()
        end = marker.end() + int.from_bytes(data[start + 2 : start + 4])
        marker = _JPEG_MARKER.search(data, end)
        if kind not in _JPEG_APPLICATION and kind != _JPEG_COMMENT:
            yield data[start : marker.start() if marker else None]  # a scan runs to the next marker
        elif data.startswith(_JPEG_COLOUR, start + 4):
            yield data[start:end]
    yield b"\xff\xd9"


def _png(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    start, kind = 8, b""
    while start < len(data) and kind != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if (kind := data[start + 4 : start + 8]) in _PNG_KEPT:
            yield data[start:end]
        start = end


def _webp(data: bytes) -> Iterator[bytes]:
    chunks = bytearray(b"WEBP")
    start, stop = 12, min(len(data), 8 + int.from_bytes(data[4:8], "little"))
    while start < stop:
        size = int.from_bytes(data[start + 4 : start + 8], "little")
        end = start + 8 + size + size % 2
        if data.startswith(_WEBP_KEPT, start):
            chunks += data[start:end]
        start = end
    if chunks.startswith(b"WEBPVP8X"):
        chunks[12] &= ~_WEBP_METADATA_FLAGS
    yield b"RIFF" + len(chunks).to_bytes(4, "little") + chunks


def _gif(data: bytes) -> Iterator[bytes]:
    start = 13 + _palette_bytes(data[10])
    yield data[:start]
    while data.startswith((_GIF_FRAME, _GIF_EXTENSION), start):
        is_frame = data.startswith(_GIF_FRAME, start)
        end = start + (11 + _palette_bytes(data[start + 9]) if is_frame else 2)
        while data[end]:
            end += data[end] + 1
        if data.startswith(_GIF_KEPT, start):
            yield data[start : end + 1]
        start = end + 1
    yield b";"


def _palette_bytes(flags: int) -> int:
    return 3 * (2 << (flags & 0b111)) if flags & 0x80 else 0
