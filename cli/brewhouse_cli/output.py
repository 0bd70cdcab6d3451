"""Where a command's output goes: to the terminal, or to a file."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse.terminal import printable

Write = Callable[[bytes], object]


def say(line: str = "") -> None:
    """Prints a line that may hold users' text."""
    print(printable(line))


@contextmanager
def writing(path: Path | None, *, private: bool = False) -> Iterator[Write]:
    """Writes to standard output, or to a file that replaces `path` only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer.write
        sys.stdout.buffer.flush()
        return
    try:
        with ExitStack() as stack:
            # A device or a pipe must be written to, never replaced.
            if path.exists() and not path.is_file():
                file: BinaryIO = stack.enter_context(path.open("wb"))
            else:
                file = stack.enter_context(replacing(path.resolve(), private=private))
            if path.suffix.lower() == ".gz":
                yield stack.enter_context(gzip.GzipFile(path.name, "wb", fileobj=file)).write
            else:
                yield file.write
    except OSError as error:
        raise BrewhouseError(f"Can't write {path}: {error.strerror}.") from error


def save(path: Path, data: bytes, *, private: bool = False) -> None:
    with writing(path, private=private) as write:
        write(data)
