"""What cameras write inside the frames of a film."""

import re
from collections.abc import Iterable

from blog.content.media.cleaning import photos
from blog.content.media.cleaning.mp4.boxes import Box
from blog.content.media.cleaning.mp4.samples import Span

_PHOTO = (b"\xff\xd8\xff", b"\x89PNG")
_PRIVATE_MESSAGE = 5  # "user data unregistered", where camcorders and cars put their position
_ENCODER_SETTINGS = b"x264 - core"  # decoders work round its old faults by this
# Only the bytes 0 to 3 decide where escapes go, so a unit keeps its length if they stay.
_OVERWRITTEN = bytes([0, 1, 2, 3]).ljust(256, b"\xff")
_NEEDS_ESCAPE = re.compile(rb"\0\0(?=[\0-\3])")


def blank(file: bytearray, descriptions: Box, frames: Iterable[Span]) -> None:
    """Strip frames that are photos, and overwrite the private messages in H.264 and HEVC."""
    h264, hevc = (file.find(c, descriptions.body, descriptions.end) for c in (b"avcC", b"hvcC"))
    for start, end in frames:
        if h264 >= 0:
            _blank_units(file, start, end, file[h264 + 8] % 4 + 1, is_hevc=False)
        elif hevc >= 0:
            _blank_units(file, start, end, file[hevc + 25] % 4 + 1, is_hevc=True)
        elif file.startswith(_PHOTO, start):
            file[start:end] = photos.blanked(bytes(file[start:end])) or bytes(end - start)


def _blank_units(file: bytearray, at: int, end: int, size_bytes: int, is_hevc: bool) -> None:
    while (unit := at + size_bytes) < end:
        at = min(end, unit + int.from_bytes(file[at:unit]))
        holds_messages = file[unit] >> 1 in (39, 40) if is_hevc else file[unit] & 0x1F == 6
        if holds_messages:
            body = unit + 1 + is_hevc
            blanked = _without_private(file[body:at].replace(b"\0\0\3", b"\0\0"))
            size = len(file[body:at])
            file[body:at] = _NEEDS_ESCAPE.sub(b"\0\0\3", blanked).ljust(size, b"\0")[:size]


def _without_private(messages: bytearray) -> bytes:
    at = 0
    while at + 2 < len(messages):
        kind, at = _summed(messages, at)
        size, at = _summed(messages, at)
        content = slice(at, at := at + size)
        if kind == _PRIVATE_MESSAGE and _ENCODER_SETTINGS not in messages[content]:
            messages[content] = messages[content].translate(_OVERWRITTEN)
    return bytes(messages)


def _summed(messages: bytearray, start: int) -> tuple[int, int]:
    """A number that is written as a run of 255s and a rest, and where it ends."""
    end = start
    while messages.startswith(b"\xff", end):
        end += 1
    return sum(messages[start : end + 1]), end + 1
