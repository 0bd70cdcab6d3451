"""A temporary folder for snapshots and keys."""

import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """From here on a signal unwinds the command, as Ctrl-C does, so that the folder goes."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(dir=parent, prefix=".brewhouse-") as folder:
        yield Path(folder)
