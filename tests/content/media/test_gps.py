import struct

import pytest

from blog.content.media import gps, library
from blog.errors import Invalid

POSITION = b"+48.8577+002.2950+035.000/"


def box(kind, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


def track(handler, offset):
    chunks = box(b"minf", box(b"stbl", box(b"stco", struct.pack(">III", 0, 1, offset))))
    return box(b"trak", box(b"mdia", box(b"hdlr", bytes(8), handler), chunks))


def film():
    """A position in each of the places where Android, iPhones and action cameras put one."""
    head = box(b"ftyp", b"isom", bytes(4))
    samples = len(head) + 8
    movie = box(
        b"moov",
        track(b"meta", samples),
        track(b"vide", samples + len(POSITION)),
        box(b"udta", box(b"\xa9xyz", POSITION)),
        box(b"meta", box(b"ilst", POSITION)),
    )
    return head + box(b"mdat", POSITION, b"pictures") + movie + box(b"uuid", bytes(16), POSITION)


def test_a_film_loses_its_location_and_nothing_moves(db):
    item = library.add(db, film(), "clip.mp4").item
    data = (db.media / item.path).read_bytes()
    assert b"48.8577" not in data
    assert (len(data), data.index(b"pictures")) == (len(film()), film().index(b"pictures"))
    assert track(b"vide", film().index(b"pictures")) in data
    assert item.markdown.startswith("<video ")
    assert library.add(db, data, item.path) == (item, False)


def test_a_film_that_is_cut_short_is_refused():
    with pytest.raises(Invalid, match="cut short"):
        gps.blank(film()[:-60], "mp4", "clip.mp4")


def test_a_position_in_the_tags_of_other_recordings_is_zeroed():
    blanked = gps.blank(b"LOCATION" + POSITION + b"sound", "webm", "clip.webm")
    assert blanked == b"LOCATION+00.0000+000.0000+000.000/sound"


def test_an_ogg_file_with_a_position_is_refused_rather_than_broken():
    with pytest.raises(Invalid, match="where it was made"):
        gps.blank(b"OggS" + POSITION, "ogg", "clip.ogg")


def test_a_photo_inside_a_pdf_loses_its_metadata():
    exif = b"Exif\0\0" + POSITION
    before, after = (
        b"%PDF-1.4 \xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2),
        b"\xff\xdb rest",
    )
    assert gps.blank(before + exif + after, "pdf", "a.pdf") == before + bytes(len(exif)) + after
