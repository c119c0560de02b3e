from io import BytesIO

import pytest
from PIL import Image

from blog.content import settings
from blog.content.media import files, library
from blog.content.posts import reading
from blog.errors import Conflict, Invalid, NotFound, TooLarge

PDF = b"%PDF-1.4\n%%EOF\n"
SVG = '<?xml version="1.0"?>\n<!-- c -->\n<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


def photo(width=1000):
    file = BytesIO()
    Image.radial_gradient("L").resize((width, width // 2)).save(file, "JPEG", quality=95)
    return file.getvalue()


def stored(db):
    return sorted(path.name for path in db.media.iterdir())


def test_the_same_file_is_stored_once_and_another_of_its_name_beside_it(db):
    first, again, other = (
        library.add(db, data, "a.jpg") for data in (photo(), photo(), photo(400))
    )
    assert (first.new, again.new, other.new) == (True, False, True)
    assert again.item == first.item
    assert stored(db) == sorted(first.item.files + other.item.files)


@pytest.mark.parametrize(
    "name",
    ["../../x.pdf", "C:\\x\\y.PDF", ".htaccess", "", "面包 🍞.html", "a\0\n\ud800", "x" * 999],
)
def test_any_name_gives_a_file_that_is_served_as_what_it_holds(db, name):
    item = library.add(db, PDF, name).item
    file, headers = files.locate(db, item.path)
    assert (file.parent, file.read_bytes()) == (db.media, PDF)
    assert headers["Content-Type"] == "application/pdf"


@pytest.mark.parametrize("path", ["../blog.sqlite3", "missing.jpg", "page.html", "a\0.jpg", ""])
def test_only_the_librarys_kinds_of_file_are_served(db, path):
    (db.media / "page.html").write_text("<script></script>")
    with pytest.raises(NotFound):
        files.locate(db, path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"<html><script></script>", "is not an image"),
        (photo()[:3000], "cut short"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "Export it as JPEG"),
        (b"\0\0\0\x10ftypisom\0\0\0\0", "cut short"),
        (SVG.format("<g>").encode(), "not a valid SVG"),
        (SVG.format("<script>x()</script>").encode(), "holds a script"),
        (SVG.format('<g onload="x()"/>').encode(), "holds a script"),
        (SVG.format('<a href="java&#10;script:x()"/>').encode(), "holds a script"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_file_is_refused_with_the_reason_and_leaves_nothing(db, data, message):
    with pytest.raises(Invalid, match=message):
        library.add(db, data, "holiday.jpg")
    assert not stored(db)


def test_an_oversized_image_is_refused_with_the_limit(db):
    with pytest.raises(TooLarge, match="25 MB"):
        library.add(db, photo().ljust(library.MAX_IMAGE_BYTES + 1), "a.jpg")


def test_a_drawing_is_served_in_a_sandbox(db):
    item = library.add(db, SVG.format('<circle r="1"/>').encode(), "dot.svg").item
    assert "sandbox" in files.locate(db, item.path)[1]["Content-Security-Policy"]


def test_a_post_shows_an_item_with_its_sizes_and_its_description(db, publish):
    item = library.add(db, photo(), "a.jpg", alt="A [round] *loaf*").item
    post = publish(body=item.markdown)
    with db.read() as conn:
        html = reading.body(conn, post).html
    assert 'alt="A [round] *loaf*"' in html
    assert 'width="1000" height="500"' in html
    assert f'srcset="{item.thumbnail} 480w, ' in html


def test_the_list_is_newest_first_and_can_be_searched_and_paged(db):
    loaf = library.add(db, photo(), "IMG_1.jpg").item
    menu = library.add(db, PDF, "100% menu.pdf").item
    with db.write() as conn:
        loaf = library.set_alt(conn, loaf.id, "A rye loaf")
        assert library.newest(conn) == [menu, loaf]
        assert (
            library.newest(conn, limit=1, offset=1)
            == library.newest(conn, before=menu.id)
            == [loaf]
        )
        assert library.newest(conn, "LOAF img") == [loaf]
        assert library.newest(conn, "%") == library.newest(conn, kind="document") == [menu]


def test_an_item_in_use_is_deleted_only_on_insistence(db, publish):
    item = library.add(db, photo(), "a.jpg").item
    users = [publish("Draft", item.markdown, status="draft"), publish("Cover", cover=item.url)]
    publish("Other")
    with db.write() as conn:
        settings.change(conn, {"logo": item.url})
        assert [post.id for post in library.used_by(conn, item)] == [post.id for post in users]
    with pytest.raises(Conflict, match="“Draft” and 2 more"):
        library.delete(db, item.id)
    library.delete(db, item.id, even_if_used=True)
    assert not stored(db)
    with db.read() as conn, pytest.raises(NotFound):
        library.by_id(conn, item.id)


def test_lost_and_altered_files_are_found_and_uploading_again_mends_them(db):
    lost, altered = library.add(db, photo(), "a.jpg").item, library.add(db, PDF, "b.pdf").item
    (db.media / lost.files[0]).unlink()
    (db.media / altered.path).write_bytes(b"other")
    changed, missing = library.problems(db)
    assert f"{altered.path} has changed" in changed
    assert f"{lost.files[0]} is missing" in missing
    library.add(db, photo(), "renamed.jpg")
    library.add(db, PDF, "b.pdf")
    assert library.problems(db) == []


def test_a_file_from_an_export_keeps_its_address_though_cleaning_changes_it(db):
    drawing, path = SVG.format("<metadata>Home</metadata>").encode(), "map-0123456789ab.svg"
    item = library.add(db, drawing, path, shown_as="Map.svg").item
    assert (item.path, item.name, library.problems(db)) == (path, "Map.svg", [])
    assert b"Home" not in (db.media / path).read_bytes()
    assert library.add(db, drawing, path, shown_as="Map.svg") == (item, False)
    assert library.add(db, SVG.format("<g/>").encode(), path).item.path != path
