"""Reads text however a person's tools have saved it, without trusting its size."""

import gzip
import io
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import IO, Any, cast

from brewhouse.unpacking import GZIP_MAGIC, TOO_DENSE, Expansion

MAX_LINE_CHARACTERS = 1 << 20


class UnreadableError(Exception):
    """Its text finishes a sentence about a file or one of its lines."""


class _Borrowed(io.BufferedReader):
    """Lets us peek at the caller's stream, and leaves it open. A pipe can't `tell` its place."""

    bytes_read = 0

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.bytes_read += len(data)
        return data

    def close(self) -> None:
        pass


def saved_lines(stream: IO[bytes]) -> Iterator[str]:
    """Each line of UTF-8, UTF-16 or UTF-32, gzipped or not, with any line ends and marks."""
    file, expansion = _Borrowed(cast(io.RawIOBase, stream)), Expansion()
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
    try:
        # A bad byte becomes a character that no check accepts, so its own line gets the blame.
        text = io.TextIOWrapper(source, json.detect_encoding(source.peek(4)), errors="replace")
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise UnreadableError(f"has a line of over {MAX_LINE_CHARACTERS:,} characters")
            if source is not file and not expansion.allows(line, file.bytes_read):
                raise UnreadableError(TOO_DENSE)
            # Files that were joined end to end have a mark before each part.
            yield line.lstrip("\ufeff")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableError("is gzip that has been cut short or damaged") from error


def json_object(text: str) -> dict[str, Any]:
    """The one object in `text`. A repeated name is refused, since readers differ on which wins."""
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError as error:
        raise UnreadableError("is nested too deeply") from error
    except ValueError as error:
        raise UnreadableError("is cut short, or is not JSON") from error
    if not isinstance(value, dict):
        raise UnreadableError("is not a JSON object")
    return value


def base64_field(holder: dict[str, Any], name: str) -> bytes:
    """Only the one standard spelling is taken, so no character can change unnoticed."""
    text = holder.get(name)
    try:
        if isinstance(text, str) and b64encode(value := b64decode(text)).decode() == text:
            return value
    except ValueError:
        pass
    raise UnreadableError(f'has no "{name}" in base64')


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise UnreadableError("has the same name twice in one object")
    return value
