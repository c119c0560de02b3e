from datetime import UTC, datetime, timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.content import settings


class Shown:
    """A response, read as a page."""

    def __init__(self, response):
        self.status = response.status_code
        self.source = response.text
        self._tree = LexborHTMLParser(response.text)

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self._tree.css(selector)]

    def values(self, selector, attribute="href"):
        return [node.attributes[attribute] for node in self._tree.css(selector)]

    def typed(self, selector):
        return self._tree.css_first(selector).text()


@pytest.fixture
def read(client):
    def get(path, status=200):
        page = Shown(client.get(path))
        assert page.status == status
        return page

    return get


@pytest.fixture
def send(client):
    return lambda path, form, **options: Shown(client.post(path, data=form, **options))


@pytest.fixture
def configure(db):
    def change(**typed):
        with db.write() as conn:
            settings.change(conn, typed)

    return change


@pytest.fixture
def series(publish):
    """Publish "Post 1", "Post 2" and so on, a day apart."""

    def several(count, **fields):
        first = datetime(2024, 3, 1, 12, tzinfo=UTC)
        return [
            publish(f"Post {day + 1}", published_at=first + timedelta(days=day), **fields)
            for day in range(count)
        ]

    return several
