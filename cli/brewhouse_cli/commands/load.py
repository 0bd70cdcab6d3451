"""`brewhouse load`: plays many games against a deployment, for a bounded time."""

import asyncio
import json
import signal
import sys
import time
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated
from urllib.parse import urlsplit

import typer
import uvloop
from grpc import StatusCode

from brewhouse.client import CallError
from brewhouse.client.client import server_url
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption
from brewhouse_cli.load.display import progress, report
from brewhouse_cli.load.games import Games, Via
from brewhouse_cli.load.pace import UNPACED
from brewhouse_cli.load.seat import Target
from brewhouse_cli.load.tally import Summary, Tally
from brewhouse_cli.stack.ports import join_address

_DEFAULT_GRPC_PORT = 50051
_PROGRESS_SECONDS = 2.0
_SEATING_SECONDS = 60
_INTERRUPTED = 130

app = typer.Typer(add_completion=False)


@app.command()
def load(
    server: ServerOption = DEFAULT_SERVER,
    grpc_address: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help="The gateway's gRPC address. It has TLS if --server does.",
            show_default=f"port {_DEFAULT_GRPC_PORT} of the server's host",
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(min=1, max=5_000, help="How many two-player games to play at once.")
    ] = 50,
    seconds: Annotated[int, typer.Option(min=1, max=3_600, help="How long to play.")] = 30,
    rate: Annotated[
        int,
        typer.Option(
            min=0, max=100_000, help="Moves a second over all the games; 0 for as many as can be."
        ),
    ] = 200,
    via: Annotated[
        Via,
        typer.Option(help="Play over gRPC or over the WebSocket, unary gRPC, or JSON over HTTP."),
    ] = Via.PLAY,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Play real games against a deployment of your own, and sum up how it coped.

    Guests play random moves at private tables, and are deleted afterwards. Their games stay in
    Redis until they are archived. It exits with 1 if any call failed, no move was made, or a move
    that was acknowledged is missing from its game's log at the end.
    """
    url = server_url(server)
    default_address = join_address(urlsplit(url).hostname or "", _DEFAULT_GRPC_PORT)
    target = Target(url, grpc_address or default_address)
    summary, interrupted = uvloop.run(_run(target, games, seconds, rate, via))
    if summary:
        print(
            json.dumps(asdict(summary), indent=2) if as_json else "\n".join(report(summary, rate))
        )
    if interrupted:
        raise typer.Exit(_INTERRUPTED)
    if not summary or summary.failures or not summary.moves:
        raise typer.Exit(1)


async def _run(
    target: Target, count: int, seconds: int, rate: int, via: Via
) -> tuple[Summary | None, bool]:
    """The summary, if play began, and whether a signal cut it short."""
    async with Games(target, count, via) as games:
        address = target.server if via in (Via.JSON, Via.SOCKET) else target.grpc_address
        _say(f"Starting {count:,} games at {address}.")
        playing = asyncio.create_task(_play(games, count, seconds, rate))
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, playing.cancel)
        try:
            with suppress(asyncio.CancelledError):
                await playing
            # A second signal does not wait for the checking and tidying.
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.remove_signal_handler(number)
            return await _sum_up(games) if games.seated == count else None, playing.cancelled()
        finally:
            if left := await games.leave():
                _say(f"{left:,} of the guests could not be deleted.")


async def _play(games: Games, count: int, seconds: int, rate: int) -> None:
    await _sit_down(games, count)
    games.tally, before = Tally(), None
    games.pace.set(rate or UNPACED)
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > _PROGRESS_SECONDS:
        await games.play_for(min(left, _PROGRESS_SECONDS))
        now = games.tally.summary()
        _say(progress(now, before, seconds))
        before = now
    await games.play_for(max(left, 0))


async def _sum_up(games: Games) -> Summary:
    summary = games.tally.summary()
    try:
        lost = await games.stop_and_check()
    except CallError as error:
        _say(f"The moves could not be checked against the logs. {printable(str(error))}")
        return replace(summary, failures={"LOGS_UNCHECKED": 1, **summary.failures})
    if not lost:
        _say("Every acknowledged move is in its game's log.")
        return summary
    _say(f"Acknowledged moves are missing from these games: {printable(', '.join(lost))}.")
    return replace(summary, failures={"GAME_LOST_MOVES": len(lost), **summary.failures})


async def _sit_down(games: Games, count: int) -> None:
    seating = asyncio.create_task(games.sit_down())
    try:
        seated, seated_time = 0, time.monotonic()
        while not (await asyncio.wait([seating], timeout=_PROGRESS_SECONDS))[0]:
            _say(f"{games.seated:,} of {count:,} games have started.")
            if games.seated > seated:
                seated, seated_time = games.seated, time.monotonic()
            elif time.monotonic() - seated_time > _SEATING_SECONDS:
                raise BrewhouseError(f"No game has started for {_SEATING_SECONDS} seconds.")
        await seating
    except CallError as error:
        raise BrewhouseError(f"The games could not start. {error}{_hint(error)}") from None
    finally:
        seating.cancel()
        await asyncio.gather(seating, return_exceptions=True)


def _hint(error: CallError) -> str:
    if error.reason == "RATE_LIMITED":
        return " Play fewer games, or set BREWHOUSE_RATE_LIMITS=off on the deployment."
    if error.code is StatusCode.UNAVAILABLE and not error.reason:
        return " Check --server and --grpc-address."
    return ""


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
