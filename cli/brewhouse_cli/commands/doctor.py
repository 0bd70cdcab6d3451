"""`brewhouse doctor`: what is wrong with a deployment, and what to do about it."""

import asyncio
import os
from collections import Counter
from collections.abc import AsyncIterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from brewhouse.client.client import server_url
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.connection import DEFAULT_SERVER, SERVER_OPTION
from brewhouse_cli.doctor.archive_checks import check_archive
from brewhouse_cli.doctor.disk_checks import check_disks
from brewhouse_cli.doctor.findings import Finding, Verdict
from brewhouse_cli.doctor.redis_checks import check_redis
from brewhouse_cli.doctor.service_checks import check_gateway, check_internal_services
from brewhouse_cli.doctor.setting_checks import check_settings
from brewhouse_cli.stack.data_folder import DEFAULT_DATA_DIR, DataFolder
from brewhouse_cli.stack.disks import blame_full_disks, places
from brewhouse_cli.stack.secret_files import SECRET_NAMES
from brewhouse_cli.stack.settings_file import load_settings_file
from brewhouse_cli.stack.supervisor import WIRING

app = typer.Typer(add_completion=False)

_COLOURS = {Verdict.OK: "green", Verdict.WARN: "yellow", Verdict.FAIL: "bold red"}


class Service(StrEnum):
    ENGINE = "engine"
    MATCHMAKING = "matchmaking"
    GATEWAY = "gateway"


@app.command()
def doctor(
    service: Annotated[
        Service | None,
        typer.Argument(help="Check as this service alone: a container has only its own secrets."),
    ] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="Check the `brewhouse up` that runs on this folder.")
    ] = None,
    server: Annotated[str | None, SERVER_OPTION] = None,
) -> None:
    """Check the settings, disks, Redis and services, and say what to fix. Exits 1 on a failure.

    It reads BREWHOUSE_* variables. If none names a Redis or a secret, it looks in .brewhouse.
    """
    folder = None
    if data_dir or not any(name.startswith((*WIRING, *SECRET_NAMES)) for name in os.environ):
        folder = DataFolder(data_dir or DEFAULT_DATA_DIR)
        load_settings_file(folder.settings_file)
        os.environ.update(_running_settings(folder))
    url = server_url(server or os.environ.get("BREWHOUSE_SERVER") or DEFAULT_SERVER)
    services = [service] if service else list(Service)
    verdicts = asyncio.run(_show(_findings(services, folder, url)))
    print(f"{verdicts[Verdict.FAIL]} to fix, {verdicts[Verdict.WARN]} to consider.")
    if verdicts[Verdict.FAIL]:
        raise typer.Exit(1)


def _running_settings(folder: DataFolder) -> dict[str, str]:
    try:
        return folder.running_settings()
    except BrewhouseError as absence:
        raise BrewhouseError(blame_full_disks(str(absence), places(folder, os.environ))) from None


async def _findings(
    services: list[Service], folder: DataFolder | None, url: str
) -> AsyncIterator[Finding]:
    for finding in (*check_settings(services), *check_disks(folder)):
        yield finding
    for findings in (check_redis(), check_internal_services()):
        async for finding in findings:
            yield finding
    if Service.ENGINE in services:
        async for finding in check_archive():
            yield finding
    if Service.GATEWAY in services:
        yield await check_gateway(url)


async def _show(findings: AsyncIterator[Finding]) -> Counter[Verdict]:
    console = Console(soft_wrap=True)
    verdicts = Counter[Verdict]()
    async for verdict, sentence in findings:
        verdicts[verdict] += 1
        console.print(
            Text.assemble((f"{verdict.value:<5}", _COLOURS[verdict]), printable(sentence))
        )
    return verdicts
