"""`brewhouse restore`."""

import asyncio
import os
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.backups.bundle import Backup, read_backup
from brewhouse_cli.backups.loading import running
from brewhouse_cli.backups.report import report
from brewhouse_cli.backups.restoring import Outcome, Plan, restore_into
from brewhouse_cli.backups.scratch import scratch_folder
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.secret_files import (
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)
from brewhouse_cli.stack.services import LocalRedis
from brewhouse_engine.deployment.files import HEARTBEAT
from brewhouse_engine.settings import EngineSettings
from brewhouse_server.settings import SettingsError, load_settings
from brewhouse_server.store import Store
from brewhouse_server.telemetry.logging import configure_logging

app = typer.Typer(add_completion=False)


@app.command()
def restore(
    *,
    file: Annotated[Path | None, typer.Argument(help="What `brewhouse backup` wrote.")] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="Restore into this folder, for `brewhouse up`.")
    ] = None,
    secrets_out: Annotated[
        Path | None, typer.Option(help="Write the backup's keys to this new file.")
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Redis was rewound by other means: copy nothing.")
    ] = False,
    trial: Annotated[
        bool,
        typer.Option(
            "--trial",
            help="Make a copy that only reads the archive, even if the deployment is stopped.",
        ),
    ] = False,
    archive_lost: Annotated[
        bool,
        typer.Option("--archive-lost", help="The archive is gone for good: go on without it."),
    ] = False,
) -> None:
    """Fill an empty Redis from a backup, keep later bans and revocations, and mark rewound games.

    Stop the services first. BREWHOUSE_* variables name the Redis, the archive and the journal.
    """
    if (file is None) != in_place or (in_place and secrets_out):
        raise SettingsError("Give either a backup file, or --in-place with no --secrets-out.")
    if not data_dir and "BREWHOUSE_REDIS_ADDRESSES" not in os.environ:
        raise SettingsError("Say where to restore: --data-dir, or BREWHOUSE_REDIS_ADDRESSES.")
    configure_logging("restore", "critical")
    try:
        with scratch_folder() as scratch:
            backup = _open(file, scratch, secrets_out) if file else None
            plan = Plan(backup, [secrets_out] if secrets_out else [], None, trial, archive_lost)
            work = _into_folder(plan, DataFolder(data_dir)) if data_dir else _into_redis(plan)
            outcome = asyncio.run(work)
    except OSError as error:
        raise BrewhouseError(f"Can't write {error.filename}: {error.strerror}.") from None
    for sentence in report(outcome):
        print(printable(sentence))


def _open(file: Path, scratch: Path, secrets_out: Path | None) -> Backup:
    backup = read_backup(file, scratch)
    taken = datetime.fromtimestamp(backup.time_ms / 1000, UTC)
    print(f"Restoring to {taken:%Y-%m-%d %H:%M:%S} UTC.")
    for name, value in backup.secrets.items():
        os.environ.setdefault(name, value)
    if secrets_out:
        _keep_secrets(backup, secrets_out)
    return backup


def _keep_secrets(backup: Backup, file: Path) -> None:
    """Writes the backup's keys, with new Redis passwords, unless the file has this deployment's."""
    if not file.exists():
        write_privately(file, format_variables(new_secrets() | dict(backup.secrets)))
    if not backup.secrets.items() & read_variables(file).items():
        raise BrewhouseError(f"{file} holds other keys; restore to a new place.")


async def _into_redis(plan: Plan) -> Outcome:
    settings = load_settings(EngineSettings)
    async with Store(settings) as store:
        return await restore_into(store, settings, plan, print)


async def _into_folder(plan: Plan, folder: DataFolder) -> Outcome:
    if plan.backup is None and not folder.secrets_file.exists():
        raise BrewhouseError(f"{folder.path} is not a data folder.")
    with folder.claim() as lock:
        if plan.backup:
            _keep_secrets(plan.backup, folder.secrets_file)
        secrets = folder.secrets()
        os.environ.update(secrets)
        journal = folder.path / "journal"
        # The folder's lock proves that its engines have stopped, so none need be waited for.
        (journal / HEARTBEAT).unlink(missing_ok=True)
        given = load_settings(EngineSettings)
        settings = given.model_copy(update={"journal_url": str(journal)})
        files = [folder.secrets_file, *plan.secrets_files]
        plan = replace(plan, secrets_files=files, other_journal=given.journal_url)
        password = secrets["BREWHOUSE_REDIS_PASSWORD"]
        redis = LocalRedis(folder, password, lock)
        async with running(redis, password) as store:
            return await restore_into(store, settings, plan, print)
