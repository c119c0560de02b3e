"""FLAC and WAV files, and the Vorbis comments that FLAC shares with Ogg."""

import base64
import struct
from collections.abc import Iterator

from blog.content.media.cleaning import id3, photos, tags

_FLAC_LAST = 0x80
_FLAC_PADDING, _FLAC_COMMENTS, _FLAC_PICTURE = 1, 4, 6
_FLAC_PLAYED = (0, 3, 5)  # the stream's format, its seek table and its cue sheet
_WAV_KEPT = (b"fmt ", b"data", b"fact", b"cue ", b"smpl", b"id3 ", b"ID3 ")
_WAV_TAGS = (b"INAM", b"IART", b"IPRD", b"IGNR", b"ICRD", b"ITRK", b"IPRT", b"ICMT", b"ICOP")


def blank_flac(file: bytearray) -> None:
    id3.blank(file)
    start, last = file.index(b"fLaC") + 4, False
    while not last:
        end = start + 4 + int.from_bytes(file[start + 1 : start + 4])
        last = bool(file[start] & _FLAC_LAST)
        file[start:end] = flac_block(bytes(file[start:end]))
        start = end


def flac_block(block: bytes) -> bytes:
    """A block of FLAC metadata, cleaned, or else made into padding of the same length."""
    kind, header, body = block[0] & ~_FLAC_LAST, block[:4], block[4:]
    if kind in _FLAC_PLAYED:
        return block
    if kind == _FLAC_COMMENTS:
        return header + comments(body)
    if kind == _FLAC_PICTURE and (picture := photos.blanked(body)):
        return header + picture
    return bytes([block[0] & _FLAC_LAST | _FLAC_PADDING]) + header[1:] + bytes(len(body))


def comments(block: bytes) -> bytes:
    """Vorbis comments without those not kept. Spaces after the encoder's name take up the slack."""
    vendor, at = _counted(block, 0)
    (count,), at = struct.unpack_from("<I", block, at), at + 4
    kept = []
    for _ in range(count):
        comment, at = _counted(block, at)
        name, _sign, value = comment.partition(b"=")
        if name.upper() in (b"METADATA_BLOCK_PICTURE", b"COVERART"):
            if picture := photos.blanked(base64.b64decode(value + b"==")):
                kept.append(name + b"=" + base64.b64encode(picture)[: len(value)])
        elif tags.is_kept(name, value):
            kept.append(comment)
    listed = struct.pack("<I", len(kept)) + b"".join(map(_with_count, kept))
    ending = block[at : at + 1].ljust(len(block) - at, b"\0")  # Vorbis ends with a set bit
    return _with_count(vendor.ljust(at - 4 - len(listed))) + listed + ending


def blank_wav(file: bytearray) -> None:
    """Field recorders put their position in chunks of their own, such as bext, iXML and guan."""
    id3.blank(file)
    for kind, start, end in _chunks(file, 12, len(file)):
        if kind == b"LIST" and file.startswith(b"INFO", start):
            for tag, value, stop in _chunks(file, start + 4, end):
                if tag not in _WAV_TAGS or tags.tells_place(bytes(file[value:stop])):
                    file[value:stop] = bytes(stop - value)
        elif kind not in _WAV_KEPT:
            file[start - 8 : start - 4] = b"JUNK"
            file[start:end] = bytes(end - start)


def _chunks(file: bytearray, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    while at + 8 <= end:
        kind, size = struct.unpack_from("<4sI", file, at)
        if kind == b"data" and not size:  # a recorder that was stopped before it knew
            size = end
        yield kind, at + 8, min(at + 8 + size, end)
        at += 8 + size
        at += size % 2 and file.startswith(b"\0", at)  # not every program pads an odd size


def _counted(block: bytes, at: int) -> tuple[bytes, int]:
    (size,) = struct.unpack_from("<I", block, at)
    return struct.unpack_from(f"{size}s", block, at + 4)[0], at + 4 + size


def _with_count(value: bytes) -> bytes:
    return struct.pack("<I", len(value)) + value
