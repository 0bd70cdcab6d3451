"""Finds which primary holds each key."""

import asyncio
from bisect import bisect_right
from typing import Any, NamedTuple

from redis.crc import key_slot
from redis.exceptions import RedisError

from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Argument, as_bytes, fields
from brewhouse_server.store.connections import FAILURES, ask_once, new_connection, unavailable

_DISCOVERY_SECONDS = 1.0
_BEING_REPLACED = {b"o_down", b"failover_in_progress"}


class Shard(NamedTuple):
    first_slot: int
    primary: Address


class Topology:
    def __init__(self, shards: list[Shard]) -> None:
        self.shards = sorted(shards)
        self._first_slots = [shard.first_slot for shard in self.shards]
        self.primaries = list(dict.fromkeys(shard.primary for shard in self.shards))

    def primary_of(self, key: Argument | None) -> Address:
        if key is None or len(self.primaries) == 1:
            return self.primaries[0]
        return self.shards[bisect_right(self._first_slots, key_slot(as_bytes(key))) - 1].primary


class TopologyFinder:
    """Asks the Sentinels, or the Cluster's nodes."""

    def __init__(self, settings: RedisSettings) -> None:
        self._settings = settings
        self._seeds = [Address.parse(address) for address in settings.redis_addresses]
        self._to_ask = list(self._seeds)

    async def find(self) -> Topology:
        match self._settings.redis_mode:
            case "single":
                return Topology([Shard(0, self._seeds[0])])
            case "sentinel":
                try:
                    return Topology([Shard(0, await self._ask_sentinels())])
                except FAILURES as error:
                    raise unavailable(error) from error
        cause: BaseException | None = None
        for _ in range(len(self._to_ask)):
            # Each search starts with another, so that one stale answer can't hold us for ever.
            address = self._to_ask.pop(0)
            self._to_ask.append(address)
            try:
                return await self._ask_node(address)
            except FAILURES as error:
                cause = error
        raise unavailable(cause)

    async def _ask_sentinels(self) -> Address:
        """Every Sentinel is asked, since only the one that leads a failover knows of it at first.

        A primary that comes back while it is being replaced may still have a replica, and would
        acknowledge writes that are about to be thrown away.
        """
        question = ("SENTINEL", "MASTER", self._settings.redis_sentinel_name)
        replies = await asyncio.gather(
            *(self._ask(address, *question, sentinel=True) for address in self._seeds),
            return_exceptions=True,
        )
        views = [fields(reply) for reply in replies if not isinstance(reply, BaseException)]
        if not views:
            raise replies[0]
        primary = _address_in(max(views, key=lambda view: int(view[b"config-epoch"])))
        flags = [set(view[b"flags"].split(b",")) for view in views if _address_in(view) == primary]
        doubters = sum(b"s_down" in each for each in flags)
        if doubters > len(self._seeds) / 2 or any(each & _BEING_REPLACED for each in flags):
            raise RedisError(f"the Sentinels are replacing {primary}")
        if (await self._ask(primary, "ROLE"))[0] != b"master":
            raise RedisError(f"{primary} is not a primary yet")
        return primary

    async def _ask_node(self, address: Address) -> Topology:
        shards, nodes = [], []
        for first_slot, _last_slot, *holders in await self._ask(address, "CLUSTER", "SLOTS"):
            # An empty host means the node that was asked.
            found = [
                Address((host or b"").decode() or address.host, port) for host, port, *_ in holders
            ]
            shards.append(Shard(first_slot, found[0]))
            nodes += found
        if not shards:
            raise RedisError(f"the Cluster node at {address} knows of no slots")
        known = dict.fromkeys((*self._seeds, *nodes))
        self._to_ask = list({**dict.fromkeys(a for a in self._to_ask if a in known), **known})
        return Topology(shards)

    async def _ask(self, address: Address, *command: Argument, sentinel: bool = False) -> Any:
        connection = new_connection(self._settings, address, sentinel=sentinel)
        return await ask_once(connection, _DISCOVERY_SECONDS, *command)


def _address_in(view: dict[bytes, bytes]) -> Address:
    return Address(view[b"ip"].decode(), int(view[b"port"]))
