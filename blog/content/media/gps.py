"""Blanking where a recording or a document was made.

Bytes are overwritten in place, never removed, because these formats refer to their own parts by
offset. Blanking a file twice changes nothing.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from blog.errors import Invalid

# A photo inside a PDF, or used as cover art, keeps its own EXIF and XMP segments.
_PHOTO_SEGMENT = re.compile(rb"\xff\xe1(..)(?:Exif\0\0|http://ns\.adobe\.com/x)", re.DOTALL)
_ISO_6709 = re.compile(rb"[+-]\d\d\.\d{2,16}[+-]\d{3}\.\d{2,16}(?:[+-]\d{1,5}\.\d{1,8})?")
_XMP_POSITION = re.compile(rb"""GPS(?:Latitude|Longitude)(?:>|=["'])[\d,.]+""")
_TAG_BYTES = 1 << 20  # tags are at one end of a recording or the other

_PLAYED = {b"ftyp", b"styp", b"moov", b"mdat", b"moof", b"mfra", b"sidx"}
_DESCRIPTIVE = {b"udta", b"meta", b"uuid", b"free", b"skip"}
_SENSOR_TRACKS = (b"meta", b"camm")  # action cameras and phones log their position in these


class _Box(NamedTuple):
    """A part of an MP4 or QuickTime file: its header starts at `start`, its content at `body`."""

    kind: bytes
    start: int
    body: int
    end: int


def blank(data: bytes, extension: str, name: str) -> bytes:
    """A PDF, audio or video file with the same content and no location."""
    file = bytearray(data)
    if extension in ("mp4", "m4a", "mov"):
        try:
            _blank_boxes(file)
        except (struct.error, ValueError) as error:
            raise Invalid(f"{name} is damaged or cut short. Export it again.", "file") from error
        return bytes(file)
    for segment in _PHOTO_SEGMENT.finditer(data):
        _zero(file, segment.end(1), segment.start(1) + int.from_bytes(segment[1]))
    tags = [*_XMP_POSITION.finditer(data)]
    if extension != "pdf":
        tags += _ISO_6709.finditer(data, 0, _TAG_BYTES)
        tags += _ISO_6709.finditer(data, max(0, len(data) - _TAG_BYTES))
    for tag in tags:
        file[tag.start() : tag.end()] = re.sub(rb"\d", b"0", file[tag.start() : tag.end()])
    if extension in ("ogg", "ogv") and file != data:  # a changed page would fail its checksum
        raise Invalid(f"{name} says where it was made. Export it without its tags.", "file")
    return bytes(file)


def _blank_boxes(file: bytearray) -> None:
    top = list(_boxes(file, 0, len(file)))
    [movie] = (box for box in top if box.kind == b"moov")
    tracks = list(_inside(file, movie, b"trak"))
    # A chunk of samples runs to the next chunk of any track, or to the end of its box.
    edges = sorted(
        {*(at for track in tracks for at in _chunks(file, track)), *(b.end for b in top)}
    )
    for track in tracks:
        handlers = _inside(file, track, b"mdia", b"hdlr")
        if any(file.startswith(_SENSOR_TRACKS, handler.body + 8) for handler in handlers):
            for start in set(_chunks(file, track)):
                if start < len(file):
                    _zero(file, start, edges[bisect_right(edges, start)])
            _free(file, track)
    for parent in (movie, *_inside(file, movie, b"trak")):
        for box in _boxes(file, parent.body, parent.end):
            if box.kind in _DESCRIPTIVE:
                _free(file, box)
    for box in top:
        if box.kind not in _PLAYED:
            _free(file, box)


def _boxes(file: bytearray, start: int, end: int) -> Iterator[_Box]:
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", file, start)
        body = start + 8
        if size == 1:  # a 64-bit size follows
            (size,), body = struct.unpack_from(">Q", file, body), body + 8
        stop = start + size if size else end
        if not body <= stop <= end:
            raise ValueError("a box does not fit in its parent")
        yield _Box(kind, start, body, stop)
        start = stop


def _inside(file: bytearray, parent: _Box, kind: bytes, *deeper: bytes) -> Iterator[_Box]:
    for box in _boxes(file, parent.body, parent.end):
        if box.kind == kind:
            yield from _inside(file, box, *deeper) if deeper else [box]


def _chunks(file: bytearray, track: _Box) -> Iterator[int]:
    """The offsets at which the track's samples are stored."""
    for kind, code in ((b"stco", "I"), (b"co64", "Q")):
        for table in _inside(file, track, b"mdia", b"minf", b"stbl", kind):
            (count,) = struct.unpack_from(">I", file, table.body + 4)
            yield from struct.unpack_from(f">{count}{code}", file, table.body + 8)


def _free(file: bytearray, box: _Box) -> None:
    """Turn a box into padding, which every player skips."""
    file[box.start + 4 : box.start + 8] = b"free"
    _zero(file, box.body, box.end)


def _zero(file: bytearray, start: int, end: int) -> None:
    file[start:end] = bytes(len(file[start:end]))
