"""Blanking every byte of a film or a sound recording that a player has no use for.

Phones put their position in a tag, drones in subtitles, action cameras in a track of sensor
readings, and dash cameras between the frames.
"""

from collections.abc import Sequence

from blog.content.media.cleaning import tags
from blog.content.media.cleaning.mp4 import boxes, frames, labels, samples
from blog.content.media.cleaning.mp4.boxes import Box, inside, number
from blog.content.media.cleaning.mp4.samples import Span

# The boxes that are kept, by the box that they are in.
_PLAYED = {
    b"": (b"ftyp", b"styp", b"moov", b"mdat", b"moof", b"mfra", b"sidx"),
    b"moov": (b"mvhd", b"iods", b"trak", b"mvex"),
    b"trak": (b"tkhd", b"tapt", b"tref", b"edts", b"mdia"),
    b"mdia": (b"mdhd", b"hdlr", b"elng", b"minf"),
    b"moof": (b"mfhd", b"traf"),
}
_SOUND, _PICTURES, _TIMECODE = b"soun", (b"vide", b"auxv"), b"tmcd"
_CAPTIONS = (b"text", b"sbtl")
_CAPTION_LOOKS = (b"styl", b"encd", b"hlit", b"hclr", b"href", b"tbox", b"twrp")


def blank(file: bytearray) -> None:
    whole = Box(b"", 0, 0, len(file))
    [movie], fragments = inside(file, whole, b"moov"), inside(file, whole, b"moof")
    streamed = samples.in_fragments(file, movie, fragments)
    kept: list[Span] = []
    for track in inside(file, movie, b"trak"):
        [header] = inside(file, track, b"tkhd")
        track_id = number(file, header.body + (20 if file[header.body] else 12))
        if (played := _played(file, track, streamed.get(track_id, []))) is not None:
            kept += played
        elif not fragments:  # their offsets may count from its samples, so there it stays, empty
            boxes.free(file, track)
    _zero_the_rest(file, inside(file, whole, b"mdat"), kept)
    _keep_played(file, whole)


def _played(file: bytearray, track: Box, streamed: Sequence[Span]) -> list[Span] | None:
    """The samples of a track, cleaned. None if the track is to go."""
    [handler] = inside(file, track, b"mdia", b"hdlr")
    kind = bytes(file[handler.body + 8 : handler.body + 12])
    if kind not in (_SOUND, _TIMECODE, *_PICTURES, *_CAPTIONS):
        return None
    [table] = inside(file, track, b"mdia", b"minf", b"stbl")
    spans = [*samples.in_tables(file, table, kind == _SOUND), *streamed]
    if any(not 0 <= start <= end <= len(file) for start, end in spans):
        raise ValueError("a sample is outside the file")
    if kind in _PICTURES:
        frames.blank(file, inside(file, table, b"stsd")[0], spans)
    return None if kind in _CAPTIONS and not _are_speech(file, spans) else spans


def _are_speech(file: bytearray, captions: Sequence[Span]) -> bool:
    """A caption is the length of its text, the text, and perhaps boxes about its looks."""
    texts = []
    for start, end in captions:
        stop = start + 2 + int.from_bytes(file[start : start + 2])
        if stop != end and not file.startswith(_CAPTION_LOOKS, stop + 4, end):
            return False
        texts.append(file[start + 2 : stop])
    return tags.is_speech(b" ".join(texts))


def _zero_the_rest(file: bytearray, stores: Sequence[Box], kept: list[Span]) -> None:
    """Zero what lies in the boxes of samples but is not among those kept."""
    waiting = sorted(kept, reverse=True)
    for store in stores:
        at = store.body
        while waiting and waiting[-1][0] < store.end:
            start, end = waiting.pop()
            boxes.zero(file, at, start)
            at = max(at, end)
        boxes.zero(file, at, store.end)


def _keep_played(file: bytearray, parent: Box) -> None:
    for box in boxes.between(file, parent.body, parent.end):
        if box.kind in labels.HOLDERS:
            labels.blank(file, box)
        elif box.kind not in _PLAYED[parent.kind]:
            boxes.free(file, box)
        elif box.kind in _PLAYED:
            _keep_played(file, box)
