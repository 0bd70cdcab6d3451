"""Which keys a record is checked with, and whose they are."""

from collections.abc import Iterable
from typing import NamedTuple

from brewhouse.game.signing import is_among, vouched_for
from brewhouse.record import Record, read_keys
from brewhouse.v1.log_pb2 import PublicKey, Signature
from brewhouse_cli.connection import key_files


class Trusted(NamedTuple):
    keys: list[PublicKey]
    whose: str
    """It follows "signed by key ID, "."""


class Trust:
    """The keys that were named, or else those that this device has kept of the signing server.

    One server's keys never count against another's record.
    """

    def __init__(self, named: list[str]) -> None:
        self._pinned = [key for given in named for key in read_keys(given)]
        files = {} if named else key_files()
        self._kept = {server: read_keys(str(file)) for server, file in files.items()}

    def for_record(self, record: Record) -> Trusted:
        seal = record.entries[-1].seal if record.entries else Signature()
        return self.for_signature(seal, record.keys)

    def for_signature(self, signature: Signature, listed: Iterable[PublicKey]) -> Trusted:
        if self._pinned:
            return Trusted(self._pinned, "which your keys vouch for")
        for server, keys in self._kept.items():
            if is_among(vouched_for(keys, listed), signature):
                return Trusted(keys, f"which is that of {server}")
        return Trusted([], "whose owner is unknown")
