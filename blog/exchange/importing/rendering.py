"""Checks and renders an import's posts in order, on the spare cores as well if there are many."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from blog.content.media import library
from blog.content.posts import manuscript
from blog.content.posts.manuscript import Manuscript, Prepared
from blog.errors import Invalid
from blog.markup.elements import PictureLookup

T = TypeVar("T")
Outcome = Prepared | Invalid

# A worker takes as long to start as this much text takes to render.
WORTH_WORKERS = 2_000_000
# Past this many, the one process that writes to the database cannot keep up with them.
MAX_WORKERS = 3
CHUNK_CHARACTERS = 100_000
# Chunks waiting for each worker: enough to last while this process writes a batch.
QUEUED = 5
MAX_CHUNKS_HELD = 60


def workers_for(characters: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(MAX_WORKERS, (cores or 1) - 1) if characters >= WORTH_WORKERS else 0


def prepare_all(
    items: Iterable[tuple[T, Manuscript]], workers: int, pictures: PictureLookup
) -> Generator[tuple[T, Outcome], None, None]:
    """Yield each manuscript checked and rendered, in order, by a worker or this process."""
    held: deque[tuple[tuple[T, ...], Future[list[Outcome]]]] = deque()
    with ExitStack() as stack:
        if workers:
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
            stack.callback(pool.shutdown, cancel_futures=True)
        for chunk in _chunks(items):
            keys, manuscripts = zip(*chunk, strict=True)
            has_room = sum(not future.done() for _, future in held) < QUEUED * workers
            # Only this process can ask the library for an image's size.
            if has_room and not any(library.URL_PREFIX in each.body for each in manuscripts):
                held.append((keys, pool.submit(_prepare, manuscripts, None)))
            else:
                held.append((keys, Future()))
                held[-1][1].set_result(_prepare(manuscripts, pictures))
            while held and (held[0][1].done() or len(held) > MAX_CHUNKS_HELD):
                keys, future = held.popleft()
                yield from zip(keys, future.result(), strict=True)
        for keys, future in held:
            yield from zip(keys, future.result(), strict=True)


def _chunks(items: Iterable[tuple[T, Manuscript]]) -> Iterator[list[tuple[T, Manuscript]]]:
    chunk, characters = [], 0
    for item in items:
        chunk.append(item)
        characters += max(len(item[1].body), CHUNK_CHARACTERS // 100)
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _prepare(manuscripts: Iterable[Manuscript], pictures: PictureLookup | None) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for given in manuscripts:
        try:
            outcomes.append(manuscript.prepare(given, pictures))
        except Invalid as error:
            outcomes.append(error)
    return outcomes


def _start_worker() -> None:
    """Make a worker ignore Ctrl-C, and exit when its parent dies."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
