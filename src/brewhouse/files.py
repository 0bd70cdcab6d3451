"""Private: writes files that a crash leaves whole, and keeps secret ones from other users."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(file: Path, *, private: bool = True) -> Iterator[BinaryIO]:
    """What is written becomes `file`, durably, if the block ends well."""
    draft = file.with_name(f".{file.name}.{secrets.token_hex(4)}")
    opener = partial(os.open, mode=0o600 if private else 0o666)
    try:
        with open(draft, "xb", opener=opener) as out:
            # A file that its owner has made private stays so.
            if not private and file.exists():
                shutil.copymode(file, draft)
            yield out
            out.flush()
            os.fsync(out.fileno())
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


def exists(path: Path) -> bool:
    """Raises for a path that can't be looked at, which `Path.exists` calls missing since 3.14."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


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
