"""The media library."""

from datetime import datetime
from typing import Annotated

from pydantic import WithJsonSchema
from sqlalchemy import Connection
from starlette.datastructures import UploadFile
from typing_extensions import TypedDict

from blog.content.media import library
from blog.web.api import post_shapes
from blog.web.api.core import paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Input, Multipart, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostCard

Alt = Annotated[str, about("Describes it to those who cannot see it.", max_length=library.MAX_ALT)]


class MediaQuery(Paged):
    q: Annotated[str, about("Words in its name or alt text.", max_length=library.MAX_NAME)] = ""
    kind: library.Kind | None = None


class Upload(Multipart):
    file: Annotated[
        UploadFile,
        WithJsonSchema({"type": "string", "format": "binary"}),
        about(
            f"An image of up to {library.MAX_IMAGE_BYTES >> 20} MB, or a recording or PDF of up to"
            f" {library.MAX_BYTES >> 20} MB."
        ),
    ]
    alt: Alt = ""


class MediaChanges(Input):
    alt: Alt


class Deletion(Input):
    force: Annotated[bool, about("Delete it even if a post or a setting uses it.")] = False


class MediaFile(TypedDict):
    id: int
    name: Annotated[str, about("As it was uploaded.")]
    kind: library.Kind
    content_type: str
    size: Annotated[int, about("In bytes.")]
    width: int | None
    height: int | None
    alt: str
    created_at: datetime
    url: str
    path: Annotated[str, about("Its address within a post, which survives a move of the blog.")]
    markdown: Annotated[str, about("What to put in a post to show it.")]


def list_media(call: Call, conn: Connection, query: MediaQuery) -> List[MediaFile]:
    """List files.

    Newest first.
    """
    rows = library.newest(conn, query.q, query.kind, limit=query.probe, before=query.number())
    return paging.page(
        call, query, rows, lambda item: item.id, lambda items: [_file(call, i) for i in items]
    )


def upload_media(call: Call, body: Upload) -> MediaFile:
    """Upload a file.

    Photos are turned upright and resized, and location data is removed. Sending the same bytes
    again gives the same file.
    """
    item = library.add(call.db, body.file.file, body.file.filename or "", body.alt).item
    call.locate("media", item.id)
    return _stamped(call, item)


def read_media(call: Call, conn: Connection, id: int) -> MediaFile:
    """Read a file's details."""
    return _stamped(call, library.by_id(conn, id))


def list_media_uses(call: Call, conn: Connection, id: int) -> List[PostCard]:
    """List the posts that use a file.

    Drafts and the trash count too.
    """
    users = library.used_by(conn, library.by_id(conn, id))
    return paging.whole([post_shapes.card(call, post) for post in users])


def update_media(call: Call, conn: Connection, id: int, body: MediaChanges) -> MediaFile:
    """Change a file's alt text."""
    call.require(_fingerprint(library.by_id(conn, id)))
    return _stamped(call, library.set_alt(conn, id, body.alt))


def delete_media(call: Call, id: int, query: Deletion) -> None:
    """Delete a file.

    One that is in use is refused with 409, unless `force` is set.
    """
    with call.db.read() as conn:
        call.require(_fingerprint(library.by_id(conn, id)))
    library.delete(call.db, id, even_if_used=query.force)


def _fingerprint(item: library.Item) -> object:
    return item.id, item.alt


def _stamped(call: Call, item: library.Item) -> MediaFile:
    call.stamp(_fingerprint(item))
    return _file(call, item)


def _file(call: Call, item: library.Item) -> MediaFile:
    return {
        "id": item.id,
        "name": item.name,
        "kind": item.kind,
        "content_type": item.content_type,
        "size": item.size,
        "width": item.width,
        "height": item.height,
        "alt": item.alt,
        "created_at": item.created_at,
        "url": call.site + item.url,
        "path": item.url,
        "markdown": item.markdown,
    }
