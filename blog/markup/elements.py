"""Finishing sanitised HTML for phones, keyboards and screen readers."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from blog.markup.tags import attributes, line_of, start_tag

# The theme's column is at most 44rem wide; on a smaller screen an image fills the width.
COLUMN_PIXELS = 704
MAX_TASK_LABEL = 120  # enough to tell tasks apart when a screen reader lists the checkboxes


@dataclass(frozen=True)
class Picture:
    """What the media library knows about an image. `srcset` is empty if it has one size only."""

    width: int
    height: int
    srcset: str


PictureLookup = Callable[[str], Picture | None]

_IMAGE = re.compile(r"<img [^>]*>")
_LINKED_IMAGE = re.compile(r'(<a [^>]*href="[^>]*)(>\s*<img [^>]*alt=""[^>]*>\s*</a>)')
_INPUT = re.compile(r"<input([^>]*)>(?=((?:[^<]++|<(?!/?(?:li|ul|ol|input|t[dh])\b)[^>]*>)*+))")
_PLAYER = re.compile(r"<(?:audio|video)\b")


def finish_images(html: str, pictures: PictureLookup | None) -> str:
    """Give library images their sizes, and every image an alt text, if only an empty one."""

    def finish(found: re.Match[str]) -> str:
        image = {"alt": "", **attributes(found[0])}
        source = image.get("src", "")
        if pictures and source.startswith("/media/") and (picture := pictures(source)):
            image.pop("srcset", None)
            image.pop("sizes", None)
            image |= _dimensions(picture, image.get("width", ""))
        return start_tag("img", image)

    if "<img " not in html:
        return html
    return _LINKED_IMAGE.sub(_label_link, _IMAGE.sub(finish, html))


def _dimensions(picture: Picture, chosen_width: str) -> dict[str, str]:
    chosen = int(chosen_width) if re.fullmatch(r"[1-9][0-9]{0,4}", chosen_width) else picture.width
    width = min(chosen, picture.width)
    height = max(1, round(width * picture.height / picture.width))
    values = {"width": str(width), "height": str(height)}
    if picture.srcset:
        shown = min(width, COLUMN_PIXELS)
        values |= {"srcset": picture.srcset, "sizes": f"(max-width: {shown}px) 100vw, {shown}px"}
    return values


def _label_link(found: re.Match[str]) -> str:
    """Name a link that holds only an image without alt text, for screen readers."""
    named = ' aria-label="' in found[1] or ' title="' in found[1]
    return found[0] if named else f'{found[1]} aria-label="Open the linked image"{found[2]}'


def finish_blocks(html: str) -> str:
    """Let wide tables and formulas scroll, label tasks, and keep players from downloading early."""
    html = (
        html.replace("<table", '<div class="table-scroll" tabindex="0"><table')
        .replace("</table>", "</table></div>")
        .replace('<math display="block"', '<math tabindex="0" display="block"')
    )
    return _INPUT.sub(_task, _PLAYER.sub(r'\g<0> preload="metadata"', html))


def _task(found: re.Match[str]) -> str:
    """A checkbox, named after the text that follows it. No other input survives."""
    given = attributes(found[1])
    if given.pop("type", "").lower() != "checkbox":
        return ""
    label = line_of(found[2])
    values = {"type": "checkbox", "disabled": "", "aria-label": label[:MAX_TASK_LABEL] or "Task"}
    return start_tag("input", values | given)
