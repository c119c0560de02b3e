"""The boxes within boxes that MP4, QuickTime and JPEG 2000 files are made of."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_ZEROS = bytes(1 << 20)


class Box(NamedTuple):
    """Its header starts at `start`, and its content at `body`."""

    kind: bytes
    start: int
    body: int
    end: int


def between(file: bytearray, start: int, end: int) -> Iterator[Box]:
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", file, start)
        body = start + 8
        if size == 1:  # a 64-bit size follows
            (size,), body = struct.unpack_from(">Q", file, body), body + 8
        stop = start + size if size else end
        if not body <= stop <= end:
            raise ValueError("a box does not fit in its parent")
        yield Box(kind, start, body, stop)
        start = stop


def inside(file: bytearray, parent: Box, kind: bytes, *deeper: bytes) -> list[Box]:
    found = [box for box in between(file, parent.body, parent.end) if box.kind == kind]
    return [inner for box in found for inner in inside(file, box, *deeper)] if deeper else found


def number(file: bytearray, at: int) -> int:
    return struct.unpack_from(">I", file, at)[0]


def free(file: bytearray, box: Box) -> None:
    """Turn a box into padding, which every player skips."""
    file[box.start + 4 : box.start + 8] = b"free"
    zero(file, box.body, box.end)


def zero(file: bytearray, start: int, end: int) -> None:
    for at in range(start, end, len(_ZEROS)):
        size = min(len(_ZEROS), end - at)
        file[at : at + size] = _ZEROS[:size]
