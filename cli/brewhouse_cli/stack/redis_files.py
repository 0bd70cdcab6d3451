"""Reads Redis's files to learn which server wrote them, and why it won't open them."""

import os
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.redis_install import Release, release_of

_HEADER_BYTES = 256
_BLOCK_BYTES = 1 << 16


def written_by(folder: DataFolder) -> Release | None:
    """The server that made the snapshot with which the append-only files begin."""
    if not (snapshot := _last_file(folder, "base.rdb")):
        return None
    with snapshot.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    for product in ("valkey", "redis"):
        if found := re.search(product.encode() + rb"-ver.(\d+)\.(\d+)", header, re.DOTALL):
            return Release(product.title(), (int(found[1]), int(found[2])))
    return None


def diagnose(folder: DataFolder, server: Path) -> str | None:
    """Why this server gave up on the folder, if its files show that."""
    writer, release = written_by(folder), release_of(server)
    if writer and release and not release.opens_files_of(writer):
        return (
            f"{writer} wrote the data in {folder.redis}, and {server} is {release}; "
            f"install {writer} or newer, anywhere on PATH."
        )
    if (tail := _last_file(folder, "incr.aof")) and _zeros_at_end(tail):
        return (
            f"{tail} ends in zeros, as after a power cut; run `brewhouse up` once with --repair, "
            "which keeps a copy and cuts them off."
        )
    return None


def repair(folder: DataFolder) -> str:
    """Cuts off zeros, which stand for a write that was never synced, and so never acknowledged.

    Redis itself then drops a command that is left half written. Damage of any other kind is left
    alone, since cutting there would take back moves that players have seen.
    """
    tail = _last_file(folder, "incr.aof")
    if not tail or not (zeros := _zeros_at_end(tail)):
        return "Redis's files do not end in zeros, so there is nothing to repair."
    copy = folder.path / f"redis-before-repair-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    copy.mkdir(mode=0o700)
    try:
        shutil.copytree(folder.redis, copy, dirs_exist_ok=True)
    except OSError:
        shutil.rmtree(copy)
        raise BrewhouseError(
            f"Can't copy {folder.redis} to {copy}, so nothing was repaired; is that disk full?"
        ) from None
    os.truncate(tail, tail.stat().st_size - zeros)
    return f"Cut {zeros:,} zeros off {tail}. Delete the copy in {copy} once all is well."


def _last_file(folder: DataFolder, kind: str) -> Path | None:
    files = folder.redis.glob(f"appendonlydir/appendonly.aof.[0-9]*.{kind}")
    return max(files, key=lambda file: int(file.name.split(".")[2]), default=None)


def _zeros_at_end(path: Path) -> int:
    with path.open("rb") as file:
        size = end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - _BLOCK_BYTES))
            end = start + len(file.read(end - start).rstrip(b"\0"))
            if end > start:
                break
    return size - end
