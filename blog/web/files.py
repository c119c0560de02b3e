"""Serving the theme's static files and the media library from disk."""

from collections.abc import Sequence
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope

from blog.content.media import files
from blog.web.visit import Visit

FOR_GOOD = "public, max-age=31536000, immutable"
FOR_A_DAY = "public, max-age=86400"


class Files(StaticFiles):
    """Files from the first of `folders` that has them, with headers that let them be kept."""

    def __init__(self, folders: Sequence[Path]) -> None:
        super().__init__()
        self.all_directories = list(folders)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        fingerprinted = scope["query_string"].startswith(b"v=")
        # A script that another imports has no fingerprint, yet must be of the same release.
        otherwise = "no-cache" if path.endswith(".js") else FOR_A_DAY
        response.headers["cache-control"] = FOR_GOOD if fingerprinted else otherwise
        return response


def media(request: Request) -> Response:
    path, headers = files.locate(Visit(request).db, request.path_params["path"])
    response = FileResponse(path, headers=headers, stat_result=path.stat())
    unchanged = StaticFiles().is_not_modified(response.headers, request.headers)
    return NotModifiedResponse(response.headers) if unchanged else response
