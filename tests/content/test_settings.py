import pytest

from blog.content import settings
from blog.errors import Invalid


@pytest.mark.parametrize("key", settings.KEYS)
def test_a_setting_reads_back_what_it_prints(key):
    defaults = settings.Settings()
    assert settings.parse(key, settings.as_text(defaults, key)) == getattr(defaults, key)


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("url", "example.com"),
        ("url", "https://example.com/a?b"),
        ("url", "https://example.com/../x"),
        ("timezone", "Mars/Olympus"),
        ("timezone", "../passwd"),
        ("accent", "red; } body { display: none"),
        ("menu", "Home | javascript:alert(1)"),
        ("menu", "No address"),
        ("logo", "//elsewhere.example/logo.png"),
        ("posts_per_page", "0"),
        ("comments", "maybe"),
        ("title", " "),
    ],
)
def test_a_bad_value_is_refused_with_nothing_stored(db, key, typed):
    with db.write() as conn:
        with pytest.raises(Invalid) as refusal:
            settings.change(conn, {"author": "Changed", key: typed})
        assert refusal.value.field == key
        assert settings.load(conn) == settings.Settings()


def test_the_url_gives_the_origin_and_the_prefix(db):
    with db.write() as conn:
        settings.change(conn, {"url": " HTTPS://Example.com:8443/blog/ "})
        site = settings.load(conn)
    assert (site.origin, site.prefix) == ("https://example.com:8443", "/blog")


def test_there_cannot_be_fewer_categories_than_the_authors_own(db, publish):
    for name in "ABC":
        publish(category=name)
    with db.write() as conn, pytest.raises(Invalid, match="3 categories are your own"):
        settings.change(conn, {"category_count": "2"})
