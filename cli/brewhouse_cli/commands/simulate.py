"""`brewhouse simulate`: many games between bots, with no server."""

import json
import math
import sys
from contextlib import redirect_stdout
from enum import StrEnum, auto
from typing import Annotated

import typer

from brewhouse.bots import SearchBot
from brewhouse.rules import builtin_rulesets
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse_cli.plain_tables import print_apart
from brewhouse_cli.rulesets.finding import find_ruleset
from brewhouse_cli.simulation.entrants import find_entrant
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.run import INTERRUPTED, run
from brewhouse_cli.simulation.summary import speed, summary

app = typer.Typer(add_completion=False)


class Characters(StrEnum):
    OFF = auto()
    ON = auto()
    BOTH = auto()


_DEALT = {Characters.OFF: [False], Characters.ON: [True], Characters.BOTH: [True, False]}


@app.command()
def simulate(
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 600,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            help="random, heuristic, search, expert, or your own as module:Class or "
            "file.py:Class. Repeat it to set bots against each other.",
            show_default="random",
        ),
    ] = None,
    players: Annotated[
        list[int] | None,
        typer.Option(
            min=min(SEAT_COUNTS),
            max=max(SEAT_COUNTS),
            help="Seats in a game. Can be repeated.",
            show_default="one for each bot, or with one bot 2, 3 and 4",
        ),
    ] = None,
    rulesets: Annotated[
        list[str] | None,
        typer.Option(
            "--ruleset",
            help="A built-in ruleset or a TOML file. Repeat it to set them side by side.",
            show_default="every built-in one",
        ),
    ] = None,
    characters: Annotated[
        Characters, typer.Option(help="Whether Characters are dealt.")
    ] = Characters.BOTH,
    seed: Annotated[int, typer.Option(help="The same seed plays the same games.")] = 1,
    think_seconds: Annotated[
        float | None,
        typer.Option(
            min=0,
            help="The time that search and expert have for a move.",
            show_default="1, or with --steps no limit",
        ),
    ] = None,
    playouts: Annotated[
        int, typer.Option(min=0, help="The most futures that the search bot tries for a move.")
    ] = SearchBot.playouts,
    steps: Annotated[
        int | None,
        typer.Option(min=0, help="The expert's steps for a move, in place of a time limit."),
    ] = None,
    cards: Annotated[bool, typer.Option(help="Whether the text has a row for each card.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Play many games between bots, with no server, and sum them up."""
    if think_seconds is None:
        think_seconds = SearchBot.think_seconds if steps is None else math.inf
    with redirect_stdout(sys.stderr):
        entrants = [
            find_entrant(name, think_seconds, playouts, steps) for name in bots or ["random"]
        ]
    report = run(
        Plan(
            games=games,
            seed=seed,
            entrants=entrants,
            rulesets=list(dict.fromkeys(map(find_ruleset, rulesets or builtin_rulesets()))),
            player_counts=sorted(set(players or _seats_for(len(entrants)))),
            characters=_DEALT[characters],
        )
    )
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        print_apart(summary(report, cards))
        print(speed(report), file=sys.stderr)
    if report.games < games:
        print(f"Stopped after {report.games:,} of {games:,} games.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)


def _seats_for(bots: int) -> tuple[int, ...]:
    return SEAT_COUNTS if bots == 1 else (min(bots, max(SEAT_COUNTS)),)
