"""Pictures written into a post as data: addresses, which would keep their location data."""

import base64
import re
from contextlib import suppress

from blog.content import media
from blog.errors import Invalid
from blog.store.database import Database

# In rendered HTML, so that an address quoted in a code block is not taken for a picture.
_SHOWN = re.compile(r'<img [^>]*?src="(data:image/(\w+);base64,([^"]+))"', re.IGNORECASE)


def moved_to_library(db: Database, source: str, html: str) -> str:
    """The source, with each picture that its `html` embeds stored as if it had been uploaded."""
    for address, extension, encoded in dict.fromkeys(_SHOWN.findall(html)):
        if address in source:
            with suppress(Invalid, ValueError):  # a damaged one stays as it was written
                added = media.add(db, base64.b64decode(encoded + "=="), f"image.{extension}")
                source = source.replace(address, added.item.url)
    return source
