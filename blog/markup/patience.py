"""Giving up on work that takes too long, even inside one match of a regular expression."""

import signal
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class _Exhausted(BaseException):
    """No library's `except Exception` can swallow it."""


class Patience:
    """Processor time to share between attempts. It uses a signal, so it needs the main thread."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds

    def attempt(self, work: Callable[[], T]) -> T | None:
        """The result, or None if the time ran out."""
        if self._left <= 0:
            return None
        started = time.process_time()
        signal.signal(signal.SIGVTALRM, _give_up)
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, self._left)
                return work()
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                self._left -= time.process_time() - started
        except _Exhausted:
            self._left = 0
            return None


def _give_up(number: int, frame: object) -> None:
    raise _Exhausted
