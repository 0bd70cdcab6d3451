"""`brewhouse restore`."""

import asyncio
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.files import exists
from brewhouse_cli.backups.bundle import Backup
from brewhouse_cli.backups.failures import using_redis, writing_to
from brewhouse_cli.backups.loading import running
from brewhouse_cli.backups.moves import is_move
from brewhouse_cli.backups.opening import open_backup
from brewhouse_cli.backups.report import report
from brewhouse_cli.backups.restoring import Outcome, Plan, restore_into
from brewhouse_cli.backups.scratch import scratch_folder, unwind_on_signals
from brewhouse_cli.output import say
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.secret_files import (
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)
from brewhouse_cli.stack.services import LocalRedis
from brewhouse_cli.stack.settings_file import load_settings_file
from brewhouse_cli.times import utc_text
from brewhouse_engine.deployment.files import HEARTBEAT
from brewhouse_engine.settings import EngineSettings
from brewhouse_server.settings import RedisSettings, SettingsError, load_settings
from brewhouse_server.store import Store
from brewhouse_server.telemetry.logging import configure_logging

app = typer.Typer(add_completion=False)


@app.command()
def restore(
    *,
    source: Annotated[
        str | None,
        typer.Argument(help="A backup, here or in s3://, or a folder or prefix for its newest."),
    ] = None,
    identity: Annotated[
        Path | None, typer.Option(help="The private key of an encrypted backup.")
    ] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="Restore into this folder, for `brewhouse up`.")
    ] = None,
    secrets_out: Annotated[
        Path | None, typer.Option(help="Write the backup's keys to this new file.")
    ] = None,
    settings_out: Annotated[
        Path | None,
        typer.Option(help="Write the backup's settings to this new file, and rulesets beside it."),
    ] = None,
    move: Annotated[
        bool | None,
        typer.Option(
            "--move/--no-move",
            help="Whether this is the first server to run from a `backup --move`.",
        ),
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
    if (source is None) != in_place or (in_place and (secrets_out or settings_out or identity)):
        raise SettingsError(
            "Give either a backup, or --in-place with no --identity, --secrets-out or "
            "--settings-out."
        )
    if not data_dir and "BREWHOUSE_REDIS_ADDRESSES" not in os.environ:
        raise SettingsError("Say where to restore: --data-dir, or BREWHOUSE_REDIS_ADDRESSES.")
    configure_logging("restore", "critical")
    unwind_on_signals()
    with using_redis(), scratch_folder() as scratch:
        backup, snapshots = open_backup(source, identity, scratch, say) if source else (None, [])
        moving = is_move(backup, move, trial)
        if backup:
            _take_up(backup, secrets_out, settings_out)
        files = [secrets_out] if secrets_out else []
        plan = Plan(backup, snapshots, files, None, trial, archive_lost, moving)
        outcome = _into_folder(plan, DataFolder(data_dir)) if data_dir else _into_redis(plan)
    for sentence in report(outcome):
        say(sentence)


def _take_up(backup: Backup, secrets_out: Path | None, settings_out: Path | None) -> None:
    say(f"Restoring to {utc_text(backup.time_ms)}.")
    for name, value in backup.secrets.items():
        os.environ.setdefault(name, value)
    if secrets_out:
        _keep_secrets(backup, secrets_out)
    if settings_out:
        _keep_settings(backup, settings_out)


def _keep_settings(backup: Backup, file: Path) -> None:
    if file.exists():
        say(f"{file} exists, so it is kept in place of the backup's settings.")
    elif backup.settings.text or backup.settings.rulesets:
        with writing_to(file):
            backup.settings.write(file)
        say(f"Wrote the backup's settings to {file}; check any paths and addresses in it.")


def _keep_secrets(backup: Backup, file: Path) -> None:
    """Writes the backup's keys, with new Redis passwords, unless the file has this deployment's."""
    with writing_to(file):
        if not exists(file):
            write_privately(file, format_variables(new_secrets() | dict(backup.secrets)))
        held = read_variables(file)
    if not backup.secrets.items() & held.items():
        raise BrewhouseError(f"{file} holds other keys; restore to a new place.")


def _into_redis(plan: Plan) -> Outcome:
    settings = load_settings(EngineSettings)
    return asyncio.run(_restore(settings, settings, plan))


def _into_folder(plan: Plan, folder: DataFolder) -> Outcome:
    with writing_to(folder.path):
        if plan.backup is None and not exists(folder.secrets_file):
            raise BrewhouseError(f"{folder.path} is not a data folder.")
    with writing_to(folder.path), folder.claim() as lock:
        if plan.backup:
            _keep_secrets(plan.backup, folder.secrets_file)
            _keep_settings(plan.backup, folder.settings_file)
        load_settings_file(folder.settings_file)
        secrets = folder.secrets()
        os.environ.update(secrets)
        # The folder's lock proves that its engines have stopped, so none need be waited for.
        (folder.journal / HEARTBEAT).unlink(missing_ok=True)
        given = load_settings(EngineSettings)
        settings = given.model_copy(update={"journal_url": str(folder.journal)})
        files = [folder.secrets_file, *plan.secrets_files]
        plan = replace(plan, secrets_files=files, other_journal=given.journal_url)
        password = secrets["BREWHOUSE_REDIS_PASSWORD"]
        with running(LocalRedis(folder, password, lock), password, folder.redis) as redis:
            return asyncio.run(_restore(redis, settings, plan))


async def _restore(redis: RedisSettings, settings: EngineSettings, plan: Plan) -> Outcome:
    async with Store(redis) as store:
        return await restore_into(store, settings, plan, say)
