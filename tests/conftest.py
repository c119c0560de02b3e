import pytest
from hypothesis import HealthCheck, settings

from blog.content import posts
from blog.content.manuscript import Manuscript
from blog.store.database import Database

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def db(tmp_path):
    with Database(tmp_path / "blog") as database:
        yield database


@pytest.fixture
def publish(db):
    """Save a post, published unless a status says otherwise."""

    def save(title="A post", body="Some words.", **fields):
        return posts.create(db, Manuscript(title, body, **{"status": "published"} | fields))

    return save
