"""The entries between a finished log's first and its last, as one small value.

It is a format's number in one byte, the hash of the entry before, and the payloads as a deflated
MessagePack list. Only the last hash is stored beside it, since the chain gives the others.
"""

import zlib
from collections.abc import Sequence

import msgspec

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry

_FORMAT = b"\x01"
_HEADER_BYTES = len(_FORMAT) + len(GENESIS)


def compact(previous_hash: bytes, entries: Sequence[StoredEntry]) -> bytes:
    payloads = msgspec.msgpack.encode([entry.payload for entry in entries])
    return _FORMAT + previous_hash + zlib.compress(payloads)


def expand(data: bytes, last_version: int, last_hash: bytes) -> list[StoredEntry]:
    """Raises unless the entries lead to `last_hash`."""
    if data[: len(_FORMAT)] > _FORMAT:
        raise GameReason.LOG_TOO_NEW.error("This engine is too old for the game.")
    try:
        payloads = msgspec.msgpack.decode(zlib.decompress(data[_HEADER_BYTES:]), type=list[bytes])
    except (zlib.error, msgspec.DecodeError):
        payloads = []
    entries, head = [], data[len(_FORMAT) : _HEADER_BYTES]
    for version, payload in enumerate(payloads, last_version + 1 - len(payloads)):
        head = chain_hash(head, payload)
        entries.append(StoredEntry(version, payload, head))
    if head != last_hash:
        raise GameReason.LOG_BROKEN.error("The game's log is damaged.")
    return entries
