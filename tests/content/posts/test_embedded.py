import base64
import io

import pytest
from PIL import ExifTags, Image

from blog.content.media import library
from blog.content.posts import reading, writing


def located_photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    Image.new("RGB", (30, 20)).save(file, "JPEG", exif=exif)
    assert Image.open(file).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


@pytest.mark.parametrize("written", ["![Home]({})", '<img alt="Home" src="{}">'])
def test_an_embedded_photo_moves_to_the_library_and_loses_its_location(db, publish, written):
    body = written.format(located_photo())
    saved = [publish(body=body), writing.edit(db, publish().id, {"body": body})]
    with db.read() as conn:
        (item,) = library.newest(conn)
        assert [reading.body(conn, post).source for post in saved] == [written.format(item.url)] * 2
    with Image.open(db.media / item.path) as stored:
        assert not stored.getexif().get_ifd(ExifTags.IFD.GPSInfo)


@pytest.mark.parametrize(
    "body", [f'`<img src="{located_photo()}">`', "![](data:image/png;base64,AAAAA)"], ids=len
)
def test_code_and_damaged_data_stay_as_written(db, publish, body):
    post = publish(body=body)
    with db.read() as conn:
        assert (reading.body(conn, post).source, library.newest(conn)) == (body, [])
