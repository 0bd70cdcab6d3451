"""The engine's Redis keys. A game's share their partition's slot, so one script can use them."""

import zlib
from functools import lru_cache

from brewhouse_server.outbox import ENGINE_OUTBOX

DATA_FORMAT = 1

PUBLIC_KEYS = "engine:public-keys"
"""Hash: key id to the key."""
KEY_DETAILS = "engine:key-details"
"""Hash: key id to a serialized PublicKey, with its endorsement and its date."""
WRAPPED_SIGNER = "engine:wrapped-signer"
"""The private key that signs, encrypted as deployment/key_rotation.py does it."""
SIGNER = "engine:signer"
"""The id of the key that signs. Every other published key is retired."""
BROKEN_GAMES = "engine:broken"
"""Hash: game id to what is wrong with its log."""
RUNNING_ENGINES = "engine:roster"
"""Sorted set: running engines, by when they last said so."""
SIGNAL_PREFIX = "engine:signal:"
"""Followed by an engine's id, the channel on which it hears of changes to games."""


class Partition:
    def __init__(self, number: int) -> None:
        self._prefix = prefix = f"engine:{{p{number}}}:"
        self.outbox = ENGINE_OUTBOX.streams[number]
        self.deadlines = prefix + "deadlines"
        """Sorted set: games, by when the engine must next look at them."""
        self.unfinished = prefix + "unfinished"
        """Set of games."""
        self.public_games = prefix + "on-show"
        """Sorted set: public games under way, by the time of their first move."""
        self.finished = prefix + "finished"
        """Sorted set: finished games that are still in Redis, by when they ended."""
        self.archived = prefix + "archived"
        """Set: games that have left Redis, and must never be made again."""
        self.spent = prefix + "spent"
        """Set: games that ended, but of whose making a restore left no trace in Redis."""
        self.compacting = prefix + "compacting"
        """Exists only while compact.lua runs."""
        self.pulse = prefix + "pulse"
        """The last time at which the service is known to have worked."""
        self.outages = prefix + "outages"
        """Sorted set: each outage's start, by its end."""

    def log(self, game_id: str) -> str:
        """Stream: entry N has the id N-0, and the fields p (payload), h (hash) and s (seal).

        Once it is compacted, the last entry but one has z in place of p, and stands for all that
        lie between the first and the last.
        """
        return f"{self._prefix}log:{game_id}"

    def seed(self, game_id: str) -> str:
        """Deleted by the entry that reveals it."""
        return f"{self._prefix}seed:{game_id}"

    def followers(self, game_id: str) -> str:
        """Hash: each engine that has a stream on the game, to the digits of its connected seats."""
        return f"{self._prefix}followers:{game_id}"


PARTITIONS = tuple(Partition(number) for number in range(len(ENGINE_OUTBOX.streams)))


@lru_cache(maxsize=1 << 12)
def partition_of(game_id: str) -> Partition:
    return PARTITIONS[zlib.crc32(game_id.encode()) % len(PARTITIONS)]


def ruleset(ruleset_hash: bytes) -> str:
    return f"engine:ruleset:{ruleset_hash.hex()}"


def games_of(player_id: str) -> str:
    """Sorted set: a player's games that may be unfinished, by when they were asked for."""
    return f"engine:games-of:{player_id}"


def judges(tournament_id: str) -> str:
    """Player ids, with spaces between."""
    return f"engine:judges:{tournament_id}"


def review(last_hash: bytes) -> str:
    """In format 1: a GameReview, deflated. Its game's last hash ties it to that very ending."""
    return f"engine:review:1:{{{last_hash.hex()}}}"


def review_lease(last_hash: bytes) -> str:
    """Hash: the `engine` that is making the review, and its `progress`."""
    return f"engine:review-lease:{{{last_hash.hex()}}}"


def reviews_begun(caller_id: str) -> str:
    """A count, for an hour. The id is empty for those who have not signed in."""
    return f"engine:reviews-begun:{caller_id}"
