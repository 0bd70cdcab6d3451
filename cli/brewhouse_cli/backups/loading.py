"""Copies a snapshot's keys into a Redis of any shape, by way of a scratch server that opens it."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import SecretStr
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError
from redis.retry import Retry

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.failures import check_room_for_redis
from brewhouse_cli.stack.ports import LOOPBACK
from brewhouse_cli.stack.services import RedisServer
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store

_KEYS_AT_ONCE = 200


@contextmanager
def running(redis: RedisServer, password: str, folder: Path) -> Iterator[RedisSettings]:
    """Starts a local Redis on `folder`, and stops it afterwards."""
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
        _until_loaded(redis, password)
        yield settings
    except BrewhouseError:
        redis.stop()
        if redis.exit_status:
            check_room_for_redis(folder)
        raise
    finally:
        redis.stop()


async def load_snapshot(snapshot: Path, target: Store) -> int:
    """Returns how many keys it copied."""
    password = secrets.token_hex(16)
    settings = {"dir": str(snapshot.parent), "dbfilename": snapshot.name}
    scratch = RedisServer("scratch", password, settings, snapshot.with_suffix(".log"))
    with running(scratch, password, snapshot.parent) as reachable:
        async with Store(reachable) as source:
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


def _until_loaded(redis: RedisServer, password: str) -> None:
    with Redis(LOOPBACK, redis.port, password=password, retry=Retry(NoBackoff(), 0)) as client:
        while redis.running:
            with suppress(RedisError):
                client.exists("anything")
                return
            time.sleep(0.1)
    raise BrewhouseError(
        f"This machine's redis-server stopped; is it older than the backup? {redis.last_words()}"
    )
