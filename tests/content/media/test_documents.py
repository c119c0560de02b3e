"""PDF and SVG files, and the photos in them."""

import base64
import re
import zlib
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import pikepdf
import pytest
from pikepdf import Dictionary, Name, Stream
from PIL import Image

from blog.content.media import library
from blog.errors import Invalid
from tests.content.media.test_images import PLACE, located, saved

SAMPLES = Path(__file__).parent / "samples"
SECRET = PLACE.encode()
PHOTO = located("JPEG", (16, 8))
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink">{}</svg>'


@pytest.fixture
def stored(db):
    def add(data):
        item = library.add(db, data, "file").item
        result = (db.media / item.path).read_bytes()
        assert library.add(db, result, "again") == (item, False)
        return result

    return add


def document(change, **options):
    pdf, file = pikepdf.new(), BytesIO()
    change(pdf, pdf.add_blank_page())
    pdf.save(file, **options)
    return file.getvalue()


def contents(data):
    """Every stream of a PDF, without the layers that hide its bytes."""
    with pikepdf.open(BytesIO(data)) as pdf:
        streams = [each for each in pdf.objects if isinstance(each, Stream)]
        is_photo = re.compile("DCT|JPX").search
        return b"".join(
            each.read_raw_bytes() if is_photo(repr(each.get("/Filter"))) else each.read_bytes()
            for each in streams
        )


def showing(data, *filters):
    def change(pdf, page):
        image = Stream(pdf, data, Subtype=Name.Image, Filter=list(filters))
        page.Resources = Dictionary(XObject=Dictionary(Photo=image))

    return change


def attaching(data):
    return lambda pdf, page: pdf.attachments.update({"extra": data})


def inline(pdf, page):
    photo = base64.a85encode(PHOTO) + b"~>"
    page.Contents = Stream(
        pdf, b"BI /W 16 /H 8 /BPC 8 /CS /RGB /F [/A85 /DCT] ID " + photo + b" EI"
    )


def test_the_photo_in_a_report_keeps_its_pixels_and_loses_its_position(stored):
    def photo(data):
        with pikepdf.open(BytesIO(data)) as pdf:
            [image] = pdf.pages[0].Resources.XObject.values()
            return pikepdf.PdfImage(image).as_pil_image().tobytes(), image.read_raw_bytes()

    report = (SAMPLES / "report.pdf").read_bytes()
    pixels, jpeg = photo(stored(report))
    assert (pixels, dict(Image.open(BytesIO(jpeg)).getexif())) == (photo(report)[0], {})


@pytest.mark.parametrize(
    "change",
    [
        showing(PHOTO, Name.DCTDecode),
        showing(zlib.compress(PHOTO), Name.FlateDecode, Name.DCTDecode),
        showing(PHOTO.hex().encode(), Name.ASCIIHexDecode, Name.DCTDecode),
        inline,
        attaching(PHOTO),
        attaching(document(showing(PHOTO, Name.DCTDecode))),
    ],
    ids=["plain", "deflated", "hexadecimal", "inline", "attached", "in an attached PDF"],
)
@pytest.mark.parametrize("encryption", [None, pikepdf.Encryption(owner="no printing")])
def test_a_photo_in_a_pdf_is_stripped_however_it_is_stored(stored, change, encryption):
    result = contents(stored(document(change, encryption=encryption)))
    assert SECRET not in result
    assert PHOTO[-40:] in result


def test_the_notes_beside_a_photo_in_a_pdf_go(stored):
    jpeg_2000 = saved(Image.new("RGB", (8, 8)), "JPEG2000")

    def change(pdf, page):
        showing(jpeg_2000 + b"\0\0\0\x15uuid" + SECRET, Name.JPXDecode)(pdf, page)
        page.Resources.XObject.Photo.Metadata = Stream(pdf, b"<exif:GPSAreaInformation>" + SECRET)
        page.PieceInfo = Dictionary(Illustrator=Dictionary(Private=Stream(pdf, PHOTO)))

    result = contents(stored(document(change)))
    assert (SECRET in result, jpeg_2000 in result) == (False, True)


def test_a_photo_that_nothing_in_a_pdf_refers_to_goes(stored):
    assert SECRET not in stored(document(attaching(b"Text")) + PHOTO)


def test_a_pdf_with_nothing_to_remove_keeps_its_bytes(stored):
    invoice = document(attaching(b"<invoice><total>12.50</total></invoice>"))
    assert stored(invoice) == invoice


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (document(inline, encryption=pikepdf.Encryption(user="x", owner="x")), "needs a password"),
        (document(attaching(b"PK\3\4\0" + PHOTO)), "extra, attached to file, may hold a location"),
        (document(attaching(b'<trkpt lat="48.8584" lon="2.2945"/>')), "may hold a location"),
        (b"%PDF-1.4 stream " + PHOTO, "damaged"),
    ],
    ids=["locked", "archive", "track", "damaged"],
)
def test_a_pdf_that_cannot_be_cleaned_is_refused_with_the_reason(db, data, reason):
    with pytest.raises(Invalid, match=reason):
        library.add(db, data, "file")


def address(data, kind="png"):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def embedded(svg):
    data = base64.b64decode(re.search(rb"base64,([\w+/=]+)", svg)[1])
    return embedded(data) if data.startswith(b"<svg") else data


def test_the_photo_in_a_drawing_keeps_its_pixels_and_loses_its_position(stored):
    drawing = (SAMPLES / "photo.svg").read_bytes()
    before, after = (Image.open(BytesIO(embedded(svg))) for svg in (drawing, stored(drawing)))
    assert (after.tobytes(), bool(before.getexif()), after.getexif()) == (
        before.tobytes(),
        True,
        {},
    )


@pytest.mark.parametrize(
    "content",
    [
        f'<image l:href="{address(PHOTO, "jpeg").replace("AAA", "A&#10;AA")}"/>',
        f'<image href="data:image/png,{quote(located("PNG", (16, 8)))}"/>',
        f"<style>g {{ fill: url('{address(located('WEBP', (16, 8)))}') }}</style>",
        f'<g style="mask: url({address(PHOTO)})"/><metadata>{PLACE}</metadata>',
        '<image href="{}"/>'.format(
            address(SVG.format(f'<image href="{address(PHOTO)}"/>').encode(), "svg+xml")
        ),
    ],
    ids=["wrapped", "percent-encoded", "in a stylesheet", "in a style", "in an inner drawing"],
)
def test_a_photo_in_a_drawing_is_stripped_however_it_is_written(stored, content):
    result = stored(SVG.format(content).encode())
    assert SECRET not in result + embedded(result)
    assert Image.open(BytesIO(embedded(result))).size == (16, 8)


def test_a_photo_in_a_drawing_stays_the_right_way_up(stored):
    drawing = SVG.format(f'<image href="{address(located("JPEG", orientation=6))}"/>')
    assert dict(Image.open(BytesIO(embedded(stored(drawing.encode())))).getexif()) == {0x0112: 6}


def test_a_plain_drawing_with_a_font_keeps_its_bytes(stored):
    font = "<style>@font-face { src: url(data:font/woff2;base64,d09GMgAB) }</style>"
    drawing = b"<?xml version='1.0'?>\n<!-- A licence -->\n" + SVG.format(font).encode()
    assert stored(drawing) == drawing


def test_a_drawing_with_a_photo_that_cannot_be_stripped_is_refused(db):
    drawing = SVG.format(f'<image href="{address(located("TIFF", (16, 8)))}"/>')
    with pytest.raises(Invalid, match="cannot be checked for a location"):
        library.add(db, drawing.encode(), "file")
