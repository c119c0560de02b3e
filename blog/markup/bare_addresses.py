"""Where a web address that is typed into prose begins and ends."""

import re
from collections.abc import Iterator

_LETTERS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PUNCTUATION = "\u3000-\u303f\uff00-\uffef“”"
UNSPACED = re.compile(f"[{_LETTERS}{_PUNCTUATION}]")  # scripts that leave no space around one

_ADDRESS = re.compile(rf"\bhttps?://\w[^\s<>\"{_PUNCTUATION}]*", re.ASCII | re.IGNORECASE)
_HOST = re.compile(r"[^/]*//[^/?#]*")
_PROSE_AGAIN = re.compile(f"(?<=[a-zA-Z0-9])[{_LETTERS}]")
_SENTENCE_PUNCTUATION = ".,;:!?'*’»…"


def spans(text: str) -> Iterator[tuple[int, int]]:
    """In "见https://example.org/rye了解", the address ends with its last Latin letter."""
    position = 0
    while found := _ADDRESS.search(text, position):
        start, address = found.start(), found[0]
        # One that is set off by a space may have such a word in its path, but not in its host.
        is_run_in = start > 0 and UNSPACED.match(text, start - 1)
        host = None if is_run_in else _HOST.match(address)
        if prose := _PROSE_AGAIN.search(host[0] if host else address):
            address = address[: prose.start()]
        position = start + len(address)
        yield start, start + len(_without_trailing_punctuation(address))


def _without_trailing_punctuation(url: str) -> str:
    """Leave out the sentence's full stop or bracket, but keep the one in /wiki/Mercury_(planet)."""
    bare = url.rstrip(_SENTENCE_PUNCTUATION + ")]")
    if bare.count("(") > bare.count(")") and url.startswith(")", len(bare)):
        return bare + ")"
    return bare
