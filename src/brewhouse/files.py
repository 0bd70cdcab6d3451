"""Private: writes files that only their owner can read, and that a crash leaves whole."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """What is written becomes `file`, durably and privately, if the block ends well."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as out:
            yield out
            out.flush()
            os.fsync(descriptor)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    if os.name != "posix":  # The client also runs on Windows, which can't open a folder.
        return
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def make_private(file: Path | int) -> None:
    """Takes a file or a folder, by path or descriptor, away from all but its owner."""
    mode = os.stat(file).st_mode  # noqa: PTH116
    if mode & 0o077 and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        os.chmod(file, mode & 0o700)  # noqa: PTH101


def print_privately(secret: str) -> None:
    """A shell's `>` makes a file that anyone can read, so that is put right first."""
    with suppress(OSError):  # The output may have no descriptor, or be another user's file.
        make_private(sys.stdout.fileno())
    print(secret)
