"""WebM files: elements within elements, each an id, a size and its content."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from blog.content.media.cleaning import photos, tags

_SEGMENT, _CLUSTER, _BLOCK_GROUP, _BLOCKS = 0x18538067, 0x1F43B675, 0xA0, (0xA1, 0xA3)
_TRACKS, _TRACK, _TRACK_NUMBER, _TRACK_TYPE = 0x1654AE6B, 0xAE, 0xD7, 0x83
_TAGS, _TAG, _SIMPLE_TAG, _TAG_NAME, _TAG_TEXT = 0x1254C367, 0x7373, 0x67C8, 0x45A3, 0x4487
_ATTACHMENTS, _ATTACHMENT, _ATTACHED_DATA = 0x1941A469, 0x61A7, 0x465C
_VOID = 0xEC
# These are read through, not stepped over: a browser's recorder writes some without a size.
_ENTERED = {_SEGMENT, _CLUSTER, _BLOCK_GROUP, _TRACKS, _TAGS, _TAG, _ATTACHMENTS}
_PICTURE_OR_SOUND = (b"\1", b"\2")


class _Element(NamedTuple):
    id: int
    start: int
    body: int
    end: int


def blank(file: bytearray) -> None:
    played, captions = set(), defaultdict(list)
    for element in _elements(file, 0, len(file)):
        if element.id in _BLOCKS:
            track, at = _number(file, element.body)
            if track not in played:
                captions[track].append(slice(at + 3, element.end))  # after its time and flags
        elif element.id == _TRACK:
            parts = _parts(file, element)
            if parts[_TRACK_TYPE] in _PICTURE_OR_SOUND:
                played.add(int.from_bytes(parts[_TRACK_NUMBER]))
        elif element.id == _SIMPLE_TAG:
            _blank_tag(file, element)
        elif element.id == _ATTACHMENT:
            _blank_attachment(file, element)
    for blocks in captions.values():
        _blank_unless_speech(file, blocks)


def _blank_unless_speech(file: bytearray, blocks: list[slice]) -> None:
    if not tags.is_speech(b" ".join(file[block] for block in blocks)):
        for block in blocks:
            file[block] = re.sub(rb"[^\n]", b" ", file[block])  # a caption keeps its lines


def _blank_tag(file: bytearray, tag: _Element) -> None:
    parts = _parts(file, tag)
    name, text = parts.get(_TAG_NAME, b""), parts.get(_TAG_TEXT)
    if text is None or _SIMPLE_TAG in parts or not tags.is_kept(name, text):
        _void(file, tag)


def _blank_attachment(file: bytearray, attachment: _Element) -> None:
    data = _parts(file, attachment).get(_ATTACHED_DATA, b"")
    if picture := photos.blanked(data):
        at = file.index(data, attachment.body)
        file[at : at + len(data)] = picture
    else:
        _void(file, attachment)


def _void(file: bytearray, element: _Element) -> None:
    """Turn an element into padding."""
    room = element.end - element.start - 1
    width = min(room, 8)
    size = (1 << 7 * width | room - width).to_bytes(width)
    file[element.start : element.end] = bytes([_VOID]) + size + bytes(room - width)


def _parts(file: bytearray, parent: _Element) -> dict[int, bytes]:
    return {e.id: bytes(file[e.body : e.end]) for e in _elements(file, parent.body, parent.end)}


def _elements(file: bytearray, start: int, end: int) -> Iterator[_Element]:
    while start < end:
        _, at = _number(file, start)
        size, body = _number(file, at)
        kind = int.from_bytes(file[start:at])
        if kind in _ENTERED:
            start = body
        else:  # a recording that was stopped short ends within its last block
            yield _Element(kind, start, body, start := min(body + size, end))


def _number(file: bytearray, at: int) -> tuple[int, int]:
    """A number whose leading zeros give its length, and where it ends."""
    width = 9 - file[at].bit_length()
    if width > 8:
        raise ValueError("a number is too long")
    return int.from_bytes(file[at : at + width]) & (1 << 7 * width) - 1, at + width
