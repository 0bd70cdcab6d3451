"""`brewhouse up`: the whole of Brewhouse on this machine."""

import atexit
import os
import signal
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.environment import refuse_misspellings
from brewhouse_cli.stack import redis_files
from brewhouse_cli.stack.data_folder import DEFAULT_DATA_DIR, DataFolder
from brewhouse_cli.stack.ports import LOOPBACK
from brewhouse_cli.stack.settings_file import load_settings_file
from brewhouse_cli.stack.supervisor import WIRING, Stack
from brewhouse_server.telemetry.line_writer import STANDARD_OUTPUT, LineWriter

app = typer.Typer(add_completion=False)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_CHOSEN_BY_UP = (*WIRING, "BREWHOUSE_HOST", "BREWHOUSE_JOURNAL_URL")


def _with_its_settings(data_dir: Path) -> Path:
    """Runs before the other options are read, since the file may choose the ports."""
    load_settings_file(DataFolder(data_dir).settings_file)
    refuse_misspellings()
    return data_dir


@app.command()
def up(
    data_dir: Annotated[
        Path,
        typer.Option(
            is_eager=True,
            callback=_with_its_settings,
            help="Where games, keys and logs are kept, and settings.env is read.",
        ),
    ] = DEFAULT_DATA_DIR,
    grpc_port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, envvar="BREWHOUSE_GRPC_PORT", help="For native gRPC; 0 picks one."
        ),
    ] = 50051,
    http_port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            envvar="BREWHOUSE_HTTP_PORT",
            help="For the web client, JSON and gRPC-Web; 0 picks one.",
        ),
    ] = 8080,
    host: Annotated[
        str, typer.Option(help="Where the gateway listens. 0.0.0.0 lets a phone reach it.")
    ] = LOOPBACK,
    replicas: Annotated[
        int, typer.Option(min=1, max=16, help="How many processes each service has.")
    ] = 1,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Let clients choose a game's seed, for their tests.")
    ] = False,
    repair: Annotated[
        bool,
        typer.Option("--repair", help="First mend what a power cut did to Redis's files."),
    ] = False,
) -> None:
    """Run Redis and the three services on this machine, until stopped."""
    if ignored := sorted(name for name in os.environ if name.startswith(_CHOSEN_BY_UP)):
        _say(f"Ignoring {', '.join(ignored)}: `up` runs its own Redis and services.")
    if repair:
        _repair(DataFolder(data_dir))
    stack = Stack(
        data_dir,
        host=host or LOOPBACK,
        grpc_port=grpc_port,
        http_port=http_port,
        replicas=replicas,
        sandbox=sandbox,
        report=_say,
    )
    for number in _STOP_SIGNALS:
        # Under nohup, a hang-up stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    with suppress(KeyboardInterrupt), stack:
        _announce(stack, host)
        while True:
            signal.pause()
    _say(f"Brewhouse has stopped. Its games stay in {data_dir}.")


def _repair(folder: DataFolder) -> None:
    try:
        with folder.claim():
            _say(redis_files.repair(folder))
    except OSError as error:
        raise BrewhouseError(f"Can't repair {folder.redis}: {error.strerror}.") from None


def _interrupt(*_: object) -> None:
    # `make` passes on a signal that its whole group got. The second must not cut the drain short.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _announce(stack: Stack, host: str) -> None:
    _say(f"Brewhouse is ready. Open {stack.http_url} to play.")
    for gateway in stack.gateways:
        _say(f"  {gateway.name:<10} {gateway.http_url} (web, JSON), {gateway.grpc_address} (gRPC)")
    if host != stack.gateways[0].host:
        _say(f"  {'':<10} Other devices can use this machine's own address, on the same ports.")
    for service in stack.services:
        label = "metrics" if service is stack.services[0] else ""
        _say(f"  {label:<10} {service.ops_url}/metrics ({service.name})")
    _say(f"  {'logs':<10} {stack.folder.logs}")
    _say("Press Ctrl-C to stop.")


def _say(line: str) -> None:
    _output().write(f"{printable(line)}\n")


@cache
def _output() -> LineWriter:
    """The terminal may be gone, or the pipe unread, which is no reason to stop serving."""
    output = LineWriter(STANDARD_OUTPUT)
    atexit.register(output.drain)
    return output
