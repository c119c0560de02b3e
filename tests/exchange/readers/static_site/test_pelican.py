import pytest

from tests.exchange.readers.static_site.pages import post


@pytest.mark.parametrize(
    "settings",
    [
        "ARTICLE_EXCLUDES = ['a']\nARTICLE_EXCLUDES += [\n  'wip',  # later\n]",
        "NAME = 'posts'\nARTICLE_PATHS = [NAME]",
        "IGNORE_FILES.append('w*')",
        "EXTRA_PATH_METADATA = {'wip': {'status': 'draft'}}",
        "PATH = 'content/posts'",
    ],
)
def test_a_rule_hides_just_the_posts_that_it_names(read, settings):
    site = read(
        {"pelicanconf.py": "", "publishconf.py": settings}, "content/wip/a.md content/posts/b.md"
    )
    assert (site.public, site["content/wip/a.md"].status) == ({"content/posts/b.md"}, "draft")


@pytest.mark.parametrize(
    "settings", ["ARTICLE_EXCLUDES = secret()", "if x:\n  PATH = 'a'", "print 1"]
)
def test_code_that_cannot_be_read_leaves_posts_in_doubt(read, settings):
    assert read({"pelicanconf.py": settings}, "content/a.md").in_doubt == {"content/a.md"}


def test_an_article_needs_a_title_and_a_date(read):
    files = {"a.md": "Title: A\n\nText", "2021-03-25-b.md": "Title: B\n\nText", "c.md": "Text"}
    assert read({"pelicanconf.py": ""} | files).public == {"2021-03-25-b.md"}


@pytest.mark.parametrize(
    ("settings", "title", "address"),
    [
        ("", "What's new in Go 1.21", "/whats-new-in-go-121.html"),
        ("", "Я мой ёж, 中文", "/ia-moi-iozh-zhong-wen.html"),
        ("DEFAULT_LANG = 'fr'", "Rye", "/rye-en.html"),
        ("ARTICLE_URL = '{category}/{date:%Y/%b}/{slug}/'", "Rye", "/bread/2021/Mar/rye/"),
        ("SLUGIFY_SOURCE = 'basename'", "Rye", "/loaf.html"),
    ],
)
def test_addresses(read, settings, title, address):
    file = "content/food/bread/loaf.md"
    assert (
        read({"pelicanconf.py": settings, file: post("lang: en", title=title)}).at(address) == file
    )


@pytest.mark.parametrize("text", ["Update: a\n\n---\n\nB", "# A\n\n- b\n\n---\n\nC"])
def test_a_rule_further_down_does_not_make_the_text_a_header(read, text):
    assert read({"a.md": f"Title: Rye\n\n{text}"})["a.md"].body == text
