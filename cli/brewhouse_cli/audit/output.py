"""Where an export goes."""

import gzip
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from brewhouse.errors import BrewhouseError

Write = Callable[[bytes], object]


@contextmanager
def writing(path: Path | None) -> Iterator[Write]:
    """Writes to standard output, or to a file that replaces `path` only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer.write
        sys.stdout.buffer.flush()
        return
    try:
        with ExitStack() as stack:
            # A device or a pipe must be written to, never replaced.
            in_place = path.exists() and not path.is_file()
            target = path if in_place else stack.enter_context(_draft_of(path.resolve()))
            file = stack.enter_context(target.open("wb"))
            if path.suffix.lower() == ".gz":
                yield stack.enter_context(gzip.GzipFile(path.name, "wb", fileobj=file)).write
            else:
                yield file.write
    except OSError as error:
        raise BrewhouseError(f"Can't write {path}: {error.strerror}.") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
