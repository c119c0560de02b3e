"""The tags that may stand before, inside or after an MP3, and in FLAC and WAV files too."""

import re
from collections.abc import Iterator

from blog.content.media.cleaning import photos, tags

# Joined files have tags in the middle. The first frame's name tells a tag from chance in the sound.
_TAG = re.compile(rb"ID3([\x02-\x04])\0(.)([\0-\x7f]{4})(?=[A-Z][A-Z0-9]{2}|\0\0\0)", re.DOTALL)
_NAME = re.compile(rb"[A-Z][A-Z0-9]{2,3}")
_TEXT = re.compile(rb"[TW].*|COMM?|[US][SY]?LT|CTOC|PCST|RVA2?|POPM?|GRP1")
_UNSYNCHRONISED, _EXTENDED, _FOOTER = 0x80, 0x40, 0x10
_UNREADABLE = {2: 0, 3: 0xE0, 4: 0x4C}  # by version: a frame is compressed, encrypted or grouped
_V4_UNSYNCHRONISED, _V4_LENGTH = 0x02, 0x01
_APE_FOOTER = re.compile(rb"APETAGEX(?:\xd0\x07|\xe8\x03)\0\0(....).{7}[\x00\x40\x80\xc0]", re.S)


def blank(file: bytearray) -> None:
    at = 0
    while found := _TAG.search(file, at):
        at = _blank_v2(file, found)
    ends = [len(file)]
    for footer in list(_APE_FOOTER.finditer(file)):
        end = footer.start() + 32
        start = max(0, end - int.from_bytes(footer[1], "little"))
        start -= 32 if file.endswith(b"APETAGEX", 0, max(0, start - 24)) else 0
        file[start:end] = bytes(len(file[start:end]))
        ends.append(start)
    for end in ends:  # a version 1 tag is the last 128 bytes, with a comment near their end
        comment = slice(end - 31, end - 3)
        if file.startswith(b"TAG", end - 128) and tags.tells_place(bytes(file[comment])):
            file[comment] = bytes(len(file[comment]))


def _blank_v2(file: bytearray, header: re.Match[bytes]) -> int:
    """Write a tag again with the frames that are kept, and padding. Returns where it ends."""
    start, version, flags, size = header.end(), header[1][0], header[2][0], _seven_bit(header[3])
    body = bytes(file[start : start + size])
    if len(body) < size:
        raise ValueError("a tag runs past the end")
    if flags & _UNSYNCHRONISED and version < 4:
        body = body.replace(b"\xff\0", b"\xff")
    if flags & _EXTENDED:
        body = body[_seven_bit(body[:4]) + (4 if version == 3 else 0) :]
    file[header.start(2)] = flags & _FOOTER
    file[start : start + size] = _kept(body, version).ljust(size, b"\0")
    return start + size


def _kept(body: bytes, version: int) -> bytes:
    kept = bytearray()
    for name, value in _frames(body, version):
        if (cleaned := _cleaned(name, value, version)) is not None:
            size = len(cleaned)
            if version == 4:
                size = sum((size >> 7 * place & 0x7F) << 8 * place for place in range(4))
            kept += name + size.to_bytes(len(name)) + (b"" if version == 2 else b"\0\0") + cleaned
    return bytes(kept)


def _cleaned(name: bytes, value: bytes, version: int) -> bytes | None:
    if name in (b"APIC", b"PIC"):
        return photos.blanked(value)
    if name == b"CHAP":  # its id and four times come before its own frames
        frames = value.find(b"\0") + 17
        return value[:frames] + _kept(value[frames:], version)
    if name in (b"TXXX", b"TXX"):
        encoding = {b"\1": "utf-16", b"\2": "utf-16-be"}.get(value[:1], "latin-1")
        label = value[1:].decode(encoding, "replace").partition("\0")[0]
        return value if tags.is_kept(label.encode(), value) else None
    return value if _TEXT.fullmatch(name) and not tags.tells_place(value) else None


def _frames(body: bytes, version: int) -> Iterator[tuple[bytes, bytes]]:
    at, (width, header) = 0, (3, 6) if version == 2 else (4, 10)
    while _NAME.fullmatch(name := body[at : at + width]) and at + header <= len(body):
        written, flags = body[at + width : at + 2 * width], body[at + header - 1]
        # Some programs write version 4 with the sizes of version 3.
        size = (
            _seven_bit(written) if version == 4 and written.isascii() else int.from_bytes(written)
        )
        value = body[at + header : at + header + size]
        at += header + size
        if version == 4 and flags & _V4_UNSYNCHRONISED:
            value = value.replace(b"\xff\0", b"\xff")
        if not flags & _UNREADABLE[version]:
            yield name, value[4:] if version == 4 and flags & _V4_LENGTH else value


def _seven_bit(size: bytes) -> int:
    return sum(byte << 7 * place for place, byte in enumerate(reversed(size)))
