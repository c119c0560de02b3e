import io

from PIL import Image

from blog.content.media import library
from tests.web.admin.forms import Form

JSON = {"accept": "application/json"}


def picture(colour="red"):
    Image.new("RGB", (40, 30), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_an_upload_answers_with_what_to_put_in_the_post(admin, client):
    added = admin.post("/admin/media", files={"file": ("a.png", picture())}, headers=JSON).json()
    assert added["markdown"] == f"![]({added['url']})"
    assert client.get(added["url"]).headers["content-type"] == "image/png"


def test_an_oversized_image_is_refused_with_the_limit(admin):
    huge = picture() + bytes(library.MAX_IMAGE_BYTES)
    refused = admin.post("/admin/media", files={"file": ("a.png", huge)}, headers=JSON)
    assert refused.status_code == 413
    assert "25 MB" in refused.json()["detail"]


def test_a_false_image_is_named_and_the_others_get_in(admin, db):
    files = [("file", ("false.jpg", b"not a picture")), ("file", ("true.png", picture()))]
    page = Form(admin, admin.post("/admin/media", files=files), "#uploader")
    assert "false.jpg" in page.text(".notice.bad")
    assert page.text(".caption") == "true.png"


def test_files_are_found_by_their_alt_text(admin, db):
    library.add(db, picture("red"), "one.png")
    library.add(db, picture("blue"), "two.png")
    Form.at(admin, "/admin/media/1", "main form").send(alt="A ripe tomato")
    assert Form.at(admin, "/admin/media?q=tomato", "#uploader").text(".caption") == "one.png"
    assert "![A ripe tomato]" in admin.get("/admin/media/choices?q=one").text


def test_a_file_in_use_says_where_and_is_deleted_only_on_purpose(admin, client, db, publish):
    item = library.add(db, picture(), "one.png").item
    publish("Shows it", item.markdown, status="draft")
    form = Form.at(admin, "/admin/media/1", "main form")
    assert form.text(".rows a") == "Shows it"
    assert form.send("delete").status_code == 409
    form.send("delete-anyway")
    assert client.get(item.url).status_code == 404


def test_a_stale_tab_keeps_the_alt_text_that_another_saved(admin, db):
    library.add(db, b'<svg xmlns="http://www.w3.org/2000/svg"/>', "tomato.svg")
    stale = Form.at(admin, "/admin/media/1", "main form")
    Form.at(admin, "/admin/media/1", "main form").send(alt="A ripe tomato")
    stale.send()
    refused = stale.send(alt="A plum")
    assert (refused.status_code, "A ripe tomato" in refused.text) == (412, True)
    assert Form(admin, refused, "main form").fields["alt"] == "A plum"
