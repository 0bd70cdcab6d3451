"""Finds the disks that Brewhouse writes to, and says which of them are full."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brewhouse_cli.stack.data_folder import DataFolder

_FULL_BYTES = 1 << 20
_LOW_BYTES = 2 << 30
_LOW_SHARE = 0.1
_PLACE_SETTINGS = {"the journal": "BREWHOUSE_JOURNAL_URL", "the archive": "BREWHOUSE_ARCHIVE_URL"}


class Disk(NamedTuple):
    name: str
    """Such as "The disk of the logs (/var/lib/brewhouse/logs)"."""
    free_bytes: int
    total_bytes: int

    @property
    def full(self) -> bool:
        return self.free_bytes < _FULL_BYTES

    @property
    def problem(self) -> str | None:
        if self.full:
            return f"{self.name} is full; free some space there."
        if self.free_bytes < min(_LOW_BYTES, self.total_bytes * _LOW_SHARE):
            return f"{self.name} is nearly full; free some space there."
        return None


def places(folder: DataFolder | None, settings: Mapping[str, str]) -> dict[str, Path]:
    """The folders that are written to, by what they hold."""
    found = {}
    if folder:
        found = {"Redis": folder.redis, "the logs": folder.logs, "the journal": folder.journal}
    for what, variable in _PLACE_SETTINGS.items():
        url = settings.get(variable)
        if url and what not in found and not url.startswith("s3:"):
            found[what] = Path(url.removeprefix("file://")).expanduser()
    return found


def measure_disks(folders: Mapping[str, Path]) -> list[Disk]:
    """One for each file system. A folder that is not there is left to other checks."""
    holds: dict[int, list[str]] = defaultdict(list)
    space: dict[int, os.statvfs_result] = {}
    for what, folder in folders.items():
        with suppress(OSError):
            device = folder.stat().st_dev
            space[device] = os.statvfs(folder)
            holds[device].append(f"{what} ({folder})")
    return [_disk(names, space[device]) for device, names in holds.items()]


def blame_full_disks(failure: str, folders: Mapping[str, Path]) -> str:
    """Adds the likely cause, which nothing can log when the logs' disk is the full one."""
    causes = [f"{disk.name} is full." for disk in measure_disks(folders) if disk.full]
    return " ".join([failure, *causes])


def _disk(names: list[str], space: os.statvfs_result) -> Disk:
    out_of_files = space.f_files and not space.f_favail
    free_blocks = 0 if out_of_files else space.f_bavail
    name = f"The disk of {' and '.join(names)}"
    return Disk(name, free_blocks * space.f_frsize, space.f_blocks * space.f_frsize)
