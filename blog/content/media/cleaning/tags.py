"""Which of a recording's tags and captions are kept, whatever holds them."""

import re

_DESCRIBING = re.compile(
    rb"(?:sub)?title|displayname|artists?|album.*|author|composer|performer|publisher|genre"
    rb"|date.*|year|track.*|disc.*|part_number|total.*|language|isrc|copyright|license"
    rb"|comment|description|synopsis|(?:unsynced)?lyrics|artwork|chapter\d+(?:name|url)?"
    # Players go by these.
    rb"|duration|encoder|replaygain_.*|r128_.*|itun.*|waveformat.*|loop.*|(?:alpha|stereo)_mode",
    re.IGNORECASE,
)
_PLACE = re.compile(
    rb"\d\.\d{3,12}+[^\d\r\n]{1,30}\d{1,5}\.\d{3}"  # a pair of decimals, as in 48.858, 2.294
    rb"|[+-]\d\d\.\d+[+-]\d{3}"  # ISO 6709
    rb"|\d ?(?:\xc2?\xb0|deg) ?\d+(?:\.\d+)? ?(?:'|\xe2\x80\xb2)"  # degrees and minutes
    rb"|(?:gps|\blat|\blong?|latitude|longitude)\W{1,5}[NSEW]? ?\d+[.,]\d",
    re.IGNORECASE,
)
# Dash cameras write their position in captions, as figures or in a cipher that is mostly signs.
_LETTERS = bytes([*range(65, 91), *range(97, 123), *range(128, 256)])
MIN_LETTERS_IN_SPEECH = 0.6


def tells_place(text: bytes) -> bool:
    """Whether text in UTF-8, UTF-16 or Latin-1 holds coordinates."""
    return _PLACE.search(text.replace(b"\0", b"")) is not None


def is_kept(name: bytes, value: bytes) -> bool:
    """Whether a tag is known to describe the work, and gives no coordinates."""
    return _DESCRIBING.fullmatch(name) is not None and not tells_place(value)


def is_speech(captions: bytes) -> bool:
    """Whether a text track holds subtitles or chapter names, and not a camera's log."""
    text = b"".join(captions.split())
    others = len(text.translate(None, _LETTERS))
    return others <= len(text) * (1 - MIN_LETTERS_IN_SPEECH) and not tells_place(captions)
