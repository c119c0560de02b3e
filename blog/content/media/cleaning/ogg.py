"""Ogg files. Each track is a row of packets, cut across pages that carry a checksum."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator

from blog.content.media.cleaning import audio

_FLAC = b"\x7fFLAC"
_CODECS = (b"\x01vorbis", b"OpusHead", b"\x80theora", b"fishead", _FLAC)
_COMMENTS = (b"\x03vorbis", b"OpusTags", b"\x81theora")
_FLAC_SOUND = b"\xff"
_FIRST_PAGE = 0x02
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

Piece = tuple[slice, slice]  # a part of a packet, and the page that it is on


class UnknownTrack(Exception):
    pass


def blank(file: bytearray) -> None:
    for codec, pieces in _packets(file):
        packet = b"".join(file[part] for part, _ in pieces)
        if mark := next(filter(packet.startswith, _COMMENTS), None):
            _rewrite(file, pieces, mark + audio.comments(packet[len(mark) :]))
        elif codec == _FLAC and packet and not packet.startswith((_FLAC, _FLAC_SOUND)):
            _rewrite(file, pieces, audio.flac_block(packet))


def _packets(file: bytearray) -> Iterator[tuple[bytes, list[Piece]]]:
    codecs: dict[int, bytes] = {}
    unfinished: dict[int, list[Piece]] = defaultdict(list)
    start = 0
    while file.startswith(b"OggS", start):
        flags, track, count = struct.unpack_from("<5xB8xI8xB", file, start)
        at = start + 27 + count
        sizes = file[start + 27 : at]
        page = slice(start, start := at + sum(sizes))
        if flags & _FIRST_PAGE:
            codecs[track] = next((mark for mark in _CODECS if file.startswith(mark, at)), b"")
        if not codecs[track]:
            raise UnknownTrack
        for size in sizes:
            unfinished[track].append((slice(at, at := at + size), page))
            if size < 255:
                yield codecs[track], unfinished.pop(track)
    if start > len(file) or file.find(b"OggS", start) >= 0:
        raise ValueError("a page is damaged")
    del file[start:]  # another format's tags


def _rewrite(file: bytearray, pieces: list[Piece], packet: bytes) -> None:
    at = 0
    for part, _ in pieces:
        file[part] = packet[at : (at := at + part.stop - part.start)]
    for start, stop in {(page.start, page.stop) for _, page in pieces}:
        file[start + 22 : start + 26] = bytes(4)
        file[start + 22 : start + 26] = _checksum(file[start:stop])


def _checksum(page: bytearray) -> bytes:
    """Ogg's CRC is zlib's with the bits in mirror order, and no inversion before or after."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4).translate(_MIRRORED)
