"""Reads the records in a file, one at a time and within fixed limits."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, Any

from google.protobuf.json_format import MessageToDict

from brewhouse.game.signing import PUBLIC_KEY_BYTES, public_key
from brewhouse.record.correction import Correction
from brewhouse.record.differences import first_difference, shortened
from brewhouse.record.errors import DamageError, FaultError, NotARecordError
from brewhouse.record.saved_text import UnreadableError, base64_field, json_object, saved_lines
from brewhouse.record.writer import RECORD_FORMAT, RECORD_VERSION, decode
from brewhouse.v1.log_pb2 import Entry, EntryContent, PublicKey, Signature

MAX_RECORD_LINES = 20_000
MAX_RECORD_CHARACTERS = 32 << 20
MAX_DAMAGED_RECORDS = 1000

_HEADER_FIELDS = {"format", "formatVersion", "gameId", "entryCount", "keys", "ruleset"}
_ENTRY_FIELDS = {"version", "content", "hash", "payload", "seal"}

Source = str | PathLike[str] | bytes | IO[bytes]


@dataclass
class Record:
    """One game as a file gives it. Nothing here has been checked but its form."""

    game_id: str = ""
    ruleset_content: bytes = b""
    keys: list[PublicKey] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    """With payload and content, as far as the first damage."""
    seed: bytes | None = None
    """What the last entry reveals, even if damage comes before it."""
    damage: FaultError | None = None
    """The first thing that is wrong with the file's form."""
    correction: Correction | None = None


def read_records(source: Source) -> Iterator[Record]:
    """Each record in a path, in bytes, or in a binary stream.

    A damaged record is still given, with its `damage`. Raises `NotARecordError` for a file that
    can't be opened, that does not start with a record, or that a later release wrote.
    """
    try:
        if isinstance(source, str | PathLike):
            with Path(source).open("rb") as stream:
                yield from _read(stream)
        else:
            yield from _read(io.BytesIO(source) if isinstance(source, bytes) else source)
    except OSError as error:
        raise NotARecordError(f"It can't be read: {error.strerror or error}.") from error


def _read(stream: IO[bytes]) -> Iterator[Record]:
    draft: _Draft | None = None
    lines = characters = damaged = 0
    try:
        for number, line in enumerate(saved_lines(stream), 1):
            if _is_header(line):
                if draft:
                    yield (record := draft.finish())
                    damaged += record.damage is not None
                if damaged == MAX_DAMAGED_RECORDS:
                    raise NotARecordError(
                        f"It has {damaged:,} damaged records, and was read no further."
                    )
                draft, lines, characters = _Draft(number, line), 0, 0
            elif line.strip() and draft:
                draft.add(number, line)
            elif line.strip():
                raise UnreadableError(_why_not_a_header(line))
            lines, characters = lines + 1, characters + len(line)
            if lines > MAX_RECORD_LINES or characters > MAX_RECORD_CHARACTERS:
                raise UnreadableError(
                    f"is over a record's limit of {MAX_RECORD_LINES:,} lines "
                    f"or {MAX_RECORD_CHARACTERS:,} characters"
                )
    except UnreadableError as error:
        if not draft:
            raise NotARecordError(f"It is not a game record: it {error}.") from error
        draft.stop(f"The file {error}, and was read no further.")
    if not draft:
        raise NotARecordError("It is not a game record: it is empty.")
    yield draft.finish()


def _is_header(line: str) -> bool:
    # Judged by its text, so that a header which is cut short still counts as a damaged record.
    return f'"{RECORD_FORMAT}"' in line and '"format"' in line and '"payload":' not in line


def _why_not_a_header(line: str) -> str:
    if line.strip() == "{":
        return "has JSON spread over many lines, where a record has one object a line (`jq -c .`)"
    if line.lstrip().startswith("["):
        return "starts with a list, where a record has one object a line (`jq -c '.[]'`)"
    return "does not start with a record's header"


