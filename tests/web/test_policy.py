import pytest


def policy(response):
    return dict(
        part.split(" ", 1) for part in response.headers["content-security-policy"].split("; ")
    )


@pytest.mark.parametrize(
    "path", ["/", "/missing", "/admin/setup", "/api/v1/posts", "/static/icon.svg"]
)
def test_every_answer_has_the_security_headers_cached_or_not(client, path):
    for response in (client.get(path), client.get(path)):
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["x-frame-options"] == "DENY"
        assert policy(response)["default-src"] == "'none'"
        assert "set-cookie" not in response.headers


def test_readers_pages_run_no_script_but_the_owners_analytics(client, command):
    assert "script-src" not in policy(client.get("/"))
    snippet = '<script src="https://stats.example.com/s.js"></script><script>alert(1)</script>'
    command("config", "set", "analytics", snippet)
    assert policy(client.get("/"))["script-src"].split() == [
        "'self'",
        "'sha256-bhHHL3z2vDgxUt0W3dWQOrprscmda2Y5pLsLg4GF+pI='",
        "https://stats.example.com",
    ]
    assert policy(client.get("/admin/setup"))["script-src"] == "'self'"


def test_a_post_may_show_pictures_and_recordings_from_an_http_address(client):
    allowed = policy(client.get("/"))
    assert "http:" in allowed["img-src"].split()
    assert "http:" in allowed["media-src"].split()
