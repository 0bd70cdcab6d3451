"""An archived game is its record, gzipped, so `brewhouse verify` reads the archive as it is."""

import gzip
from collections.abc import Sequence
from typing import NamedTuple

from brewhouse.record.errors import NotARecordError
from brewhouse.record.reader import read_records
from brewhouse.record.writer import record_lines
from brewhouse.rules import Ruleset
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.storage.entries import StoredEntry


class ArchivedGame(NamedTuple):
    game_id: str
    ruleset_content: bytes
    entries: list[StoredEntry]
    keys: list[PublicKey]
    """Every key that its deployment had published when it was archived."""

    def names_any_of(self, key_ids: set[str]) -> bool:
        return any(key.id in key_ids for key in self.keys)


def pack(ruleset: Ruleset, entries: Sequence[StoredEntry], keys: list[PublicKey]) -> bytes:
    lines = record_lines(ruleset, [entry.message() for entry in entries], keys)
    return gzip.compress("".join(lines).encode(), mtime=0)


def unpack(data: bytes) -> ArchivedGame | None:
    """None unless `data` is the whole record of one finished game."""
    try:
        (record,) = read_records(data)
    except (NotARecordError, ValueError):
        return None
    if record.damage or not record.entries or not record.entries[-1].HasField("seal"):
        return None
    entries = [
        StoredEntry(entry.version, entry.payload, entry.hash, entry.seal.SerializeToString())
        for entry in record.entries
    ]
    return ArchivedGame(record.game_id, record.ruleset_content, entries, record.keys)
