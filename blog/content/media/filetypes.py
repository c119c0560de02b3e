"""The kinds of file that the media library takes, told apart by their first bytes."""

import re

from blog.errors import Invalid

# What is stored and served, by extension.
CONTENT_TYPES = {
    "jpg": "image/jpeg",
    "png": "image/png",
    "gif": "image/gif",
    "webp": "image/webp",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "mp4": "video/mp4",
    "mov": "video/quicktime",
    "webm": "video/webm",
    "ogv": "video/ogg",
}
# The last four are converted to one of the first four.
BITMAPS = ("jpg", "png", "gif", "webp", "avif", "tiff", "bmp", "ico")

# The first that matches wins.
SIGNATURES = {
    "jpg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG\r\n\x1a\n",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "tiff": rb"II\*\x00|MM\x00\*",
    "bmp": rb"BM....\x00\x00\x00\x00",
    "avif": rb"....ftyp(?:....){0,6}avi[fs]",
    "heic": rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    "m4a": rb"....ftypM4[AB] ",
    "mov": rb"....(?:ftypqt  |moov....mvhd)|\x00\x00\x00\x08wide",
    "mp4": rb"....ftyp(?!crx )",
    "ico": rb"\x00\x00\x01\x00",
    "webm": rb"\x1a\x45\xdf\xa3.{0,40}webm",
    "ogv": rb"OggS.{24}(?:\x80theora|fishead)",
    "ogg": rb"OggS\x00",
    "flac": rb"fLaC[\x00\x80]",
    "wav": rb"RIFF....WAVE",
    "mp3": rb"ID3[\x02-\x04]\x00|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "pdf": rb"%PDF-\d",
    "svg": rb"(?:\xef\xbb\xbf)?\s*(?:<[?!](?:--.*?--|[^>]*)>\s*)*+<svg\b",
}
SIGNATURE_BYTES = 2048  # an SVG may open with a licence


def recognise(data: bytes) -> str | None:
    """The usual extension for a file that starts with `data`, if its kind is known."""
    start = data[:SIGNATURE_BYTES]
    return next((ext for ext, mark in SIGNATURES.items() if re.match(mark, start, re.S)), None)


def identify(data: bytes, name: str) -> str:
    """The extension for an upload, whatever its name says, or a refusal of its kind."""
    found = recognise(data)
    if found == "heic":
        raise Invalid(
            f"{name} is a HEIC photo, which most browsers cannot show. Export it as JPEG, or on "
            "an iPhone choose Settings > Camera > Formats > Most Compatible.",
            "file",
        )
    if found is None:
        what = "is empty" if not data else "is not an image, a PDF or a recording, or is damaged"
        raise Invalid(
            f"{name} {what}. The library takes JPEG, PNG, GIF, WebP, AVIF, TIFF, BMP, ICO, SVG, "
            "PDF, MP3, M4A, Ogg, FLAC, WAV, MP4, MOV and WebM files.",
            "file",
        )
    return "m4a" if found == "mp4" and name.lower().endswith(".m4a") else found


def of_copies(extension: str) -> str:
    """The extension of an image's smaller copies. WebP unless JPEG: scaled PNGs often grow."""
    return "jpg" if extension == "jpg" else "webp"
