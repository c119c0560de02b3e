import base64
import re
import struct
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from blog.content.media import filetypes, library
from blog.content.media.cleaning import formats, tags
from blog.errors import Invalid

SAMPLES = Path(__file__).parent / "samples"
TAGGED = sorted(path.name for path in SAMPLES.glob("tagged.*"))
PLACE = re.compile(rb"SecretStreet|48\.8584")
POSITION = b"+48.8584+002.2950+035.000/"


def sample(name):
    return (SAMPLES / name).read_bytes()


def cleaned(data):
    return bytes(formats.clean(data, filetypes.identify(data, "it"), "it").data)


def cover(data):
    if encoded := re.search(rb"METADATA_BLOCK_PICTURE=([A-Za-z0-9+/=]+)", data):
        data = base64.b64decode(encoded[1][: len(encoded[1]) // 4 * 4])
    return data[data.index(b"\xff\xd8\xff") :]


def box(kind, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


@pytest.mark.parametrize("name", TAGGED)
def test_a_recording_loses_its_location_and_keeps_its_title_and_artist(db, name):
    assert PLACE.search(sample(name))
    item = library.add(db, sample(name), name).item
    data = (db.media / item.path).read_bytes()
    assert not PLACE.search(data)
    assert (b"Episode" in data, b"Somebody" in data, len(data)) == (True, True, len(sample(name)))
    assert library.add(db, data, "again") == (item, False)


@pytest.mark.parametrize(
    "name", ["episode.m4a", *(n for n in TAGGED if n.endswith(("mp3", "flac", "m4a", "ogg")))]
)
def test_a_cover_keeps_its_pixels_and_nothing_else(name):
    before, after = cover(sample(name)), cover(cleaned(sample(name)))
    assert Image.open(BytesIO(after)).tobytes() == Image.open(BytesIO(before)).tobytes()
    assert (b"Exif" in after, PLACE.search(after)) == (False, None)


@pytest.mark.parametrize("name", [n for n in TAGGED if n.endswith(("mp4", "mov", "webm"))])
def test_real_subtitles_stay(name):
    assert b"Hello there" in cleaned(sample(name))


@pytest.mark.parametrize("name", ["tagged.mp3", "tagged.flac", "tagged.wav", "tagged.opus.ogg"])
def test_the_sound_is_untouched(name):
    assert cleaned(sample(name))[-500:] == sample(name)[-500:]


def test_a_drones_log_goes_and_its_pictures_stay():
    film, log = sample("drone.mp4"), re.search(rb"\0cF/2\.8.*?V\.S 0\.00m/s", sample("drone.mp4"))
    start, end = film.index(b"mdat"), film.index(b"moov")
    assert cleaned(film)[start:end] == film[start:end].replace(log[0], bytes(len(log[0])))
    assert b"tx3g" not in cleaned(film)


def test_an_action_cameras_sensor_track_goes_whatever_it_holds():
    assert b"Hello there" not in cleaned(sample("tagged.mp4").replace(b"sbtl", b"meta"))


def test_what_a_dash_camera_writes_between_and_after_the_frames_goes():
    film = sample("drone.mp4") + box(b"mdat", b"freeGPS ", POSITION) + box(b"uuid", POSITION)
    assert not PLACE.search(cleaned(film))


def test_a_film_that_is_cut_short_is_refused():
    with pytest.raises(Invalid, match="cut short"):
        cleaned(sample("drone.mp4")[:-60])


@pytest.mark.parametrize("name", [name for name in TAGGED if name.endswith("ogg")])
def test_every_ogg_page_has_its_right_checksum(name):
    for page in cleaned(sample(name)).split(b"OggS")[1:]:
        crc = 0
        for byte in b"OggS" + page[:18] + bytes(4) + page[22:]:
            crc ^= byte << 24
            for _ in range(8):
                crc = (crc << 1 ^ 0x104C11DB7) if crc >> 31 else crc << 1
        assert crc == int.from_bytes(page[18:22], "little")


def test_an_ogg_track_of_an_unknown_kind_is_refused():
    with pytest.raises(Invalid, match="cannot be checked"):
        cleaned(sample("tagged.opus.ogg").replace(b"OpusHead", b"\x80kate\0\0\0"))


def test_tags_in_the_middle_and_at_the_end_of_an_mp3_are_cleaned_too():
    item = struct.pack("<II", len(POSITION), 0) + b"Location\0" + POSITION
    ape = item + b"APETAGEX" + struct.pack("<IIII8x", 2000, len(item) + 32, 1, 0)
    data = cleaned(sample("tagged.mp3") + sample("tagged.v3.mp3") + ape)
    assert not PLACE.search(data)
    assert data.count(b"TIT2") == 2


def test_a_cover_in_an_unsynchronised_tag_is_found():
    photo = cover(sample("tagged.mp3"))
    picture = b"\0image/jpeg\0\3\0" + photo[: photo.index(b"\xff\xd9") + 2]
    body = (b"APIC" + struct.pack(">IH", len(picture), 0) + picture).replace(b"\xff", b"\xff\0")
    size = bytes([0, 0, len(body) >> 7, len(body) & 0x7F])
    data = cleaned(b"ID3\3\0\x80" + size + body + b"\xff\xfbsound")
    assert not PLACE.search(data)
    assert Image.open(BytesIO(cover(data))).tobytes() == Image.open(BytesIO(photo)).tobytes()


@pytest.mark.parametrize(
    ("captions", "is_speech"),
    [
        ("It cost 1,200.50 in 2024, and we left at 10:30 for the coast.", True),
        ("第一章 你好", True),
        ("We are now parked at 48°51'30\" north of the equator, more or less", False),
        ("$GPRMC,123519,A,4851.504,N,00217.670,E,022.4,084.4", False),
        (".;;;;D?JL;6+;;;D;R?;4;;;;DBB;;O;;;=D;L;;HO71G>F;-?=J-F:", False),
    ],
)
def test_captions_are_told_from_a_cameras_log(captions, is_speech):
    assert tags.is_speech(captions.encode()) == is_speech


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TAGGED)
@given(st.data())
def test_a_damaged_recording_is_refused_or_keeps_its_length(name, draw):
    data = bytearray(sample(name))
    data[draw.draw(st.integers(0, len(data) - 1))] = draw.draw(st.integers(0, 255))
    try:
        result = cleaned(bytes(data))
    except Invalid:
        return
    assert len(result) == len(data) or name.endswith("ogg")
