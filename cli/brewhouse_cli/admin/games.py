"""Looks into any game, and ends one."""

from contextlib import suppress
from typing import Annotated

import typer
from google.protobuf.message import DecodeError

from brewhouse.v1.game_pb2 import GameSeat, GameSummary, Phase
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF, Entry, EntryContent
from brewhouse_cli.accounts import bot_name
from brewhouse_cli.admin.formatting import in_words, say_columns
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.output import say
from brewhouse_cli.times import utc_text

app = typer.Typer()

GameId = Annotated[str, typer.Argument(help="The game's id.")]


@app.command()
def game(
    game_id: GameId,
    last: Annotated[int, typer.Option(min=1, help="How many of its entries to list.")] = 10,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Inspect a game, even one that won't replay."""
    reply = run(server, lambda c: c.game_admin.inspect_game(game_id=game_id), signed_in=True)
    rows = [("Game", game_id), ("Entries", str(len(reply.entries)))]
    rows.append(("Replays", f"no: {reply.problem}" if reply.problem else "yes"))
    say_columns(rows + (_summary_rows(reply.summary) if reply.HasField("summary") else []))
    say()
    say_columns([("VERSION", "HASH", "TIME", "COMMAND"), *map(_entry_row, reply.entries[-last:])])


@app.command()
def call_off(game_id: GameId, server: ServerOption = DEFAULT_SERVER) -> None:
    """End a game with no standings."""
    reply = run(server, lambda c: c.game_admin.call_off_game(game_id=game_id), signed_in=True)
    if reply.result.reason == END_REASON_CALLED_OFF:
        say(f"Game {game_id} is called off.")
    else:
        say(f"Game {game_id} was over already, and stays as it is.")


@app.command()
def broken_games(server: ServerOption = DEFAULT_SERVER) -> None:
    """List the games that an engine has failed to replay."""
    reply = run(server, lambda client: client.game_admin.list_broken_games(), signed_in=True)
    if reply.problems:
        say_columns([("GAME", "PROBLEM"), *sorted(reply.problems.items())])
    else:
        say("No game is known to be broken.")


def _summary_rows(summary: GameSummary) -> list[tuple[str, str]]:
    rows = [
        ("Phase", f"{in_words(Phase.Name(summary.phase), 'PHASE_')}, at version {summary.version}"),
        ("Ruleset", summary.settings.ruleset),
        ("Tournament", summary.tournament_id),
        ("Deadline", utc_text(summary.deadline_time_ms) if summary.deadline_time_ms else ""),
    ]
    for number, seat in enumerate(summary.seats):
        to_act = summary.HasField("seat_to_act") and summary.seat_to_act == number
        rows.append((f"Seat {number + 1}", _occupant(seat) + ", to act" * to_act))
    return [row for row in rows if row[1]]


def _occupant(seat: GameSeat) -> str:
    name = seat.player_id or bot_name(seat.bot_level).lower()
    return name + ", not joined" * (not seat.joined) + ", left" * bool(seat.departure_reason)


def _entry_row(entry: Entry) -> tuple[str, ...]:
    time, command = "", "unreadable"
    with suppress(DecodeError):
        content = EntryContent.FromString(entry.payload)
        time, command = utc_text(content.time_ms), content.WhichOneof("command") or "unknown"
    return str(entry.version), entry.hash.hex()[:16], time, command.replace("_", " ")
