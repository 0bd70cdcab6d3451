"""Files that outlast Redis, in a folder or in S3."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import fsspec
import structlog
from fsspec.implementations.local import LocalFileSystem

from brewhouse.files import replacing
from brewhouse_engine.reasons import GameReason
from brewhouse_server.settings import SettingsError

_T = TypeVar("_T")

# Anything else that fsspec takes is forgotten at exit, or depends on the working directory.
_DURABLE_URL = re.compile(r"(/|~/|file:///|s3://[^/]).*")
_READ_SECONDS = 10
_WRITE_SECONDS = 60
_LIST_SECONDS = 3600
_THREADS = 8
_S3_LIMITS = {"connect_timeout": 5, "read_timeout": 10, "retries": {"max_attempts": 1}}

_log = structlog.get_logger()


def check_url(url: str) -> str:
    if not _DURABLE_URL.fullmatch(url) or "::" in url:
        raise ValueError("it must be a folder's absolute path, or s3://bucket/prefix")
    return url


class Place:
    def __init__(self, url: str) -> None:
        self.url = url
        # A thread can't be stopped, so a store that hangs must use up only threads of its own.
        self._threads = ThreadPoolExecutor(_THREADS, "archive")
        options = {"config_kwargs": _S3_LIMITS} if url.startswith("s3:") else {}
        try:
            self._files, root = fsspec.url_to_fs(url, use_listings_cache=False, **options)
        except (ImportError, ValueError) as error:
            hint = " Install brewhouse[s3]." if url.startswith("s3:") else ""
            raise SettingsError(f"{url} can't be used: {error}.{hint}") from None
        self._root = f"{root.rstrip('/')}/"

    async def read(self, name: str) -> bytes | None:
        return await self._in_thread(lambda: self._read(self._root + name), _READ_SECONDS)

    async def write(self, name: str, data: bytes) -> None:
        await self._in_thread(lambda: self._write(self._root + name, data), _WRITE_SECONDS)

    async def names_under(self, folder: str) -> list[str]:
        paths = await self._in_thread(lambda: self._files.find(self._root + folder), _LIST_SECONDS)
        return [path.removeprefix(self._root) for path in paths]

    def _read(self, path: str) -> bytes | None:
        try:
            return bytes(self._files.cat_file(path))
        except FileNotFoundError:
            return None

    def _write(self, path: str, data: bytes) -> None:
        if not isinstance(self._files, LocalFileSystem):
            self._files.pipe_file(path, data)
            return
        # An object store makes a write whole and durable by itself. A folder has to be asked.
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(Path(path)) as file:
            file.write(data)

    async def _in_thread(self, work: Callable[[], _T], seconds: float) -> _T:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._threads.submit(work)), seconds)
        except Exception as error:
            # Each of fsspec's stores has errors of its own.
            _log.warning("archive failed", place=self.url, error=repr(error))
            raise GameReason.ARCHIVE_UNAVAILABLE.error("The archive can't be reached.") from error