class _Draft:
    """A record that is still being read."""

    def __init__(self, number: int, line: str) -> None:
        self._record = Record()
        self._entry_count = 0
        try:
            self._take_header(json_object(line))
        except UnreadableError as error:
            self._record.damage = DamageError(f"The header, on line {number}, {error}.")

    def add(self, number: int, line: str) -> None:
        record = self._record
        try:
            fields = json_object(line)
            entry = _entry(fields)
        except UnreadableError as error:
            self.spoil(f"Line {number} {error}.")
            return
        if entry.content.HasField("result"):
            record.seed = entry.content.result.seed
        if record.damage is None:
            record.entries.append(entry)
            if problem := _misreading(fields.get("content"), entry.content):
                record.damage = FaultError(problem, len(record.entries))

    def spoil(self, sentence: str) -> None:
        if self._record.damage is None:
            self._record.damage = DamageError(sentence, len(self._record.entries) + 1)

    def stop(self, sentence: str) -> None:
        """That the rest of the file goes unread is told even after an earlier fault."""
        if fault := self._record.damage:
            self._record.damage = type(fault)(f"{fault} {sentence}", fault.version)
        self.spoil(sentence)

    def finish(self) -> Record:
        record, promised = self._record, self._entry_count
        if (count := len(record.entries)) < promised:
            self.spoil(f"The record is cut short: it has {count} of its {promised} entries.")
        elif count > promised and record.damage is None:
            record.damage = DamageError(f"The header counts only {promised} entries.", promised + 1)
        return record

    def _take_header(self, header: dict[str, Any]) -> None:
        if header.get("format") != RECORD_FORMAT:
            raise UnreadableError("names another format")
        if (version := _count(header, "formatVersion")) > RECORD_VERSION:
            raise NotARecordError(
                f"It is in record format {version}; upgrade Brewhouse to read it."
            )
        _only(header, _HEADER_FIELDS | ({"correction"} if version > 1 else set()))
        self._record.game_id = _text(header, "gameId")
        self._record.ruleset_content = _text(header, "ruleset").encode()
        self._entry_count = _count(header, "entryCount")
        if not isinstance(keys := header.get("keys"), list):
            raise UnreadableError('has no list of "keys"')
        self._record.keys = [_key(key) for key in keys]
        if "correction" in header:
            self._record.correction = _correction(header["correction"])


def _correction(fields: Any) -> Correction:
    match _only(fields, {"voided", "overruled", "ranks"}):
        case {"voided": True, "overruled": bool(overruled), "ranks": []}:
            return Correction(voided=True, overruled=overruled)
        case {"voided": False, "overruled": True, "ranks": [*ranks]} if 2 <= len(ranks) <= 4:
            if all(rank is not True and rank in range(1, len(ranks) + 1) for rank in ranks):
                return Correction(overruled=True, ranks=tuple(map(int, ranks)))
    raise UnreadableError("has a malformed correction")


def _entry(fields: dict[str, Any]) -> Entry:
    _only(fields, _ENTRY_FIELDS)
    payload = base64_field(fields, "payload")
    if (content := decode(payload)) is None:
        raise UnreadableError("has a payload that can't be decoded")
    version, head = _count(fields, "version"), base64_field(fields, "hash")
    entry = Entry(version=version, hash=head, payload=payload, content=content)
    if "seal" in fields:
        entry.seal.CopyFrom(_signature(fields["seal"]))
    return entry


def _signature(fields: Any) -> Signature:
    _only(fields, {"keyId", "value"})
    return Signature(key_id=_text(fields, "keyId"), value=base64_field(fields, "value"))


def _misreading(readable: Any, content: EntryContent) -> str | None:
    expected = MessageToDict(content)
    if readable == expected or not (difference := first_difference(readable, expected, "content")):
        return None
    return (
        f"The readable text disagrees with the payload: {difference.path} reads "
        f"{difference.found}, but the payload has {difference.expected}."
    )


def _key(fields: Any) -> PublicKey:
    key = public_key(base64_field(_only(fields, {"id", "value", "endorsement"}), "value"))
    if len(key.value) != PUBLIC_KEY_BYTES or fields.get("id") != key.id:
        raise UnreadableError("lists a key that does not match its id")
    if "endorsement" in fields:
        key.endorsement.CopyFrom(_signature(fields["endorsement"]))
    return key


def _only(fields: Any, known: set[str]) -> dict[str, Any]:
    """Refuses any other field: nothing would check it, yet a reader might believe it."""
    if not isinstance(fields, dict):
        raise UnreadableError("has something else in the place of an object")
    if unknown := fields.keys() - known:
        raise UnreadableError(f'has the unknown field "{shortened(min(unknown))}"')
    return fields


def _count(fields: dict[str, Any], name: str) -> int:
    value = fields.get(name)
    # Some tools write every number with a decimal point.
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 < value < 1 << 32:
        raise UnreadableError(f'has no whole number from 1 for "{name}"')
    return value


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    # JSON can spell half of a surrogate pair, which is not text.
    if not isinstance(value, str) or value.encode(errors="ignore").decode() != value:
        raise UnreadableError(f'has no text for "{name}"')
    return value
