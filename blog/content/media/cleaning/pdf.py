"""PDF files. A photo in one is often the camera's own file, under further layers of encoding."""

import struct
from collections.abc import Callable, Iterator
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream

from blog.content.media.cleaning import exif, tags
from blog.content.media.cleaning.mp4 import boxes
from blog.errors import Invalid

CleanAttachment = Callable[[bytes, str], bytes | None]

_JPEG, _JPEG_2000 = (Name.DCTDecode, Name.DCT), Name.JPXDecode
_JPEG_2000_DRAWN = (b"jP  ", b"ftyp", b"rreq", b"jp2h", b"jpch", b"jplh", b"jp2c")
_EXIF = b"Exif\0\0"  # wherever it is, saving the document anew leaves out what nothing refers to
_XMP_PLACE = (b"GPS", b"Location", b"photoshop:City")


def clean(data: bytes, name: str, clean_attachment: CleanAttachment) -> bytes:
    """The document without a location. One that needs no change keeps its bytes and signature."""
    if b"stream" not in data and _EXIF not in data:  # photos, attachments and XMP are streams
        return data
    with TemporaryFile() as saved:
        try:
            if not _rewrite(data, saved, name, clean_attachment):
                return data
        except pikepdf.PasswordError:
            raise Invalid(
                f"{name} needs a password, so it cannot be checked for a location. "
                "Save a copy without one.",
                "file",
            ) from None
        except (pikepdf.PikepdfError, ValueError, struct.error) as error:
            raise Invalid(f"{name} is damaged or cut short. Export it again.", "file") from error
        saved.seek(0)
        return saved.read()


def _rewrite(data: bytes, target: BinaryIO, name: str, clean_attachment: CleanAttachment) -> bool:
    """Write a cleaned copy, if one is needed. The photos are out of memory once this returns."""
    with pikepdf.open(BytesIO(data)) as pdf:
        changed = _take_out_inline_photos(pdf)
        changed |= _clean_objects(pdf, name, clean_attachment)
        if not (changed or _EXIF in data or _hides_earlier_versions(pdf)):
            return False
        pdf.save(
            target,
            encryption=pdf.is_encrypted,
            deterministic_id=not pdf.is_encrypted,
            fix_metadata_version=False,
        )
    return True


def _hides_earlier_versions(pdf: Pdf) -> bool:
    """An edit may be appended to a file, which then still holds a photo that was deleted."""
    is_signed = Name.SigFlags in pdf.Root.get(Name.AcroForm, Dictionary())
    return Name.Prev in pdf.trailer and not is_signed


def _take_out_inline_photos(pdf: Pdf) -> bool:
    """Make objects of the JPEGs that are written in among a page's drawing commands."""
    drawings = [each for each in pdf.objects if _is_stream(each, Name.Form)]
    for page in pdf.pages:
        drawings += _listed(page.obj.get(Name.Contents))
    if not any(isinstance(each, Stream) and b"/DCT" in each.read_bytes() for each in drawings):
        return False
    for page in pdf.pages:
        page.externalize_inline_images(min_size=0)
    return True


def _clean_objects(pdf: Pdf, name: str, clean_attachment: CleanAttachment) -> bool:
    changed = False
    for holder in (inner for each in pdf.objects for inner in _dictionaries(each)):
        if Name.PieceInfo in holder:  # an editor's own copy of the document and its photos
            del holder[Name.PieceInfo]
            changed = True
        if isinstance(holder, Stream):
            changed |= _clean_photo(pdf, holder)
        if isinstance(xmp := holder.get(Name.Metadata), Stream):
            changed |= _clean_xmp(xmp)
        for file in holder.get(Name.EF, Dictionary()).values():
            label = f"{holder.get(Name.F, 'A file')}, attached to {name},"
            if (cleaned := clean_attachment(attached := file.read_bytes(), label)) is None:
                raise Invalid(
                    f"{label} may hold a location that cannot be removed. "
                    "Save the PDF without the attachment.",
                    "file",
                )
            if cleaned != attached:
                file.write(cleaned)
                file.Params = Dictionary(Size=len(cleaned))
                changed = True
    return changed


def _clean_photo(pdf: Pdf, stream: Object) -> bool:
    *layers, codec = _listed(stream.get(Name.Filter)) or [None]
    if codec not in (*_JPEG, _JPEG_2000):
        return False
    settings = _listed(stream.get(Name.DecodeParms))
    photo = stream.read_raw_bytes()
    if layers:
        wrapped = Stream(pdf, photo, Filter=layers)
        if settings:
            wrapped.DecodeParms = settings[: len(layers)]
        photo = wrapped.read_bytes(pikepdf.StreamDecodeLevel.specialized)
        wrapped.write(b"")
    bare = _bare_jpeg_2000(photo) if codec == _JPEG_2000 else _bare_jpeg(photo)
    if bare == photo:
        return False
    stream.write(bare, filter=codec, decode_parms=next(iter(settings[len(layers) :]), None))
    return True


def _bare_jpeg(photo: bytes) -> bytes:
    start = photo.find(b"\xff\xd8")
    return photo if start < 0 else exif.strip(photo[start:], "jpg")


def _bare_jpeg_2000(photo: bytes) -> bytes:
    if not photo.startswith(b"jP  ", 4):  # the pixels alone
        return photo
    parts = boxes.between(bytearray(photo), 0, len(photo))
    return b"".join(photo[box.start : box.end] for box in parts if box.kind in _JPEG_2000_DRAWN)


def _clean_xmp(stream: Object) -> bool:
    xmp = stream.read_bytes()
    if not any(word in xmp for word in _XMP_PLACE) and not tags.tells_place(xmp):
        return False
    stream.write(b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>')
    return True


def _dictionaries(found: object) -> Iterator[Object]:
    """An object if it has keys, and those written within it."""
    if isinstance(found, Dictionary | Stream):
        yield found
        found = Array([value for _, value in found.items()])
    if isinstance(found, Array):
        for inner in found:
            if isinstance(inner, Dictionary | Array) and not inner.is_indirect:
                yield from _dictionaries(inner)


def _is_stream(found: object, subtype: Name) -> bool:
    return isinstance(found, Stream) and found.get(Name.Subtype) == subtype


def _listed(value: Object | None) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, Array) else [value]
