"""`brewhouse restore`."""

import asyncio
import os
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.runtime.logs import configure_logs
from brewhouse.runtime.settings import SettingsError, load_settings
from brewhouse.runtime.store import Store
from brewhouse.terminal import printable
from brewhouse_cli.backups.bundle import Backup, read_backup
from brewhouse_cli.backups.loading import running
from brewhouse_cli.backups.restoring import restore_into
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.members import LocalRedis
from brewhouse_cli.stack.secret_files import (
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)
from brewhouse_engine.recovery import Recovery
from brewhouse_engine.settings import EngineSettings

app = typer.Typer(add_completion=False)


@app.command()
def restore(
    file: Annotated[Path | None, typer.Argument(help="What `brewhouse backup` wrote.")] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="Restore into this new folder, for `brewhouse up`.")
    ] = None,
    secrets_out: Annotated[
        Path | None, typer.Option(help="Write the backup's keys to this new file.")
    ] = None,
    in_place: Annotated[
        bool,
        typer.Option("--in-place", help="Redis was rewound by other means: only mark the games."),
    ] = False,
) -> None:
    """Fill an empty Redis from a backup, and mark the games that it rewinds.

    Stop the services first. BREWHOUSE_* variables name the Redis and the archive.
    """
    if (file is None) != in_place or (in_place and (data_dir or secrets_out)):
        raise SettingsError("Give either a backup file, or --in-place alone.")
    if not data_dir and "BREWHOUSE_REDIS_ADDRESSES" not in os.environ:
        raise SettingsError("Say where to restore: --data-dir, or BREWHOUSE_REDIS_ADDRESSES.")
    configure_logs("restore", "critical")
    try:
        with tempfile.TemporaryDirectory(prefix="brewhouse-") as scratch:
            backup = file and _open(file, Path(scratch), secrets_out)
            if backup and data_dir:
                recovery = asyncio.run(_into_folder(backup, DataFolder(data_dir)))
            else:
                recovery = asyncio.run(_into_redis(backup.snapshots if backup else ()))
    except OSError as error:
        raise BrewhouseError(f"Can't write {error.filename}: {error.strerror}.") from None
    print(f"Unfinished games that go on, marked and unrated: {recovery.marked:,}.")
    print(f"Games whose later ending was found in the archive: {recovery.ended_in_archive:,}.")
    for game_id, problem in recovery.problems.items():
        print(printable(f"Game {game_id} needs an admin: {problem}"))
    print("Restored. The services can start.")


def _open(file: Path, scratch: Path, secrets_out: Path | None) -> Backup:
    backup = read_backup(file, scratch)
    taken = datetime.fromtimestamp(backup.time_ms / 1000, UTC)
    print(f"Restoring to {taken:%Y-%m-%d %H:%M:%S} UTC.")
    for name, value in backup.secrets.items():
        os.environ.setdefault(name, value)
    if secrets_out:
        _keep_secrets(backup, secrets_out)
    return backup


def _keep_secrets(backup: Backup, file: Path) -> dict[str, str]:
    """Writes the backup's keys, with new Redis passwords, unless an earlier attempt did."""
    if not file.exists():
        write_privately(file, format_variables(new_secrets() | dict(backup.secrets)))
    kept = read_variables(file)
    if not backup.secrets.items() <= kept.items():
        raise BrewhouseError(f"{file} holds other keys; restore to a new place.")
    return kept


async def _into_redis(snapshots: Sequence[Path]) -> Recovery:
    settings = load_settings(EngineSettings)
    async with Store(settings) as store:
        return await restore_into(store, settings, snapshots, print)


async def _into_folder(backup: Backup, folder: DataFolder) -> Recovery:
    with folder.claim() as lock:
        _keep_secrets(backup, folder.secrets_file)
        password = folder.secrets()["BREWHOUSE_REDIS_PASSWORD"]
        redis = LocalRedis(folder, password, lock)
        async with running(redis, redis.port, password) as store:
            return await restore_into(store, load_settings(EngineSettings), backup.snapshots, print)
