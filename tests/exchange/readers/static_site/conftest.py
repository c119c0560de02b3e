import pytest

from blog.content.redirects import normal_form
from blog.exchange.readers import formats
from blog.exchange.record import Source


class Site(dict):
    """A folder's entries, by their files."""

    @property
    def public(self):
        return {file for file, entry in self.items() if entry.status == "published"}

    @property
    def in_doubt(self):
        return {file for file, entry in self.items() if entry.in_doubt}

    def at(self, address):
        wanted = normal_form(address)
        return next(
            (file for file, entry in self.items() if wanted in map(normal_form, entry.old_urls)),
            None,
        )


@pytest.fixture
def read(write):
    """Read a folder without storing it. `posts` are the names of ordinary posts to add."""

    def run(files, posts=""):
        ordinary = dict.fromkeys(posts.split(), "---\ntitle: Rye\ndate: 2021-03-25\n---\nText")
        entries = formats.read(write(ordinary | files), Source())
        return Site({entry.file: entry for entry in entries})

    return run
