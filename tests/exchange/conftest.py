import pytest

from blog.content import redirects
from blog.content.posts import reading, selection
from blog.exchange.importing.importer import import_path
from blog.exchange.record import Options


@pytest.fixture
def write(tmp_path):
    """Save files, given by path, in a folder of their own, and return the folder."""

    def save(files, folder="old"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return save


@pytest.fixture
def load(db, write):
    """Import one file's content, or a folder of files, and return the report."""

    def run(content, name="export", **options):
        path = write(content) if isinstance(content, dict) else write({name: content}) / name
        return import_path(db, path, Options(**options))

    return run


class Blog:
    """What the owner sees."""

    def __init__(self, db):
        self.db = db

    @property
    def posts(self):
        with self.db.read() as conn:
            found = selection.newest(conn, selection.Selection(owner=True, kind=None), -1)
        return {post.slug: post for post in found}

    def each(self, field):
        return {slug: getattr(post, field) for slug, post in self.posts.items()}

    @property
    def filing(self):
        return {
            slug: (post.category and post.category.name, [tag.name for tag in post.tags])
            for slug, post in self.posts.items()
        }

    def body(self, slug):
        with self.db.read() as conn:
            return reading.body(conn, self.posts[slug])

    def redirect(self, address):
        with self.db.read() as conn:
            return redirects.resolve(conn, address)


@pytest.fixture
def blog(db):
    return Blog(db)
