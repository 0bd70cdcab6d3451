"""The store's own keys, and how to put one in a given slot of a Cluster."""

from functools import cache
from itertools import count

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from brewhouse_server.store.commands import Argument, as_bytes

FENCE_PREFIX = "fence:"
"""These keys describe one group of Redis nodes, not the data, so they are never copied."""

FENCE_KEY = f"{FENCE_PREFIX}replicas"
"""Outside a Cluster, a hash of what fence.lua and failover.lua know of the replicas."""


def key_in_slot(slot: int) -> str:
    return f"{FENCE_PREFIX}{{{_tags()[slot]}}}"


def key_beside(key: Argument) -> str:
    return key_in_slot(key_slot(as_bytes(key)))


@cache
def _tags() -> dict[int, int]:
    tags: dict[int, int] = {}
    numbers = count()
    while len(tags) < REDIS_CLUSTER_HASH_SLOTS:
        number = next(numbers)
        tags.setdefault(key_slot(b"%d" % number), number)
    return tags
