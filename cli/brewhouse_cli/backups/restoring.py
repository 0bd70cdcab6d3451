"""A restore, from the check that Redis is empty to the marks in the games."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse.runtime.clock import system_clock
from brewhouse.runtime.store import Store
from brewhouse.runtime.store.fitness import RESTORING_KEY
from brewhouse_cli.backups.loading import load_snapshot
from brewhouse_engine.engine import Engine
from brewhouse_engine.recovery import Recovery, recover
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.public_keys import published_keys

_FROM_FILE, _IN_PLACE = b"from a file", b"in place"


async def restore_into(
    store: Store, settings: EngineSettings, snapshots: Sequence[Path], say: Callable[[str], None]
) -> Recovery:
    """With no snapshots, Redis has been rewound already. A restore that failed can be run again."""
    engine = Engine(settings, store, {}, system_clock)
    half_copied = await store.call("GET", RESTORING_KEY) == _FROM_FILE
    if half_copied and not snapshots:
        raise BrewhouseError("A restore from a file has not finished; run that one again.")
    if snapshots:
        await (_clear if half_copied else _require_empty)(store)
    await store.call("SET", RESTORING_KEY, _FROM_FILE if snapshots else _IN_PLACE)
    for snapshot in snapshots:
        say(f"Copied {await load_snapshot(snapshot, store):,} keys from {snapshot.name}.")
    if engine.shelf is None:
        await _require_no_archive(store)
    await published_keys(store, engine.key)
    recovery = await recover(engine)
    await store.call("DEL", RESTORING_KEY)
    return recovery


async def _clear(store: Store) -> None:
    """Deletes what an earlier attempt left. That began in an empty Redis, so it is all there is."""
    async for key in store.scan("*"):
        if key != RESTORING_KEY.encode():
            await store.call("UNLINK", key)


async def _require_empty(store: Store) -> None:
    async with aclosing(store.scan("*")) as found:
        async for key in found:
            if not key.startswith(b"fence:"):
                raise BrewhouseError(
                    "That Redis is not empty, so nothing was restored; stop the services, and "
                    "start an empty one."
                )


async def _require_no_archive(store: Store) -> None:
    for partition in keys.PARTITIONS:
        if await store.call("EXISTS", partition.archived):
            raise BrewhouseError(
                "This deployment has an archive; set BREWHOUSE_ARCHIVE_URL, and restore again."
            )
