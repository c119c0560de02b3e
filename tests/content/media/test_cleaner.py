"""Uploads to a real server that are too much for it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from blog.web.admin.access import SESSION_COOKIE
from tests.support import eventually, log_in

DRAWING = b'<svg xmlns="http://www.w3.org/2000/svg">%s</svg>'
SMALL = DRAWING % b"<g/>"


@pytest.fixture
def upload(db, server):
    server.http.cookies.set(SESSION_COOKIE, log_in(db))
    return lambda data: server.http.post(
        "/admin/media", files={"file": ("file", data)}, headers={"accept": "application/json"}
    )


def cleaners(server):
    return [child for child in server.children() if "blog.worker" in child.cmdline()]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_file_that_needs_too_much_memory_is_refused_and_a_phone_photo_is_not(upload):
    refused = upload(DRAWING % (b"<g/>" * 6_000_000))
    assert (refused.status_code, "MB of memory" in refused.text) == (413, True)
    photo = BytesIO()
    Image.new("RGB", (8160, 6120)).save(photo, "JPEG", progressive=True)
    assert upload(photo.getvalue()).status_code == 200


def test_a_cleaner_that_is_killed_costs_one_upload_and_an_idle_one_ends(server, upload):
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(upload, DRAWING % (b"<g/>" * 1_000_000))
        eventually(lambda: cleaners(server))[0].kill()
    assert "could not be processed" in sending.result().json()["detail"]
    assert upload(SMALL).status_code == 200
    eventually(lambda: len(server.children()) == 1)
