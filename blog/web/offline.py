"""The readers' routes for a command, which has no server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import cast

from sqlalchemy import Connection
from starlette.applications import Starlette

from blog.store.database import Database
from blog.web.app import create_app
from blog.web.probe import Probe


@contextmanager
def probing(db: Database) -> Iterator[tuple[Connection, Probe]]:
    """A snapshot, and the site as readers would be served from it."""
    front = create_app(db)
    with closing(front.editions):
        edition = front.editions.current()
    with db.read() as conn:
        yield conn, Probe(cast(Starlette, front.app), edition, conn)
