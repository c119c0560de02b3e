import pytest

WIDE = f"""
A long address: https://example.com/{"path" * 40}

```python
print("{"wide " * 60}")
```

|{" heading |" * 14}
|{"---|" * 14}
|{" cell |" * 14}

Inline maths: ${"a + " * 60} b$.
"""


@pytest.fixture
def post(publish):
    return publish(
        "Unbroken" * 12, WIDE + "Plain words. " * 700, tags=["x" * 80], category="y" * 80
    )


def test_a_text_post_is_light_and_a_phone_never_scrolls_sideways(post, server, page):
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(post.path, wait_until="networkidle")

    assert 2 <= len(requests) <= 3
    assert all(request.url.startswith(server.url) for request in requests)
    sizes = [request.sizes() for request in requests]
    assert sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes) < 30_000
    assert page.context.cookies() == []

    lists = ["/", "/categories", post.category.path, "/tags", "/archive", "/search?q=plain"]
    for path in [post.path, *lists]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path


def test_the_thanks_for_a_comment_show_only_after_sending_one(post, page):
    page.goto(post.path)
    thanks = page.get_by_text("Your comment will appear")
    assert thanks.is_hidden()
    page.get_by_label("Your comment").fill("Lovely.")
    page.get_by_label("Name").fill("Ann")
    page.get_by_role("button", name="Send comment").click()
    thanks.wait_for()
    assert thanks.is_visible()
