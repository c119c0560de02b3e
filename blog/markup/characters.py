"""Text that can be stored, shown and put in an XML feed."""

import re

_NONCHARACTERS = "\ufdd0-\ufdef\ufffe\uffff"
_UNPRINTABLE = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff{_NONCHARACTERS}]")
_LINE_BREAKS = "\r\x0b\x0c\x85"


def printable(text: str) -> str:
    """Drop control characters and lone surrogates, keeping tabs and every kind of line break."""
    return _UNPRINTABLE.sub(
        lambda found: "\n" if found[0] in _LINE_BREAKS else "", text.replace("\r\n", "\n")
    )
