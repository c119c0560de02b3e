import pytest

from blog.errors import Invalid
from tests.exchange.exports import item, jsonl, picture, told, wxr, zipped

TITLES = [
    ("windows-1250", "Żółty chleb z masłem, proszę"),
    ("windows-1251", "Как испечь хороший ржаной хлеб дома"),
    ("gb18030", "这是一道简单的家常菜，适合初学者"),
    ("ms932", "今日はライ麦パンを焼きました①"),
]


@pytest.mark.parametrize(("encoding", "title"), TITLES)
def test_text_in_an_older_encoding_is_read_and_the_guess_is_reported(load, blog, encoding, title):
    report = load(jsonl({"title": title, "slug": "a"}).encode(encoding))
    assert blog.each("title") == {"a": title}
    assert "Not valid UTF-8, so read as" in told(report)


@pytest.mark.parametrize(("encoding", "title"), TITLES)
def test_xml_and_html_are_read_as_they_declare(load, blog, encoding, title):
    load(wxr(item(1, "a", title=title)).replace("UTF-8", encoding).encode(encoding))
    load(f'<head><meta charset="{encoding}"><title>{title}</title>B'.encode(encoding), "b.html")
    assert list(blog.each("title").values()) == [title, title]


def test_markdown_does_not_obey_a_declaration_that_it_quotes(load, blog):
    load('`<meta charset="koi8-r">` in a café', "a.md")
    assert "café" in blog.body("a").html


def test_a_stray_byte_in_an_export_costs_one_character_and_is_reported(load, blog):
    report = load(wxr(item(1, "a", title="Crème caf@")).encode().replace(b"@", b"\xe9"))
    assert blog.each("title") == {"a": "Crème caf\ufffd"}
    assert "stated encoding" in told(report)


def test_an_accent_far_into_a_file_is_seen(load, blog):
    load(jsonl({"title": "A", "body": "word " * 50_000}, {"title": "Crème", "slug": "b"}))
    assert blog.posts["b"].title == "Crème"


def test_a_file_that_is_no_text_is_refused(load):
    with pytest.raises(Invalid, match="not text"):
        load(picture(), "posts.jsonl")


@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("cp866", "картинки/хлеб.png"),
        ("gbk", "图片/面包.png"),
        ("cp932", "写真/表紙.png"),  # the second byte of 表 is a backslash
        ("cp850", "Größe.png"),
        ("utf-8", "été.png"),
    ],
)
def test_names_in_a_zip_are_read_in_the_code_page_of_its_maker(load, blog, code_page, name):
    raw = name.encode(code_page)
    stand_in = "x" * len(raw)  # zipfile itself would write the name as UTF-8, and say so
    archive = zipped({"a.md": f"![]({name})", stand_in: picture()})
    load(archive.replace(stand_in.encode(), raw))
    assert 'src="/media/' in blog.body("a").html
