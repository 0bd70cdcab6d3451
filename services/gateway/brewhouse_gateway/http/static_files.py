"""Serves the browser client's files."""

import gzip
import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import brewhouse_web
from brewhouse_gateway.http.asgi import Send, respond, respond_with_text

WEB_FOLDER = Path(brewhouse_web.__file__).parent

# No segment starts with a dot, so none can leave the folder.
_PLAIN_PATH = re.compile(r"(/[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}){1,8}")
# Not `mimetypes`, which takes its answers from the machine's own files.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".ico": "image/x-icon",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",
    # Names don't change with content, so a browser must ask, and is told 304.
    "cache-control": "no-cache",
    "vary": "Accept-Encoding",
}


class _Content(NamedTuple):
    plain: bytes
    compressed: bytes
    tag: str


async def serve_file(folder: Path, path: str, request: Mapping[str, str], send: Send) -> None:
    path = "/index.html" if path == "/" else path
    file = folder / path.lstrip("/")
    content = _content_of(file) if _PLAIN_PATH.fullmatch(path) else None
    if content is None:
        await respond_with_text(send, 404, "There is no such page.")
        return
    headers = {**_HEADERS, "etag": content.tag}
    if content.tag in request.get("if-none-match", ""):
        await respond(send, 304, headers)
        return
    headers["content-type"] = _TYPES.get(file.suffix, "text/plain; charset=utf-8")
    if re.search(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", request.get("accept-encoding", "")):
        await respond(send, 200, {**headers, "content-encoding": "gzip"}, content.compressed)
    else:
        await respond(send, 200, headers, content.plain)


def _content_of(file: Path) -> _Content | None:
    try:
        return _load(file, file.stat().st_mtime_ns)
    except OSError:
        return None


@lru_cache(maxsize=512)
def _load(file: Path, _modified_ns: int) -> _Content:
    plain = file.read_bytes()
    tag = f'W/"{hashlib.sha256(plain).hexdigest()[:20]}"'
    return _Content(plain, gzip.compress(plain, mtime=0), tag)
