"""`brewhouse backup`."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.backups.bundle import Backup, write_backup
from brewhouse_cli.backups.scratch import scratch_folder
from brewhouse_cli.backups.snapshots import save_snapshot
from brewhouse_cli.stack.data_folder import DEFAULT_DATA_DIR, DataFolder
from brewhouse_engine.deployment.identity import read_identity
from brewhouse_server.clock import system_clock
from brewhouse_server.settings import RedisSettings, SettingsError, load_settings
from brewhouse_server.store import Store

app = typer.Typer(add_completion=False)

_KEYS = ("BREWHOUSE_SERVICE_TOKEN", "BREWHOUSE_SIGNING_KEY", "BREWHOUSE_TOKEN_KEYS")


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The backup to write. It holds secrets.")],
    data_dir: Annotated[
        Path | None, typer.Option(help="Back up the `brewhouse up` that runs on this folder.")
    ] = None,
) -> None:
    """Save all of Redis, and the server's keys, while play goes on.

    It reads BREWHOUSE_* variables. If none names a Redis, it looks in .brewhouse.
    """
    if data_dir or "BREWHOUSE_REDIS_ADDRESSES" not in os.environ:
        os.environ.update(DataFolder(data_dir or DEFAULT_DATA_DIR).running_settings())
    if missing := [name for name in _KEYS if not os.environ.get(name)]:
        raise SettingsError(f"{missing[0]} is not set, and a backup must hold it.")
    settings = load_settings(RedisSettings)
    try:
        with scratch_folder(file.parent) as scratch:
            write_backup(asyncio.run(_take(settings, scratch)), file)
    except OSError as error:
        raise BrewhouseError(f"Can't write {file}: {error.strerror}.") from None
    size = f"{file.stat().st_size / 1e6:,.1f} MB"
    print(printable(f"Wrote {file} ({size}). It holds the server's keys, so keep it private."))


async def _take(settings: RedisSettings, scratch: Path) -> Backup:
    started_ms = system_clock()
    async with Store(settings) as store:
        identity = await read_identity(store)
        files = {one: scratch / f"{n}.rdb" for n, one in enumerate(await store.primaries())}
    await asyncio.gather(*(save_snapshot(settings, *pair) for pair in files.items()))
    secrets = {name: os.environ[name] for name in _KEYS}
    return Backup(started_ms, secrets, list(files.values()), identity.id, identity.position)
