"""Serves the web client's files."""

import asyncio
import gzip
import mimetypes
from pathlib import Path

from aiohttp import web

import brewhouse_web
from brewhouse_gateway.http.compression import accepts_gzip, note_gzip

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


async def serve_file(
    folder: Path, request: web.BaseRequest, headers: dict[str, str]
) -> web.Response:
    name = Path(request.path.lstrip("/") or "index.html")
    zipped = accepts_gzip(request.headers.get("accept-encoding", ""))
    known = [tag.value for tag in request.if_none_match or ()]
    try:
        tag, content = await asyncio.to_thread(_read, folder, name, known, zipped)
    except (OSError, ValueError):
        return text_response(404, "There is no such page.", headers)
    headers = headers | _HEADERS | {"etag": f'"{tag}"'}
    note_gzip(headers, zipped=zipped and content is not None)
    if content is None:
        return web.Response(status=304, headers=headers)
    kind = _TYPES.get(name.suffix) or mimetypes.guess_type(name)[0] or "text/plain"
    charset = "utf-8" if kind.startswith("text/") else None
    return web.Response(body=content, content_type=kind, charset=charset, headers=headers)


def text_response(status: int, text: str, headers: dict[str, str]) -> web.Response:
    headers = headers | {"cache-control": "no-store"}
    return web.Response(status=status, text=f"{text}\n", headers=headers)


def _read(folder: Path, name: Path, known: list[str], zipped: bool) -> tuple[str, bytes | None]:
    """A file's ETag, and its content unless that ETag is known."""
    path = (folder / name).resolve(strict=True)
    # Neither hidden files nor those that make the folder a Python package are pages.
    hidden = any(part.startswith((".", "__")) for part in name.parts)
    if hidden or not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise FileNotFoundError(name)
    stat = path.stat()
    if (tag := f"{stat.st_mtime_ns:x}-{stat.st_size:x}") in known:
        return tag, None
    content = path.read_bytes()
    return tag, gzip.compress(content, compresslevel=4) if zipped else content
