"""The process behind `cleaner.Cleaner`: it reads files, and writes what they become."""

import pickle
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

from blog.content.media.cleaner import Cleaned
from blog.content.media.cleaning import formats
from blog.errors import Invalid, TooLarge

MAX_MEMORY = 300 << 20  # beside the server and the indexer, this fits in 512 MiB
MAX_SECONDS = 300  # for one file, on the slowest machine


def main() -> None:
    with suppress(ValueError):  # a lower limit is in force, or the system has none of the kind
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    with suppress(OSError):  # Linux, short of memory, then ends this process and not the server
        Path("/proc/self/oom_score_adj").write_text("1000")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        signal.alarm(MAX_SECONDS)
        pickle.dump(_answer(), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()
        signal.alarm(0)


def _answer() -> Cleaned | Invalid:
    data, extension, name = pickle.load(sys.stdin.buffer)
    try:
        return formats.clean(data, extension, name)
    except Invalid as refusal:
        return refusal
    except MemoryError:
        return TooLarge(
            f"{name} needs more than {MAX_MEMORY >> 20} MB of memory to process. "
            "Save a smaller or simpler copy.",
            "file",
        )


main()
