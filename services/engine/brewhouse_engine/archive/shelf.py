"""The archive's files, in a folder or in any store that fsspec reaches."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import fsspec
import structlog
from fsspec.implementations.local import LocalFileSystem

from brewhouse.files import replacing
from brewhouse.runtime.settings import SettingsError
from brewhouse_engine.reasons import GameReason

_T = TypeVar("_T")

_NAME = re.compile(r"/([a-z2-7]{24})\.jsonl\.gz$")
_READ_SECONDS = 10
_WRITE_SECONDS = 60
_LIST_SECONDS = 3600

_log = structlog.get_logger()


class Shelf:
    """A game is `games/AB/ID.jsonl.gz`, where AB is the start of its id."""

    def __init__(self, url: str) -> None:
        try:
            self._files, root = fsspec.url_to_fs(url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            hint = " Install brewhouse[s3]." if url.startswith("s3:") else ""
            raise SettingsError(f"BREWHOUSE_ARCHIVE_URL can't be used: {error}.{hint}") from None
        self._root = f"{root.rstrip('/')}/games"

    async def read(self, game_id: str) -> bytes | None:
        return await _off_the_loop(lambda: self._read(self._path(game_id)), _READ_SECONDS)

    async def write(self, game_id: str, data: bytes) -> None:
        await _off_the_loop(lambda: self._write(self._path(game_id), data), _WRITE_SECONDS)

    async def game_ids(self) -> set[str]:
        paths = await _off_the_loop(lambda: self._files.find(self._root), _LIST_SECONDS)
        return {found[1] for path in paths if (found := _NAME.search(path))}

    def _path(self, game_id: str) -> str:
        return f"{self._root}/{game_id[:2]}/{game_id}.jsonl.gz"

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


async def _off_the_loop(work: Callable[[], _T], seconds: float) -> _T:
    try:
        return await asyncio.wait_for(asyncio.to_thread(work), seconds)
    except Exception as error:
        # Each of fsspec's stores has errors of its own.
        _log.warning("archive failed", error=repr(error))
        raise GameReason.ARCHIVE_UNAVAILABLE.error("The archive can't be reached.") from error
