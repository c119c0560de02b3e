"""The boxes that describe a recording. Its title, artist, cover and the like are kept."""

import struct

from blog.content.media.cleaning import photos, tags
from blog.content.media.cleaning.mp4 import boxes
from blog.content.media.cleaning.mp4.boxes import Box

HOLDERS = (b"udta", b"meta")
_KEPT = (
    (
        "©nam ©ART aART ©alb ©wrt ©gen gnre ©day ©grp ©cmt ©lyr ©des desc ldes cprt trkn disk cpil "
        "pgap stik pcst purl catg titl auth perf albm name chpl"
    )
    .encode("latin-1")
    .split()
)
_COVERS = (b"covr", b"artwork")
_FREE_FORM = b"----"


def blank(file: bytearray, holder: Box) -> bool:
    """Blank the rest of one of the HOLDERS. Returns whether anything is left."""
    try:
        left = (_user_data if holder.kind == b"udta" else _item_list)(file, holder)
    except (ValueError, struct.error):  # cameras write what they like here
        left = False
    if not left:
        boxes.free(file, holder)
    return left


def _user_data(file: bytearray, holder: Box) -> bool:
    left = False
    for box in boxes.between(file, holder.body, holder.end):
        if blank(file, box) if box.kind == b"meta" else _is_kept(file, box, box.kind):
            left = True
        else:
            boxes.free(file, box)
    return left


def _item_list(file: bytearray, holder: Box) -> bool:
    has_version = not file.startswith(b"hdlr", holder.body + 4)  # QuickTime's has none
    names, left = {}, False
    for box in boxes.between(file, holder.body + 4 * has_version, holder.end):
        if box.kind == b"keys":  # the items that follow go by the number of their name
            for place, key in enumerate(boxes.between(file, box.body + 8, box.end), 1):
                name = bytes(file[key.body : key.end])
                names[place.to_bytes(4)] = name.removeprefix(b"com.apple.quicktime.")
        elif box.kind == b"ilst":
            for item in boxes.between(file, box.body, box.end):
                if _is_kept(file, item, names.get(item.kind, item.kind)):
                    left = True
                else:
                    boxes.free(file, item)
        elif box.kind != b"hdlr":
            boxes.free(file, box)
    return left


def _is_kept(file: bytearray, item: Box, name: bytes) -> bool:
    if name in _COVERS:
        return all(_blank_cover(file, data) for data in boxes.inside(file, item, b"data"))
    if name == _FREE_FORM:
        name = b"".join(file[box.body + 4 : box.end] for box in boxes.inside(file, item, b"name"))
    value = bytes(file[item.body : item.end])
    return not tags.tells_place(value) if name in _KEPT else tags.is_kept(name, value)


def _blank_cover(file: bytearray, data: Box) -> bool:
    if cover := photos.blanked(bytes(file[data.body : data.end])):
        file[data.body : data.end] = cover
    return bool(cover)
