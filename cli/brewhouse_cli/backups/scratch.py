"""A temporary folder for snapshots and keys."""

import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from brewhouse_cli.backups.failures import writing_to


def unwind_on_signals() -> None:
    """From here on a signal ends the command as Ctrl-C does, so that it leaves nothing behind."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _frame: sys.exit(128 + number))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with writing_scratch():
        folder = tempfile.TemporaryDirectory(prefix=".brewhouse-")
    with folder as path:
        yield Path(path)


def writing_scratch() -> AbstractContextManager[None]:
    advice = "free some space there, or name another temporary folder in TMPDIR"
    return writing_to(Path(tempfile.gettempdir()), advice)
