"""Checks that the disks of this machine that Brewhouse writes to have room."""

import os
from collections.abc import Iterator

from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.disks import measure_disks, places


def check_disks(folder: DataFolder | None) -> Iterator[Finding]:
    for disk in measure_disks(places(folder, os.environ)):
        if disk.problem:
            yield (fail if disk.full else warn)(disk.problem)
        else:
            yield ok(f"{disk.name} has {disk.free_bytes >> 20:,} MB free.")
