"""Photos inside other files, which bring their own EXIF and XMP with them."""

import re
from contextlib import suppress
from io import BytesIO

from blog.content.media import filetypes
from blog.content.media.cleaning import exif

_ORIENTATION = 0x0112
_IMAGE_START = re.compile(
    b"|".join(
        filetypes.SIGNATURES[kind] for kind in (*exif.FORMATS, "bmp", "tiff", "avif", "heic")
    ),
    re.DOTALL,
)


def stripped(data: bytes) -> bytes | None:
    """The same picture without metadata. None if it is damaged, or of a kind that keeps it."""
    extension = filetypes.recognise(data)
    if extension == "bmp":
        return data
    if extension not in exif.FORMATS:
        return None
    try:
        bare = exif.strip(data, extension)
    except IndexError:
        return None
    return bare[:2] + _orientation(data) + bare[2:] if extension == "jpg" else bare


def blanked(tag: bytes) -> bytes | None:
    """A tag that ends in a picture, such as a cover, with that stripped and padded back."""
    start = _IMAGE_START.search(tag)
    picture = stripped(tag[start.start() :]) if start else None
    if not start or picture is None:
        return None
    return (tag[: start.start()] + picture).ljust(len(tag), b"\0")[: len(tag)]


def _orientation(jpeg: bytes) -> bytes:
    """An EXIF segment that says only which way up the photo goes, if it needs one."""
    from PIL import Image, JpegImagePlugin

    with suppress(OSError, SyntaxError, ValueError, TypeError):
        turn = JpegImagePlugin.JpegImageFile(BytesIO(jpeg)).getexif().get(_ORIENTATION)
        if turn in range(2, 9):
            kept = Image.Exif()
            kept[_ORIENTATION] = turn
            segment = kept.tobytes()
            return b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment
    return b""
