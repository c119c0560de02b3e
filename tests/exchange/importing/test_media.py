import base64
import re

import pytest

from blog.content.media import library
from blog.content.posts import writing
from blog.errors import Invalid, TooLarge
from blog.exchange import files
from blog.exchange.importing.finder import Finder
from blog.exchange.importing.importer import import_path
from tests.exchange.exports import OLD, item, picture, told, wxr, zipped


def urls_by_name(db):
    with db.read() as conn:
        return {each.name: each.url for each in library.newest(conn)}


def test_images_beside_the_files_go_into_the_urls_by_name(db, load, blog):
    load(
        {
            "content/rye/index.md": "---\ncover: crust.png\n---\n"
            '![a](crust.png "T") <img src="/pix/My%20oven.png">',
            "content/rye/crust.png": picture("brown"),
            "content/spelt/index.md": "![a](crust.png)",
            "static/pix/My oven.png": picture("black"),
            "static/pix/unused.png": picture("white"),
        }
    )
    stored = urls_by_name(db)
    assert set(stored) == {"crust.png", "My oven.png"}
    assert (
        blog.body("rye").source
        == f'![a]({stored["crust.png"]} "T") <img src="{stored["My oven.png"]}">'
    )
    assert 'width="4"' in blog.body("rye").html
    assert blog.posts["rye"].cover == stored["crust.png"]
    assert blog.body("spelt").source == "![a](crust.png)"
    assert blog.redirect("/pix/My%20oven.png") == stored["My oven.png"]


def test_an_embedded_image_is_taken_out_of_the_text(db, load, blog):
    load(f"![a](data:image/png;base64,{base64.b64encode(picture()).decode()})", "rye.md")
    assert blog.body("rye").source == f"![a]({urls_by_name(db)['rye.png']})"


def test_a_media_folder_supplies_the_old_sites_images(db, load, write, blog):
    uploads = write({"2014/05/a.png": picture("red"), "2015/a.png": picture("blue")}, "uploads")
    base = f"{OLD}/wp-content/uploads/2014/05"
    body = f'<img src="{base}/a-300x200.png" srcset="{base}/a.png 2x"><img src="{base}/b.png">'
    report = load(wxr(item(1, "a", body)), media_folder=uploads)
    url = urls_by_name(db)["a.png"]
    assert (db.folder / url[1:]).read_bytes() == picture("red")
    assert re.findall('src[a-z]*="(.*?)"', blog.body("a").source) == [url, f"{base}/b.png"]
    assert f"Still loaded from the old site (1)\n      {base}/b.png" in told(report)


def test_images_can_be_brought_on_a_later_run_and_edits_are_kept(db, load, write, blog):
    export = wxr(item(1, "a", f'<img src="{OLD}/uploads/a.png">'))
    load(export)
    edited = blog.body("a").source + '<a href="/categories">Added since</a>'
    writing.edit(db, blog.posts["a"].id, {"body": edited})
    for _ in range(2):
        report = load(export, media_folder=write({"a.png": picture()}, "uploads"))
        assert blog.body("a").source == edited.replace(
            f"{OLD}/uploads/a.png", urls_by_name(db)["a.png"]
        )
        assert report.names("media") == []


def test_nothing_outside_the_folder_is_read(db, write, blog):
    outside = write({"secret.png": picture(), "secret.md": "Secret"}, "outside")
    folder = write({"a.md": f"![](../outside/secret.png) ![]({outside}/secret.png) ![](link.png)"})
    (folder / "link.png").symlink_to(outside / "secret.png")
    (folder / "link.md").symlink_to(outside / "secret.md")
    import_path(db, folder)
    assert (urls_by_name(db), set(blog.posts)) == ({}, {"a"})


def test_a_damaged_image_is_reported_and_its_post_comes_in(load, blog):
    assert "Could not be stored" in told(load({"a.md": "![](a.png)", "a.png": b"not a picture"}))
    assert blog.body("a").source == "![](a.png)"


def test_a_zip_is_read_like_its_folder_and_cannot_write_outside(db, load, blog, tmp_path):
    escapes = {"../../../../escaped.md": "A", f"{tmp_path}/escaped.md": "B", "..\\escaped.md": "C"}
    inside = {"site/a.md": "![](a.png)", "site/a.png": picture(), "__MACOSX/site/._a.md": b"\0\5"}
    report = load(zipped(inside | escapes), "site.zip")
    assert (blog.filing, set(urls_by_name(db))) == ({"a": (None, [])}, {"a.png"})
    assert "leads out of the zip (3)" in told(report)
    assert not list(tmp_path.rglob("*escaped.md"))


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ARCHIVE_FILES", 1), ("ALWAYS_ALLOWED_BYTES", 0)]
)
def test_a_zip_past_a_limit_is_refused(load, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(TooLarge):
        load(zipped({"a.md": "A", "b.md": "B" * 1_000_000}))


def test_a_zip_cut_short_is_refused(load):
    with pytest.raises(Invalid, match="cut short"):
        load(zipped({"a.md": "A"})[:-30])


@pytest.mark.parametrize(
    ("held", "given", "found"),
    [
        (["2019/07/a-300x200.png", "2021/03/a.png"], "", "2021/03/a.png"),
        (["a-300x200.png", "2021/03/a-scaled.png"], "", "2021/03/a-scaled.png"),
        (["2021/03/a-300x200.png", "2021/03/a.png"], "", "2021/03/a-300x200.png"),
        (["backup/files/2021/03/a.png"], "", "backup/files/2021/03/a.png"),
        (["2019/03/a-300x200.png", "2021/07/a.png", "other/a.png", "a.png"], "", None),
        (["2019/03/a.png"], "2019/03", None),
        (["one/2021/03/a.png", "two/2021/03/a.png"], "", None),
    ],
)
def test_an_image_is_never_taken_from_another_folder(write, held, given, found):
    root = write({name: str(number) for number, name in enumerate(held)})
    finder = Finder(root / given, search=True)
    wanted = "/wp-content/uploads/2021/03/a-300x200.png"
    assert finder.anywhere(wanted, by_name=True) == (found and root / found)


def test_a_refused_image_is_reported_once_with_its_cause(load, monkeypatch):
    monkeypatch.setattr(library, "MAX_IMAGE_BYTES", 1)
    report = load({"a.md": "![](a.png) ![](a.png)", "b.md": "![](a.png)", "a.png": picture()})
    (problem,) = report.names("media")
    assert problem.startswith("a.png is too large")


def test_a_loose_file_does_not_stand_for_those_of_two_months(write):
    finder = Finder(write({"a.png": "A"}), search=True)
    paths = ["/2021/03/a.png", "/2019/07/a.png", "/2021/03/a-30x20.png"]
    assert [bool(finder.anywhere(path, by_name=True)) for path in paths] == [True, False, True]
