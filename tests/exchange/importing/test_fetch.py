import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from blog.errors import Invalid, TooLarge, Unavailable
from blog.exchange.importing.fetch import fetch, is_public
from tests.exchange.exports import item, picture, told, wxr

REDIRECTS = {"/moved.png": "/a.png", "/loop": "/loop", "/file": "file:///a.png"}


class OldSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(302 if self.path in REDIRECTS else 404 if "gone" in self.path else 200)
        self.send_header("Location", REDIRECTS.get(self.path, ""))
        self.end_headers()
        with suppress(OSError):
            while self.path == "/drip":
                self.wfile.write(b".")
                time.sleep(0.01)
            self.wfile.write(picture())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), OldSite) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def anywhere(address):
    return True


def test_only_public_addresses_pass_the_guard():
    private = (
        "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 "
        "::1 :: fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    )
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fetch_media": True},
        {"fetch_media": True, "allow_private_hosts": True, "dry_run": True},
    ],
)
def test_nothing_is_fetched_unasked_nor_from_a_private_address(load, site, options):
    report = load(wxr(item(1, "a", f'<img src="{site.url}/a.png">'), site=site.url), **options)
    assert site.asked == []
    assert f"{site.url}/a.png" in told(report)


def test_images_are_fetched_once_when_asked(load, blog, site):
    body = f'<img src="/moved.png"><a href="{site.url}/moved.png">a</a><img src="/gone.png">'
    report = load(
        wxr(item(1, "a", body), site=site.url), fetch_media=True, allow_private_hosts=True
    )
    assert site.asked == ["/moved.png", "/a.png", "/gone.png"]
    assert blog.body("a").source.count('="/media/moved-') == 2
    assert "status 404" in told(report)


def test_the_guard_is_asked_again_after_a_redirect(site):
    answers = iter([True, False])
    with pytest.raises(Invalid, match="private address"):
        fetch(f"{site.url}/moved.png", lambda address: next(answers))
    assert site.asked == ["/moved.png"]


@pytest.mark.parametrize(
    ("path", "limits", "error", "message"),
    [
        ("/a.png", {"max_bytes": 10}, TooLarge, "larger"),
        ("/drip", {"seconds": 0.1}, Unavailable, "slow"),
        ("/loop", {}, Invalid, "redirects"),
        ("/file", {}, Invalid, "Only http"),
    ],
)
def test_a_fetch_has_limits(site, path, limits, error, message):
    with pytest.raises(error, match=message):
        fetch(site.url + path, anywhere, **limits)
