"""API tokens. Only a digest of each is stored."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select

from blog.content import text
from blog.content.accounts.accounts import MAX_NAME_LENGTH, digest, new_secret
from blog.errors import Conflict, NotFound
from blog.store.access_tables import tokens
from blog.store.columns import now

PREFIX = "kindred_"  # so that people and secret scanners can tell what it is


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    can_write: bool
    created_at: datetime

    @property
    def scope(self) -> str:
        return "read-write" if self.can_write else "read-only"


_ALL = select(*tokens.c["name", "can_write", "created_at"]).order_by(tokens.c.id)
_BY_DIGEST = _ALL.where(tokens.c.digest == bindparam("digest"))


def create(conn: Connection, name: str, *, can_write: bool) -> str:
    """Make a token and return its secret, which cannot be read again."""
    name = text.line(name, "name", MAX_NAME_LENGTH, required=True)
    if conn.scalar(select(tokens.c.id).filter_by(name=name)):
        raise Conflict(f"There is already a token called “{name}”.")
    secret = PREFIX + new_secret()
    row = {"name": name, "digest": digest(secret), "can_write": can_write, "created_at": now()}
    conn.execute(insert(tokens), row)
    return secret


def find(conn: Connection, secret: str) -> Token | None:
    row = conn.execute(_BY_DIGEST, {"digest": digest(secret)}).first()
    return Token(*row) if row else None


def everything(conn: Connection) -> list[Token]:
    return [Token(*row) for row in conn.execute(_ALL)]


def revoke(conn: Connection, name: str) -> None:
    if not conn.execute(delete(tokens).filter_by(name=name)).rowcount:
        raise NotFound(f"There is no token called “{name}”.")
