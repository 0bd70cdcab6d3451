"""Copies a snapshot's keys into a Redis of any shape, by way of a scratch server that opens it."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import SecretStr
from redis.exceptions import ResponseError

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK
from brewhouse_cli.stack.services import RedisServer
from brewhouse_server.reasons import ApiError
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store

_KEYS_AT_ONCE = 200


@asynccontextmanager
async def running(redis: RedisServer, password: str) -> AsyncIterator[Store]:
    """Starts a local Redis, and stops it afterwards."""
    settings = RedisSettings(
        redis_mode="single",
        redis_addresses=[f"{LOOPBACK}:{redis.port}"],
        redis_username=None,
        redis_password=SecretStr(password),
        redis_tls=False,
        redis_min_replicas=0,
        redis_timeout_seconds=600,
    )
    redis.start()
    try:
        async with Store(settings) as store:
            await _until_loaded(redis, store)
            yield store
    finally:
        await asyncio.to_thread(redis.stop)


async def load_snapshot(snapshot: Path, target: Store) -> int:
    """Returns how many keys it copied."""
    password = secrets.token_hex(16)
    settings = {"dir": str(snapshot.parent), "dbfilename": snapshot.name}
    scratch = RedisServer("scratch", password, settings, snapshot.with_suffix(".log"))
    async with running(scratch, password) as source:
        keys = list({key async for key in source.scan("*")})
        for first in range(0, len(keys), _KEYS_AT_ONCE):
            batch = keys[first : first + _KEYS_AT_ONCE]
            await asyncio.gather(*(_copy(key, source, target) for key in batch))
    return len(keys)


async def _copy(key: bytes, source: Store, target: Store) -> None:
    expiry, value = await asyncio.gather(source.call("PEXPIRETIME", key), source.call("DUMP", key))
    if value is None:
        return
    try:
        await target.call("RESTORE", key, max(expiry, 0), value, "REPLACE", "ABSTTL")
    except ResponseError as refusal:
        raise BrewhouseError(
            f"Redis refused the data ({refusal}); this machine's redis-server must be the same "
            "version as the one that is being filled."
        ) from None


async def _until_loaded(redis: Child, store: Store) -> None:
    while redis.running:
        try:
            await store.call("EXISTS", "anything")
        except ApiError:
            await asyncio.sleep(0.1)
        else:
            return
    raise BrewhouseError(
        f"This machine's redis-server stopped; is it older than the backup? {redis.last_words()}"
    )
