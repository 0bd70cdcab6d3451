"""Opens connections to Redis, with every default chosen on purpose."""

import asyncio
from typing import Any

from redis.asyncio.connection import Connection, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.settings import Address, RedisSettings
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
    authority = str(settings.redis_ca_file) if settings.redis_ca_file else None
    return SSLConnection(**options, ssl_ca_certs=authority, ssl_check_hostname=True)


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


def describe(failure: BaseException) -> str:
    """A failure with its reason, which redis-py leaves out of a repr, and a timeout never has."""
    if isinstance(failure, ApiError) and failure.__cause__:
        failure = failure.__cause__
    return str(failure) or type(failure).__name__


def unavailable(cause: BaseException | None = None) -> ApiError:
    """The caller is told no address and no detail. Those stay in the error's cause."""
    error = CommonReason.STORE_UNAVAILABLE.error("The store is not available just now.")
    error.__cause__ = cause
    return error
