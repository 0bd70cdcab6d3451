"""`brewhouse backup`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from brewhouse_cli.backups.encryption import RECIPIENT, parse_recipients
from brewhouse_cli.backups.failures import using_redis, writing_to
from brewhouse_cli.backups.scratch import unwind_on_signals
from brewhouse_cli.backups.sources import from_environment, from_folder
from brewhouse_cli.backups.storage import Bucket, Folder, locate, prune
from brewhouse_cli.backups.taking import note_backup, take_backup
from brewhouse_cli.output import say
from brewhouse_cli.stack.data_folder import DEFAULT_DATA_DIR, DataFolder
from brewhouse_server.settings import SettingsError
from brewhouse_server.telemetry.logging import configure_logging

app = typer.Typer(add_completion=False)


@app.command()
def backup(
    destination: Annotated[
        str,
        typer.Argument(help="A file, or a folder or s3://bucket/prefix that gets a dated name."),
    ],
    data_dir: Annotated[
        Path | None, typer.Option(help="Back up this folder of `brewhouse up`, running or not.")
    ] = None,
    keep: Annotated[
        int | None, typer.Option(min=1, help="Delete all but this many of the dated backups there.")
    ] = None,
    move: Annotated[
        bool,
        typer.Option(
            "--move",
            help="The last backup of a stopped server, which never serves again. "
            "Its games stay rated on the next one.",
        ),
    ] = False,
) -> None:
    """Save all of Redis, and the server's keys and settings, while play goes on.

    It reads BREWHOUSE_* variables. If none names a Redis, it looks in .brewhouse.
    """
    configure_logging("backup", "critical")
    unwind_on_signals()
    with using_redis(), ExitStack() as held:
        if data_dir or "BREWHOUSE_REDIS_ADDRESSES" not in os.environ:
            source = held.enter_context(from_folder(DataFolder(data_dir or DEFAULT_DATA_DIR), say))
        else:
            source = from_environment(say)
        recipients = parse_recipients(os.environ.get(RECIPIENT, ""))
        storage, name = locate(destination)
        if keep and name:
            raise SettingsError(f"--keep needs a folder or a prefix; end {destination} with a /.")
        if isinstance(storage, Bucket) and not recipients:
            raise SettingsError(
                "A backup holds the server's keys, so an upload must be encrypted; set "
                f"{RECIPIENT} to what `brewhouse backup-key` prints."
            )
        if isinstance(storage, Folder) and not name:
            with writing_to(storage.path):
                storage.path.mkdir(mode=0o700, parents=True, exist_ok=True)

        written = take_backup(source, storage, name, recipients, move=move)
        care = (
            "It is encrypted." if recipients else "It holds the server's keys, so keep it private."
        )
        say(f"Wrote {storage.url(written.name)} ({written.size / 1e6:,.1f} MB). {care}")
        if move:
            say("This server will not start again. Go on with `brewhouse restore --move`.")
        note_backup(source.redis, written)
    for old in prune(storage, written.name, keep) if keep else ():
        say(f"Deleted {storage.url(old)}.")
