"""Has uploads cleaned in another process, where a crash or a lack of memory costs only the upload.

The process is kept between files, since an import brings thousands, and ends when none follows.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock, Timer
from typing import IO, cast

from blog.errors import Invalid, Unavailable

IDLE_SECONDS = 3
# Keeps glibc from holding on to what one file freed, which would count against the next.
_ALLOCATION = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(8 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}


@dataclass(frozen=True)
class Cleaned:
    data: bytes | bytearray
    extension: str
    width: int | None = None
    height: int | None = None
    copies: dict[int, bytes] = field(default_factory=dict)  # smaller ones, by width


class Cleaner:
    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: Timer | None = None

    def clean(self, file: IO[bytes], extension: str, name: str) -> Cleaned:
        """Clean what is left to read of a file, or raise Invalid with the reason."""
        with self._lock:
            process = self._running()
            asking, answering = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
            answer = None
            try:
                with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
                    pickle.dump((file.read(), extension, name), asking, pickle.HIGHEST_PROTOCOL)
                    asking.flush()
                    answer = pickle.load(answering)
            finally:
                if answer is None:
                    self._end()
            self._idle = Timer(IDLE_SECONDS, self._rest)
            self._idle.daemon = True
            self._idle.start()
        if answer is None:
            raise Invalid(
                f"{name} could not be processed: it is damaged, or needs more memory or time than "
                "an upload may take. Save a smaller copy, and try that.",
                "file",
            )
        if isinstance(answer, Invalid):
            raise answer
        return answer

    def _running(self) -> subprocess.Popen[bytes]:
        if self._idle:
            self._idle.cancel()
        if self._process is None or self._process.poll() is not None:
            self._end()
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-W", "ignore", "-m", "blog.content.media.cleaning"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ALLOCATION,
                    process_group=0,  # out of Ctrl-C's reach; it ends when its input closes
                )
            except OSError as error:
                raise Unavailable(f"The file could not be processed: {error.strerror}.") from error
        return self._process

    def _rest(self) -> None:
        with self._lock:
            self._end()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()
