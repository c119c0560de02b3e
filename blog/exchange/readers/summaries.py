"""Most summaries in an export are a post's first words, cut off. Some are the author's own."""

import html
import re

COMPARED = 30
# Anything longer is a second copy of the post, in part or in other markup.
LONGEST = 500

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def own(summary: str, body: str) -> str:
    """The summary, unless a reader would meet its words again in the HTML of `body`."""
    if not summary or len(summary) > LONGEST or _TAG.search(summary):
        return ""
    words = "".join(html.unescape(_TAG.sub("", body)).split())
    return "" if "".join(summary.split())[:COMPARED].rstrip("[….]") in words else summary
