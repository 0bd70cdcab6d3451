"""Serves the web client's files."""

import mimetypes
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

import brewhouse_web

WEB_FOLDER = Path(brewhouse_web.__file__).parent

# The machine's own list may lack these or have them wrong, and then a browser refuses the file.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    # Names don't change with content, so a browser must ask, and is told 304.
    "cache-control": "no-cache",
}


def web_files(folder: Path) -> ASGIApp:
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    return GZipMiddleware(_WebFiles(directory=folder), minimum_size=1, compresslevel=4)


def text_response(status: int, text: str) -> Response:
    return PlainTextResponse(f"{text}\n", status, {"cache-control": "no-store"})


class _WebFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            # Neither hidden files nor those that make the folder a Python package are pages.
            if any(part.startswith((".", "__")) for part in Path(path).parts):
                raise HTTPException(404)
            response = await super().get_response("index.html" if path == "." else path, scope)
        except HTTPException:
            return text_response(404, "There is no such page.")
        response.headers.update(_HEADERS)
        return response
