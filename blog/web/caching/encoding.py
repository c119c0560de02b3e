"""Whether a client takes gzip."""

import re
from functools import lru_cache

_GZIP = re.compile(rb"(?:^|,)\s*+gzip\s*+(?!;\s*q=0(?:\.0*)?\s*(?:,|$))(?:[;,]|$)", re.I)


@lru_cache(maxsize=32)  # there are about as many values as there are browsers
def takes_gzip(accept_encoding: bytes) -> bool:
    """Whether the header names gzip, other than to refuse it with `q=0`."""
    return _GZIP.search(accept_encoding) is not None
