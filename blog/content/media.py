"""The media library."""

from sqlalchemy import Connection

from blog.markup.elements import PictureLookup


def pictures(conn: Connection) -> PictureLookup:
    return lambda src: None
