import random
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageChops, ImageCms, PngImagePlugin

from blog.content.media import library
from blog.content.media.cleaning import images
from blog.errors import Invalid, TooLarge
from blog.store.database import Database

PLACE = "Secret Street"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def saved(image, format, **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def located(format, size=(600, 400), orientation=1, **options):
    """Red on the left and blue on the right, with a place in every field that can hold one."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: PLACE}
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Location", PLACE)
    fields = {"exif": exif.tobytes(), "xmp": PLACE.encode(), "comment": PLACE, "pnginfo": notes}
    data = saved(image, format, **fields, **options)
    assert PLACE.encode() in data
    return data


def added(db, data):
    item = library.add(db, data, "picture").item
    return item, Image.open(BytesIO((db.media / item.path).read_bytes()))


def test_a_phone_photo_is_upright_resized_and_keeps_its_profile(db):
    item, image = added(db, located("JPEG", (4000, 3000), orientation=6, icc_profile=PROFILE))
    assert image.size == (item.width, item.height) == (2400, 3200)
    assert image.getpixel((1200, 100))[0] > 200 > image.getpixel((1200, 3100))[0]
    assert item.widths == [480, 960, 1440]
    for path, width in zip(item.files, [*item.widths, 2400], strict=True):
        with Image.open(db.media / path) as copy:
            assert (copy.width, copy.info["icc_profile"]) == (width, PROFILE)


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "TIFF", "AVIF"])
def test_no_copy_has_a_location_and_adding_it_again_changes_nothing(
    db, tmp_path, format, orientation
):
    item, _ = added(db, located(format, orientation=orientation) + PLACE.encode())
    assert not any(PLACE.encode() in file.read_bytes() for file in db.media.iterdir())
    with Database(tmp_path / "other") as other:
        again = library.add(other, (db.media / item.path).read_bytes(), item.path).item
    assert (again.path, again.digest) == (item.path, item.digest)


def test_a_second_photo_inside_the_first_goes_with_its_location(db):
    item, _ = added(db, located("MPO", save_all=True, append_images=[Image.new("RGB", (9, 9))]))
    data = (db.media / item.path).read_bytes()
    assert data.count(b"\xff\xd8\xff") == 1
    assert PLACE.encode() not in data


@pytest.mark.parametrize("progressive", [False, True])
def test_a_photo_that_is_fit_to_serve_loses_no_quality(db, progressive):
    data = located("JPEG", progressive=progressive)
    assert added(db, data)[1].tobytes() == Image.open(BytesIO(data)).tobytes()


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_and_gets_no_still_copies(db, format):
    frames = [Image.new("RGB", (600, 400), colour) for colour in ("green", "white")]
    item, image = added(db, located(format, save_all=True, append_images=frames, loop=0))
    assert (image.n_frames, image.info["loop"], item.widths) == (3, 0, [])
    assert PLACE.encode() not in (db.media / item.path).read_bytes()


def test_transparency_survives_in_every_size(db):
    logo = Image.new("RGBA", (3000, 300))
    logo.paste("red", (1000, 0, 2000, 300))
    item, _ = added(db, saved(logo, "PNG"))
    assert item.widths
    for path in item.files:
        with Image.open(db.media / path) as copy:
            assert copy.getpixel((0, 0))[3] == 0


def test_print_colours_and_deep_greys_come_out_right(db):
    _, red = added(db, saved(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG"))
    assert red.getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=3)
    _, grey = added(db, saved(Image.new("I;16", (8, 8), 32896), "TIFF"))
    assert grey.getpixel((0, 0)) == pytest.approx((128, 128, 128), abs=1)


@pytest.mark.parametrize(
    ("format", "size", "options", "limit"),
    [
        ("PNG", (10_000, 10_000), {}, "52 million pixels, the limit for a PNG"),
        ("PNG", (14_000, 14_000), {}, "52 million"),
        ("JPEG", (9_000, 8_000), {}, "70 million"),
        ("JPEG", (9_000, 6_000), {"progressive": True}, "52 million"),
        ("WEBP", (4_000, 4_000), {"lossless": True, "method": 0}, "14 million"),
        ("WEBP", (4_000, 4_000), {"method": 0}, "14 million"),
        ("WEBP", (4_000, 4_000), {"method": 0, "xmp": b"x"}, "14 million"),
    ],
)
def test_too_many_pixels_get_a_refusal_and_no_warning(db, capfd, format, size, options, limit):
    with pytest.raises(TooLarge, match=limit):
        library.add(db, saved(Image.new("1", size), format, **options), "huge")
    assert capfd.readouterr().err == ""


def test_a_tall_image_too_large_to_decode_is_stored_as_it_is(db):
    data = saved(Image.new("1", (2_000, 30_000)), "PNG")
    item = library.add(db, data, "tall.png").item
    assert ((db.media / item.path).read_bytes(), item.height, item.widths) == (data, 30_000, [])


def test_scaling_band_by_band_leaves_no_seams(db):
    noise = Image.frombytes("L", (3000, 1000), random.Random(0).randbytes(3_000_000))
    _, image = added(db, saved(noise, "BMP"))
    whole = noise.resize((2400, 800), Image.Resampling.LANCZOS)
    assert ImageChops.difference(image.convert("L"), whole).getextrema()[1] <= 1


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]), st.data())
def test_a_damaged_image_is_refused_or_stored_as_one_that_opens(format, draw):
    data = bytearray(located(format, (16, 16)))
    data[draw.draw(st.integers(0, len(data) - 1))] = draw.draw(st.integers(0, 255))
    try:
        bitmap = images.prepare(bytes(data), format.lower().replace("jpeg", "jpg"), "damaged")
    except Invalid:
        return
    assert Image.open(BytesIO(bitmap.data)).size == (bitmap.width, bitmap.height)
