"""The hashes that hold a log together."""

from hashlib import sha256

FORMAT_VERSION = 2
"""That of new games. It covers all of docs/log-format.md."""

FIRST_FORMAT_WITH_PLEDGES = 2
FIRST_FORMAT_WITH_ROUND_RULINGS = 2
"""A given first seat, a call of time, a forfeit, and time that is taken back."""

GENESIS = bytes(32)
"""What stands for the previous hash of a log's first entry."""

REQUEST_DIGEST_BYTES = 8
SEED_BYTES = PLEDGE_BYTES = 32


def chain_hash(previous: bytes, payload: bytes) -> bytes:
    """The hash of the entry that holds `payload` and follows the entry hashed `previous`."""
    return sha256(previous + payload).digest()


def request_digest(request_id: str) -> bytes:
    """Enough of a request id to know a retry by, without keeping a user's text for ever."""
    return sha256(request_id.encode()).digest()[:REQUEST_DIGEST_BYTES]


def commit_to(seed: bytes) -> bytes:
    """What a game's first entry says of its seed."""
    return sha256(seed).digest()


def pledge_of(game_id: str, seat: int, entropy: bytes) -> bytes:
    """What fixes a seat's entropy, and is of no use to another seat or in another game."""
    message = framed(b"brewhouse/pledge/1") + framed(game_id.encode()) + seat.to_bytes(4)
    return sha256(message + entropy).digest()


def framed(data: bytes) -> bytes:
    """`data` after its length, so that no two lists of parts join into the same bytes."""
    return len(data).to_bytes(4) + data
