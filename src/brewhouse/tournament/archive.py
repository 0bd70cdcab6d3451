"""A tournament's archive: a zip of its signed log and its games' records."""

import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError
from google.protobuf.message import DecodeError, Message

from brewhouse.record.errors import DamageError, FaultError, NotARecordError
from brewhouse.unpacking import read_member, why_too_costly
from brewhouse.v1.log_pb2 import PublicKey, Signature
from brewhouse.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent, TournamentNote
from brewhouse.v1.tournament_pb2 import ExportTournamentResponse

Stream = ExportTournamentResponse
"""Every page of an export, merged."""

STREAM_FILE = "tournament.jsonl"
_FORMAT, _VERSION = "brewhouse-tournament", 1
_MAX_MEMBER_BYTES = 256 << 20
_UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)
_PARSING_ERRORS = (ValueError, TypeError, OverflowError, RecursionError, ParseError, DecodeError)

_M = TypeVar("_M", bound=Message)


def game_file(game_id: str) -> str:
    return f"games/{game_id}.jsonl"


def stream_text(stream: Stream) -> str:
    """A header, then a line for each entry, then one for each note."""
    header = {"format": _FORMAT, "formatVersion": _VERSION}
    lines = [
        {**header, "key": MessageToDict(stream.key), "signature": MessageToDict(stream.signature)}
    ]
    for entry in stream.entries:
        event = MessageToDict(TournamentEvent.FromString(entry.payload))
        lines.append({"event": event, "entry": MessageToDict(entry)})
    lines += ({"note": MessageToDict(note)} for note in stream.notes)
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def is_archive(path: Path) -> bool:
    """Whether it begins as a zip does. A pipe is left unread."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False


class Archive:
    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed = packed
        # Folders appear when someone unpacks an archive and packs it again.
        names = [name for name in packed.namelist() if not name.endswith("/")]
        self.names = set(names)
        if STREAM_FILE not in self.names:
            raise NotARecordError(f"It is a zip, but has no {STREAM_FILE}.")
        if len(self.names) < len(names):
            raise DamageError("Two of its files have the same name.")

    def read(self, name: str) -> bytes:
        if self._packed.getinfo(name).file_size > _MAX_MEMBER_BYTES:
            raise DamageError(f"{name} is larger than any that Brewhouse writes.")
        try:
            return read_member(self._packed, name)
        except (*_UNPACKING_ERRORS, ValueError) as error:
            raise DamageError(f"{name} can't be unpacked.") from error

    def stream(self) -> Stream:
        stream, data = Stream(), self.read(STREAM_FILE)
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace")
        lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
        for nth, (number, line) in enumerate(lines):
            try:
                _read_line(json.loads(line, object_pairs_hook=_once), stream, is_header=nth == 0)
            except _PARSING_ERRORS as error:
                raise DamageError(f"Line {number} of {STREAM_FILE} is damaged.") from error
        return stream


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if why := why_too_costly(path):
        raise NotARecordError(f"It is not a tournament's archive: it {why}.")
    try:
        packed = zipfile.ZipFile(path)
    except (*_UNPACKING_ERRORS, ValueError) as error:
        raise NotARecordError("It is not a whole zip file.") from error
    with packed:
        yield Archive(packed)


def _read_line(line: Any, stream: Stream, *, is_header: bool) -> None:
    match line:
        case {"format": kind, "formatVersion": version} if is_header and (kind, version) != (
            _FORMAT,
            _VERSION,
        ):
            raise NotARecordError("This release of Brewhouse can't read that kind of archive.")
        case {"format": _, "formatVersion": _, "key": key, "signature": signature, **rest} if (
            is_header and not rest
        ):
            stream.key.CopyFrom(_parsed(key, PublicKey()))
            stream.signature.CopyFrom(_parsed(signature, Signature()))
        case {"event": readable, "entry": fields, **rest} if not rest:
            entry = _parsed(fields, TournamentEntry())
            event = TournamentEvent.FromString(entry.payload)
            event.DiscardUnknownFields()
            # Only a payload from a later release can vouch for a field that we don't know.
            is_later = event.ByteSize() < len(entry.payload)
            if ParseDict(readable, TournamentEvent(), ignore_unknown_fields=is_later) != event:
                raise FaultError(f"Entry {entry.version} doesn't say what its payload says.")
            stream.entries.append(entry)
        case {"note": fields, **rest} if not rest:
            stream.notes.append(_parsed(fields, TournamentNote()))
        case _:
            raise ValueError("no known kind of line")


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a name given twice, a reader might believe the value that was not checked."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a name is given twice")
    return fields


def _parsed(fields: Any, message: _M) -> _M:
    if not isinstance(fields, dict):
        raise TypeError("not an object")
    return ParseDict(fields, message)
