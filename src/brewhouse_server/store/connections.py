"""Opens connections to Redis, with every default chosen on purpose."""

import asyncio
import ssl
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from redis.asyncio.connection import Connection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.settings import Address, RedisSettings, is_ip
from brewhouse_server.store.commands import Argument

FAILURES = (RedisError, OSError, TimeoutError)
"""What talking to Redis can raise."""


def new_connection(
    settings: RedisSettings, address: Address, *, sentinel: bool = False
) -> Connection:
    """A connection that never resends and never times out by itself: its user does both."""
    password = settings.redis_sentinel_password if sentinel else settings.redis_password
    options: dict[str, Any] = {
        "host": address.host,
        "port": address.port,
        "username": None if sentinel else settings.redis_username,
        "password": password and password.get_secret_value(),
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        "socket_timeout": None,
        "socket_connect_timeout": settings.redis_timeout_seconds,
        "socket_keepalive": True,
    }
    if not settings.redis_tls:
        return Connection(**options)
    return _TlsConnection(tls_context(settings), certificate_names(settings, address), **options)


def tls_context(settings: RedisSettings) -> ssl.SSLContext:
    file = settings.redis_ca_file
    return _trusting(file, file.stat().st_mtime if file else None)


@lru_cache(maxsize=1)
def _trusting(ca_file: Path | None, _changed: float | None) -> ssl.SSLContext:
    """Loading the system's authorities blocks for a while, so it is done once for each file."""
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def certificate_names(settings: RedisSettings, address: Address) -> list[str]:
    """A node's certificate must be for one of these.

    A Cluster and the Sentinels announce IP addresses, which few certificates list. Such a node may
    instead prove a name that the operator gave, as the node that told us of it did.
    """
    given = [Address.parse(seed).host for seed in settings.redis_addresses]
    others = [host for host in given if not is_ip(host)] if is_ip(address.host) else []
    return list(dict.fromkeys([address.host, *others]))


class _TlsConnection(Connection):
    """redis-py's own can check a certificate only against the host that it connects to."""

    def __init__(self, context: ssl.SSLContext, names: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._context = context
        self._names = deque(names)

    def _connection_arguments(self) -> Mapping[str, Any]:
        tls = {"ssl": self._context, "server_hostname": self._names[0]}
        return {"host": self.host, "port": self.port, **tls}

    async def _connect(self) -> None:
        connect: Callable[[], Awaitable[None]] = super()._connect
        for _ in range(len(self._names) - 1):
            try:
                return await connect()
            except ssl.SSLCertVerificationError:
                self._names.rotate(-1)
        return await connect()


async def ask(connection: Connection, *command: Argument) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


async def ask_once(connection: Connection, seconds: float, *command: Argument) -> Any:
    """Runs one command on a connection, and closes it."""
    try:
        async with asyncio.timeout(seconds):
            return await ask(connection, *command)
    finally:
        await connection.disconnect(nowait=True)


async def ask_node(settings: RedisSettings, address: Address, *command: Argument) -> Any:
    """Runs one command on a connection of its own."""
    connection = new_connection(settings, address)
    return await ask_once(connection, settings.redis_timeout_seconds, *command)


def unavailable(cause: BaseException | None = None) -> ApiError:
    """The caller is told no address and no detail. Those stay in the error's cause."""
    error = CommonReason.STORE_UNAVAILABLE.error("The store is not available just now.")
    error.__cause__ = cause
    return error
