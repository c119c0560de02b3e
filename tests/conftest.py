import os
from types import SimpleNamespace

import pytest
from argon2 import PasswordHasher
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from starlette.testclient import TestClient

from blog.cli.main import main
from blog.content.accounts import accounts
from blog.content.posts import writing
from blog.content.posts.manuscript import Manuscript
from blog.store import columns
from blog.store.database import Database
from blog.web.admin.access import SESSION_COOKIE
from blog.web.app import create_app
from tests.support import Server, log_in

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
        return writing.create(db, Manuscript(title, body, **{"status": "published"} | fields))

    return save


@pytest.fixture
def set_clock(monkeypatch):
    """Stop this process's clock at a given moment."""
    return lambda moment: monkeypatch.setattr(
        columns, "datetime", SimpleNamespace(now=moment.astimezone)
    )


@pytest.fixture
def client(db):
    """An anonymous reader."""
    with TestClient(create_app(db), follow_redirects=False) as reader:
        yield reader


@pytest.fixture
def admin(db, client):
    """The owner, logged in to the same application as `client`."""
    owner = TestClient(client.app, follow_redirects=False)
    owner.cookies.set(SESSION_COOKIE, log_in(db))
    return owner


@pytest.fixture
def command(db):
    """Run `blog ...` on the test's blog, in this process."""

    def run(*arguments, typed=None):
        arguments = ["--data", str(db.folder), *map(str, arguments)]
        return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)

    return run


@pytest.fixture
def server(db):
    """A real `blog serve` on the test's blog, with its indexer."""
    with Server(db.folder) as running:
        yield running


@pytest.fixture(autouse=True, scope="session")
def _quick_password_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_hasher", lambda: PasswordHasher(1, 8, 1))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
