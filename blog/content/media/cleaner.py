"""Has uploads cleaned by a worker, where a crash or a lack of memory costs only the upload."""

from dataclasses import dataclass, field
from typing import IO, Any

from blog.errors import BlogError, Invalid, TooLarge
from blog.worker import Worker

MAX_MEMORY = 300 << 20  # beside the server and the indexer, this fits in 512 MiB
MAX_SECONDS = 300  # for one file, on the slowest machine

_WORKER = Worker(MAX_SECONDS, idle_seconds=3, memory=MAX_MEMORY)


@dataclass(frozen=True)
class Cleaned:
    data: bytes | bytearray
    extension: str
    width: int | None = None
    height: int | None = None
    copies: dict[int, bytes] = field(default_factory=dict)  # smaller ones, by width


@dataclass(frozen=True)
class _Contents:
    """Reaches the worker as bytes, which this process holds only while it sends them."""

    file: IO[bytes]

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (self.file.read(),)


def clean(file: IO[bytes], extension: str, name: str) -> Cleaned:
    """Clean what is left to read of a file, or raise Invalid with the reason."""
    try:
        return _WORKER.call(_clean, _Contents(file), extension, name)
    except MemoryError as error:
        raise TooLarge(
            f"{name} needs more than {MAX_MEMORY >> 20} MB of memory to process. "
            "Save a smaller or simpler copy.",
            "file",
        ) from error
    except BlogError:
        raise
    except Exception as error:  # a crash, or a parser that lost its way
        raise Invalid(
            f"{name} could not be processed: it is damaged, or needs more memory or time than "
            "an upload may take. Save a smaller copy, and try that.",
            "file",
        ) from error


def _clean(data: bytes, extension: str, name: str) -> Cleaned:
    from blog.content.media.cleaning import formats  # only the worker loads these libraries

    return formats.clean(data, extension, name)
