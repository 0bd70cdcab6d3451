"""An entry as it is stored."""

from msgspec import Struct

from brewhouse.v1.log_pb2 import Entry, Signature


class StoredEntry(Struct, frozen=True):
    version: int
    payload: bytes
    hash: bytes
    seal: bytes = b""
    """On a game's last entry, a serialized Signature."""

    def message(self) -> Entry:
        """With its payload, and nothing decoded."""
        seal = Signature.FromString(self.seal) if self.seal else None
        return Entry(version=self.version, hash=self.hash, payload=self.payload, seal=seal)
