import json

import pytest

from blog.content import settings


@pytest.fixture
def broken(command):
    """What `blog links` says: each target's suggestion, and whether it is sure."""

    def run():
        rows = map(json.loads, command("links", "--json").stdout.splitlines())
        return {row["target"]: (row["suggestion"], row["sure"]) for row in rows}

    return run


@pytest.fixture
def set_url(db):
    def change(url):
        with db.write() as conn:
            settings.change(conn, {"url": url})

    return change
