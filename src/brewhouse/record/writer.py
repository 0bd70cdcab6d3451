"""Writes a record: a header line, then a line of JSON for each entry."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from brewhouse.rules import Ruleset
from brewhouse.v1.log_pb2 import Entry, EntryContent, PublicKey

RECORD_FORMAT = "brewhouse-record"
RECORD_VERSION = 2


def record_lines(
    ruleset: Ruleset, entries: Sequence[Entry], keys: Iterable[PublicKey]
) -> Iterator[str]:
    """The lines of a game's record, each with its newline.

    An entry needs its version, hash and payload, and the last of a finished game its seal.
    """
    first = decode(entries[0].payload)
    yield _line(
        {
            "format": RECORD_FORMAT,
            "formatVersion": RECORD_VERSION,
            "gameId": first.create.game_id if first else "",
            "entryCount": len(entries),
            "keys": list(map(_listed, keys)),
            "ruleset": ruleset.content.decode(),
        }
    )
    for entry in entries:
        envelope = MessageToDict(Entry(hash=entry.hash, payload=entry.payload))
        if entry.HasField("seal"):
            envelope["seal"] = MessageToDict(entry.seal)
        content = decode(entry.payload)
        readable = {"content": MessageToDict(content)} if content else {}
        yield _line({"version": entry.version, **readable, **envelope})


def decode(payload: bytes) -> EntryContent | None:
    """None if it can't be decoded. Such an entry is still exported, as evidence."""
    try:
        return EntryContent.FromString(payload)
    except DecodeError:
        return None


def _listed(key: PublicKey) -> dict[str, Any]:
    """Nothing in a record could vouch for a key's dates, or that it is not revoked."""
    fields = MessageToDict(key)
    return {name: fields[name] for name in ("id", "value", "endorsement") if name in fields}


def _line(value: dict[str, Any]) -> str:
    # ASCII only, so that the record survives any editor's choice of encoding.
    return json.dumps(value, separators=(",", ":")) + "\n"
