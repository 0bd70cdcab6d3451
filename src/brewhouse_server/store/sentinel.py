"""One Sentinel: what it knows, and the switch that stops it from taking part in a failover."""

from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError, ResponseError

from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Argument, fields
from brewhouse_server.store.connections import ask, new_connection

_USER = "brewhouse-failover"
_HELD_QUORUM = 1000
"""Added to the quorum, so that no election can reach it, and the real one is not forgotten."""
_FAILOVER_COMMANDS = ("sentinel|is-master-down-by-addr", "sentinel|failover")


class Sentinel:
    """Only `open` connects, so whoever closes the connection cancels the rest of that step."""

    def __init__(self, settings: RedisSettings, address: Address) -> None:
        self.address = address
        self._settings = settings
        self._name = settings.redis_sentinel_name
        self._connection = new_connection(settings, address, sentinel=True)

    async def open(self) -> None:
        if not self._connection.is_connected:
            await self._sign_in()
        self.id: bytes = await self._ask("SENTINEL", "MYID")
        await self.look()

    async def _sign_in(self) -> None:
        await ask(self._connection, "PING")
        # As a user of our own, we can still ask for its vote once its peers can't.
        password = self._settings.redis_sentinel_password
        secret = password.get_secret_value() if password else ""
        rights = ("on", f">{secret}" if password else "nopass", "+@all")
        # A Sentinel that refuses can't be held, but still says which replicas it knows.
        with suppress(ResponseError):
            await self._ask("ACL", "SETUSER", _USER, "reset", *rights)
            await self._ask("AUTH", _USER, secret)

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)

    async def look(self) -> None:
        view = fields(await self._ask("SENTINEL", "MASTER", self._name))
        replicas = await self._ask("SENTINEL", "REPLICAS", self._name)
        self.primary = Address(view[b"ip"].decode(), int(view[b"port"]))
        self.epoch = int(view[b"config-epoch"])
        self.group_size = int(view[b"num-other-sentinels"]) + 1
        self.is_failing_over = b"failover_in_progress" in view[b"flags"]
        self.is_held = int(view[b"quorum"]) > _HELD_QUORUM
        self._quorum = int(view[b"quorum"]) % _HELD_QUORUM
        # A backup shows as a replica with no port.
        self.replicas = sum(fields(replica)[b"port"] != b"0" for replica in replicas)

    async def read_vote(self) -> None:
        """Notes the last election that it voted in. A request for epoch 0 wins no vote."""
        question = ("IS-MASTER-DOWN-BY-ADDR", *self.primary, 0, _USER)
        self.last_vote: int = (await self._ask("SENTINEL", *question))[2]

    async def hold(self) -> None:
        """From here on it wins no election, and votes in none."""
        if len(await self._ask("SENTINEL", "MASTERS")) > 1:
            raise RedisError("it watches other primaries too, whose failovers would be held")
        # A release that another process has begun must not arrive after this.
        await self._ask("CLIENT", "KILL", "USER", _USER, "SKIPME", "yes")
        await self._ask("SENTINEL", "SET", self._name, "quorum", self._quorum + _HELD_QUORUM)
        await self._permit_peers("-")
        await self._ask("SENTINEL", "FLUSHCONFIG")

    async def release(self) -> None:
        await self._permit_peers("+")
        await self._ask("SENTINEL", "SET", self._name, "quorum", self._quorum)

    async def _permit_peers(self, sign: str) -> None:
        _, user = await self._ask("SENTINEL", "CONFIG", "GET", "sentinel-user")
        rules = [sign + command for command in _FAILOVER_COMMANDS]
        await self._ask("ACL", "SETUSER", user or "default", *rules)

    async def _ask(self, *command: Argument) -> Any:
        if not self._connection.is_connected:
            raise RedisError("the connection has closed")
        return await ask(self._connection, *command)
