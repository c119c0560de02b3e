import pytest

from blog.content.links.addresses import request_for


@pytest.mark.parametrize(
    ("address", "asked"),
    [
        ("/posts/a#part", "/posts/a"),
        ("b?x=1#y", "/posts/b?x=1"),
        ("../about/", "/about/"),
        ("/a/../b/./c", "/b/c"),
        ("/café au", "/caf%C3%A9%20au"),
        ("..\\about", "/about"),
        ("/blog/posts/a", "/blog/posts/a"),  # the page puts the prefix before it again
        ("https://example.org/blog/posts/a", "/posts/a"),
        ("HTTP://WWW.Example.org:80/blog", "/"),
        ("//example.org/blog/?p=1", "/?p=1"),
        ("https://example.org/blogroll", None),
        ("https://example.org:8080/blog/a", None),
        ("https://example.org.evil.test/blog/a", None),
        ("https://example.org@evil.test/blog/a", None),
        ("/\\evil.test", "//evil.test"),
        ("http://[bad/", None),
        ("mailto:a@example.org", None),
        ("#part", None),
        ("?comments=2", None),
    ],
)
def test_an_address_is_read_as_a_browser_reads_it(address, asked):
    assert request_for(address, "https://example.org/blog", "/posts/here") == asked


def test_without_a_url_every_web_address_is_another_sites():
    assert request_for("http://localhost/posts/a", "") is None
