"""Which cleaning each kind of file gets. A library is loaded only when a file needs it."""

import struct

from blog.content.media import filetypes
from blog.content.media.cleaner import Cleaned
from blog.content.media.cleaning import audio, id3, ogg, photos, tags, webm
from blog.content.media.cleaning.mp4 import movie
from blog.errors import Invalid

# These overwrite bytes and remove none, because a recording refers to its own parts by offset.
_RECORDINGS = {
    "mp4": movie.blank,
    "m4a": movie.blank,
    "mov": movie.blank,
    "webm": webm.blank,
    "ogg": ogg.blank,
    "ogv": ogg.blank,
    "mp3": id3.blank,
    "flac": audio.blank_flac,
    "wav": audio.blank_wav,
}


def clean(data: bytes, extension: str, name: str) -> Cleaned:
    """The file as it is to be stored. Cleaning that again changes nothing."""
    if extension in filetypes.BITMAPS:
        from blog.content.media.cleaning import images

        return images.prepare(data, extension, name)
    if extension == "svg":
        from blog.content.media.cleaning import svg

        return Cleaned(svg.clean(data, name), extension)
    if extension == "pdf":
        from blog.content.media.cleaning import pdf

        return Cleaned(pdf.clean(data, name, _attachment), extension)
    file = bytearray(data)
    try:
        _RECORDINGS[extension](file)
    except ogg.UnknownTrack:
        raise Invalid(
            f"{name} has a track that cannot be checked for a location. "
            "Export it with Opus, Vorbis, FLAC or Theora tracks alone.",
            "file",
        ) from None
    except (struct.error, ValueError, LookupError) as error:
        raise Invalid(f"{name} is damaged or cut short. Export it again.", "file") from error
    return Cleaned(file, extension)


def _attachment(data: bytes, name: str) -> bytes | None:
    """A file attached to a PDF, cleaned and of the same kind. None if that cannot be done."""
    extension = filetypes.recognise(data)
    if extension in (*_RECORDINGS, "pdf", "svg"):
        return bytes(clean(data, extension, name).data)
    if extension:
        return photos.stripped(data)
    is_text = b"\0" not in data  # such as the data of an invoice
    return data if is_text and not tags.tells_place(data) else None
