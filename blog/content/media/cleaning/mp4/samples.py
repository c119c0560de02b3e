"""Where in the file each track's frames, sound or captions are."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from blog.content.media.cleaning.mp4.boxes import Box, inside, number

Span = tuple[int, int]

# The flags of a fragment's header, and of a run of its samples.
_HAS_BASE, _HAS_DESCRIPTION, _HAS_DURATION, _HAS_SIZE, _BASE_IS_START = 1, 2, 8, 0x10, 0x20000
_HAS_OFFSET, _HAS_FIRST_FLAGS, _EACH_DURATION, _EACH_SIZE, _EACH = 1, 4, 0x100, 0x200, 0xF00


def in_tables(file: bytearray, table: Box, is_sound: bool) -> Iterator[Span]:
    """The samples that a track's table lists. Sound of one sample size comes in whole chunks."""
    chunks = [at for box in inside(file, table, b"stco") for (at,) in _rows(file, box, "I")]
    chunks += [at for box in inside(file, table, b"co64") for (at,) in _rows(file, box, "Q")]
    [runs], [sizing] = inside(file, table, b"stsc"), inside(file, table, b"stsz")
    counts = {first: count for first, count, _ in _rows(file, runs, "III")}
    fixed, total = struct.unpack_from(">II", file, sizing.body + 4)
    listed = () if fixed else struct.unpack_from(f">{total}I", file, sizing.body + 12)
    sizes, count = iter(listed or (fixed for _ in range(total))), 0
    for chunk, at in enumerate(chunks, 1):
        count = counts.get(chunk, count)
        if fixed == 1 and is_sound:
            yield at, min(len(file), at + _quicktime_sound(file, table, count))
        elif fixed and is_sound:
            yield at, at + count * fixed
        else:
            for size in islice(sizes, count):
                yield at, (at := at + size)


def in_fragments(file: bytearray, movie: Box, fragments: Sequence[Box]) -> dict[int, list[Span]]:
    """The samples that follow the tables in a file that was written as a stream, by track id."""
    defaults = inside(file, movie, b"mvex", b"trex")
    usual = {number(file, box.body + 4): number(file, box.body + 16) for box in defaults}
    spans = defaultdict(list)
    for fragment in fragments:
        at = fragment.start
        for part in inside(file, fragment, b"traf"):
            [header] = inside(file, part, b"tfhd")
            flags, track = struct.unpack_from(">II", file, header.body)
            base, field = fragment.start if flags & _BASE_IS_START else at, header.body + 8
            if flags & _HAS_BASE:
                (base,), field = struct.unpack_from(">Q", file, field), field + 8
            field += 4 * (flags & (_HAS_DESCRIPTION | _HAS_DURATION)).bit_count()
            size, at = number(file, field) if flags & _HAS_SIZE else usual[track], base
            for run in inside(file, part, b"trun"):
                offset, sizes = _run(file, run, size)
                at = at if offset is None else base + offset
                for each in sizes:
                    spans[track].append((at, at := at + each))
    return spans


def _run(file: bytearray, run: Box, usual_size: int) -> tuple[int | None, Sequence[int]]:
    flags, count = struct.unpack_from(">II", file, run.body)
    offset = struct.unpack_from(">i", file, run.body + 8)[0] if flags & _HAS_OFFSET else None
    if not flags & _EACH_SIZE:
        return offset, [usual_size] * count
    rows = run.body + 8 + 4 * (flags & (_HAS_OFFSET | _HAS_FIRST_FLAGS)).bit_count()
    columns = (flags & _EACH).bit_count()
    values = struct.unpack_from(f">{count * columns}I", file, rows)
    return offset, values[bool(flags & _EACH_DURATION) :: columns]


def _quicktime_sound(file: bytearray, table: Box, count: int) -> int:
    """At least the bytes in `count` samples, where the table gives each the nominal size of 1."""
    [descriptions] = inside(file, table, b"stsd")
    codec, version, channels, bits = struct.unpack_from(">4s8xH6xHH", file, descriptions.body + 12)
    if version == 1:
        in_frame, frame_bytes = struct.unpack_from(">I4xI", file, descriptions.body + 44)
        return -(-count // max(1, in_frame)) * frame_bytes
    return count * channels * (1 if codec in (b"ulaw", b"alaw") else -(-bits // 8))


def _rows(file: bytearray, box: Box, columns: str) -> Iterator[tuple[int, ...]]:
    start, row = box.body + 8, struct.Struct(">" + columns)
    return row.iter_unpack(file[start : start + row.size * number(file, box.body + 4)])
