"""A process that renders for the server's threads.

The libraries hold the interpreter while they work, which would stop every reader, and only a
process can be stopped when a text takes too long.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from blog.errors import TooLarge, Unavailable

T = TypeVar("T")

MAX_SECONDS = 20  # of the processor. The longest ordinary post takes one, or ten on a Raspberry Pi.
NICENESS = 5  # readers come first


class Worker:
    """Started at its first call. It ends with this process, when its standard input closes."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Return or raise what the function does."""
        with self._turn:
            if not self._process or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    process_group=0,  # out of Ctrl-C's reach
                )
            outcome = _ask(self._process, (MAX_SECONDS, function, arguments))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _ask(process: subprocess.Popen[bytes], question: object) -> Any:
    questions, answers = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        pickle.dump(question, questions)
        questions.flush()
        return pickle.load(answers)
    process.kill()
    process.communicate()
    if process.returncode == -signal.SIGPROF:
        raise TooLarge(
            f"This text takes over {MAX_SECONDS} seconds to lay out. Split it, or simplify it.",
            "body",
        )
    raise Unavailable("The text could not be laid out. The machine may be short of memory.")


def _serve() -> None:
    os.nice(NICENESS)
    with suppress(EOFError, BrokenPipeError):
        while True:
            _answer(*pickle.load(sys.stdin.buffer))


def _answer(seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # unhandled, its signal ends the process
    try:
        outcome = function(*arguments)
    except Exception as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
