"""Asking the indexer about a text, over a socket in the blog's private folder. Imports no numpy."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from blog.content.posts.related import Entry
from blog.errors import Unavailable
from blog.store.database import Database

SOCKET_FILE = "indexer.sock"
# The longest socket path that both Linux and macOS accept.
LONGEST_PATH = 103
ANSWER_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Analysis:
    category: dict[str, Any] | None  # the likeliest: its id, name, slug, fit and words
    related: list[Entry]
    key_words: list[str]
    tags: list[str]  # best first, whether or not the text has them


def analyze(
    db: Database,
    title: str,
    text: str,
    code: str = "",
    linked: str = "",
    lang: str | None = None,
    post_id: int | None = None,
    tags: tuple[str, ...] = (),
) -> Analysis:
    """Blocks until the indexer answers. `post_id` names the post that the text is a version of."""
    document = {"title": title, "text": text, "code": code, "linked": linked, "lang": lang}
    question = {"document": document, "tags": tags, "post_id": post_id}
    try:
        with _connect(db) as channel, channel.makefile("rb") as replies:
            channel.sendall(json.dumps(question).encode() + b"\n")
            answer = json.loads(replies.readline())
    except (OSError, ValueError) as error:
        raise Unavailable("The indexer is not answering. Try again in a moment.") from error
    if "error" in answer:
        raise Unavailable(answer["error"])
    related = list(map(tuple, answer["related"]))
    return Analysis(answer["category"], related, answer["key_words"], answer["tags"])


def reachable(db: Database) -> bool:
    try:
        with _connect(db):
            return True
    except OSError:
        return False


@contextmanager
def address(db: Database) -> Iterator[str]:
    """The socket's path, by way of a short-lived link where the folder's own is too long."""
    path = db.folder / SOCKET_FILE
    if len(os.fsencode(path)) <= LONGEST_PATH:
        yield str(path)
        return
    with TemporaryDirectory() as short:
        link = Path(short, "blog")
        link.symlink_to(db.folder)
        yield str(link / SOCKET_FILE)


@contextmanager
def _connect(db: Database) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as channel:
        channel.settimeout(ANSWER_SECONDS)
        with address(db) as path:
            channel.connect(path)
        yield channel
