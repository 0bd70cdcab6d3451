"""Reads text however a person's tools have saved it, without trusting its size."""

import codecs
import gzip
import io
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import IO, Any

MAX_LINE_CHARACTERS = 1 << 20

_GZIP_MAGIC = b"\x1f\x8b"


class UnreadableError(Exception):
    """Its text finishes a sentence about a file or one of its lines."""


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were taken from it put back, since a pipe can't seek."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase | IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # `read1` hands over the good part of a cut gzip file before it fails.
        read = getattr(self._rest, "read1", self._rest.read)
        data = self._head.read(len(buffer)) or read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def saved_lines(stream: IO[bytes]) -> Iterator[str]:
    """Each line of UTF-8, UTF-16 or UTF-32, gzipped or not, with any line ends and marks."""
    try:
        source: io.BufferedIOBase | IO[bytes] = stream
        head = source.read(4)
        if head.startswith(_GZIP_MAGIC):
            source = gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(head, source)))
            head = source.read(4)
        rewound = io.BufferedReader(_Rewound(head, source))
        # A bad byte becomes a character that no check accepts, so its own line gets the blame.
        text = io.TextIOWrapper(rewound, json.detect_encoding(head), errors="replace")
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise UnreadableError(f"has a line of over {MAX_LINE_CHARACTERS:,} characters")
            # Files that were joined end to end have a mark before each part.
            yield line.lstrip(codecs.BOM_UTF8.decode())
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
