"""Takes one backup, and notes it in Redis."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.bundle import Backup, pack
from brewhouse_cli.backups.encryption import encrypt
from brewhouse_cli.backups.liveness import services_use
from brewhouse_cli.backups.snapshots import snapshots
from brewhouse_cli.backups.sources import Source
from brewhouse_cli.backups.storage import Storage, dated_name
from brewhouse_engine.deployment.identity import change_identity, read_identity
from brewhouse_server.clock import system_clock
from brewhouse_server.journal.keys import MOVED
from brewhouse_server.journal.rewinds import MovedError, refuse_if_rewound
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store

_T = TypeVar("_T")


class Written(NamedTuple):
    name: str
    size: int
    time_ms: int


def take_backup(
    source: Source, storage: Storage, name: str | None, recipients: Sequence[Any], *, move: bool
) -> Written:
    """With no `name`, it gets a dated one."""
    redis, started_ms = source.redis, system_clock()
    identity = _ask(redis, read_identity)
    if identity.moved and not move:
        # Its backups would pass for the newest, and push out those of the server that plays on.
        raise MovedError
    with _closed_for_good(redis, identity.moved) if move else nullcontext():
        position = _ask(redis, read_identity).position
        backup = Backup(started_ms, source.secrets, source.settings, identity.id, position, move)
        name = name or dated_name(started_ms, identity.id, bool(recipients))
        with storage.create(name) as out, snapshots(redis, _ask(redis, Store.primaries)) as taken:
            if recipients:
                encrypt(pack(backup, taken), out, recipients)
            else:
                for chunk in pack(backup, taken):
                    out.write(chunk)
            if move:
                # One that was starting just as Redis was closed has shown itself by now.
                _ask(redis, _require_stopped)
            size = out.tell()
    return Written(name, size, started_ms)


def note_backup(redis: RedisSettings, written: Written) -> None:
    _set(redis, "last_backup_ms", written.time_ms)


@contextmanager
def _closed_for_good(redis: RedisSettings, was_closed: bool) -> Iterator[None]:
    """No service starts on this Redis from before the snapshot, unless the backup fails."""
    _ask(redis, _require_stopped)
    with suppress(MovedError):
        _ask(redis, refuse_if_rewound)
    try:
        _set(redis, MOVED, 1)
        yield
    except BaseException:
        with suppress(BrewhouseError):
            _set(redis, MOVED, int(was_closed))
        raise


async def _require_stopped(store: Store) -> None:
    if await services_use(store):
        raise BrewhouseError("The server is running; stop it before a backup with --move.")


def _set(redis: RedisSettings, field: str, value: int) -> None:
    _ask(redis, lambda store: change_identity(store, "set", field, value))


def _ask(redis: RedisSettings, question: Callable[[Store], Awaitable[_T]]) -> _T:
    """The snapshot is copied with no event loop running, since age's library blocks."""

    async def ask() -> _T:
        async with Store(redis) as store:
            return await question(store)

    return asyncio.run(ask())
