"""The options that `create` and `update` share, and the settings that they stand for."""

import functools
import inspect
import re
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.v1.game_setup_pb2 import GameSettings, TimeControl
from brewhouse.v1.tournament_log_pb2 import TournamentSettings
from brewhouse_cli.connection import not_text
from brewhouse_cli.times import read_seconds, read_time_ms

T = TypeVar("T")

_FORMAT, _ENTRY, _TIMES, _GAMES = "Format", "Entry", "Times", "Games"
START_HELP = 'When it starts by itself, as "2027-01-08 19:30". A zone or an offset may follow.'
InSeconds = Annotated[int | None, typer.Option(min=0, max=10**7, hidden=True)]
"""A flag that the docs of 0.1.0 showed, and so one that stays, beside its option for a duration."""


class Format(StrEnum):
    SWISS = "swiss"
    LEAGUE = "league"
    KNOCKOUT = "knockout"


class Chosen(NamedTuple):
    settings: TournamentSettings
    paths: list[str]
    """Those that were given, as in an update mask."""


def _option(panel: str, metavar: str, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, **limits)


def _count(panel: str, text: str, least: int = 0) -> Any:
    return _option(panel, "N", text, min=least)


def _switch(panel: str, text: str) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, show_default=False)


def _chosen(
    *,
    format_: Annotated[
        Format | None,
        typer.Option("--format", help="A Swiss by default.", rich_help_panel=_FORMAT),
    ] = None,
    table_size: Annotated[
        int | None, _option(_FORMAT, "N", "Seats at a table; 4 by default.", min=2, max=4)
    ] = None,
    rounds: Annotated[int | None, _count(_FORMAT, "Of a Swiss or league; 4 by default.", 1)] = None,
    top_cut: Annotated[int | None, _count(_FORMAT, "How many then go on to a knockout.")] = None,
    advancing: Annotated[
        int | None, _count(_FORMAT, "How many go on from a knockout table.", 1)
    ] = None,
    series: Annotated[int | None, _count(_FORMAT, "Games at each table: 3 is best of 3.")] = None,
    third_place: Annotated[bool | None, _switch(_FORMAT, "Play for third place.")] = None,
    points: Annotated[
        list[str] | None, _option(_FORMAT, "LIST", "By place, as 5,3,2,1. Once for each size.")
    ] = None,
    bye_points: Annotated[float | None, _option(_FORMAT, "N", "A win's by default.")] = None,
    cap: Annotated[int | None, _count(_ENTRY, "The most players. The rest wait.")] = None,
    invitation_only: Annotated[
        bool | None, _switch(_ENTRY, "Only the invited register, and outsiders see no names.")
    ] = None,
    unlisted: Annotated[bool | None, _switch(_ENTRY, "Only its id leads to it.")] = None,
    check_in: Annotated[bool | None, _switch(_ENTRY, "Leave out whoever hasn't.")] = None,
    late_entry: Annotated[
        int | None, _count(_ENTRY, "Rounds during which latecomers need no judge.")
    ] = None,
    start: Annotated[str | None, _option(_TIMES, "TIME", f"{START_HELP} Or none.")] = None,
    check_in_window: Annotated[
        str | None, _option(_TIMES, "DURATION", "Players must check in, from so long before.")
    ] = None,
    round_limit: Annotated[
        str | None, _option(_TIMES, "DURATION", "Time is called after this: 50m, 14d or none.")
    ] = None,
    manual: Annotated[bool | None, _switch(_TIMES, "Each round waits for `next`.")] = None,
    break_: Annotated[
        str | None, _option(_TIMES, "DURATION", "Between automatic rounds.", "--break")
    ] = None,
    break_seconds: InSeconds = None,
    grace: Annotated[
        str | None, _option(_TIMES, "DURATION", "The time to join a game; 5m by default.")
    ] = None,
    cardboard: Annotated[bool | None, _switch(_GAMES, "Judges enter every result.")] = None,
    ruleset: Annotated[
        str | None,
        _option(_GAMES, "NAME", "standard by default. `brewhouse ruleset list` describes each."),
    ] = None,
    characters: Annotated[bool | None, _switch(_GAMES, "Play with Characters.")] = None,
    clock: Annotated[
        str | None,
        _option(_GAMES, "TEXT", "Minutes plus seconds a turn, 15+15 by default; or 3d; or none."),
    ] = None,
    rated: Annotated[bool | None, _switch(_GAMES, "The games change ratings.")] = None,
    private: Annotated[bool | None, _switch(_GAMES, "Outsiders see no games or names.")] = None,
) -> Chosen:
    window = _read("--check-in-window", read_seconds, check_in_window)
    if window and check_in is False:
        raise BrewhouseError("--check-in-window and --no-check-in contradict each other.")
    own = _given(
        format=format_ and f"TOURNAMENT_FORMAT_{format_.name}",
        table_size=table_size,
        rounds=rounds,
        top_cut=top_cut,
        advancing=advancing,
        games_per_series=series,
        third_place=third_place,
        points=list(map(_place_points, points)) if points else None,
        bye_points=bye_points,
        max_players=cap,
        invitation_only=invitation_only,
        unlisted=unlisted,
        check_in_required=check_in,
        late_entry_rounds=late_entry,
        start_time_ms=0 if start == "none" else _read("--start", read_time_ms, start),
        check_in_seconds=0 if check_in is False else window,
        round_seconds=_read("--round-limit", read_seconds, round_limit),
        manual_rounds=manual,
        break_seconds=duration_of("--break", break_, "--break-seconds", break_seconds),
        grace_seconds=_read("--grace", read_seconds, grace),
        cardboard=cardboard,
    )
    game = _given(
        ruleset=ruleset,
        characters=characters,
        time_control=None if clock is None else _time_control(clock),
        rated=rated,
        private=private,
    )
    paths = [*(f"settings.{name}" for name in own), *(f"settings.game.{name}" for name in game)]
    try:
        return Chosen(TournamentSettings(**own, game=GameSettings(**game)), paths)
    except UnicodeEncodeError as error:
        raise not_text(error) from error
    except ValueError as error:
        raise BrewhouseError(f"A number is too large. {error}") from error


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command an option for each setting, in place of its parameter `chosen`."""
    shared = inspect.signature(_chosen).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "chosen"]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        chosen = _chosen(**{name: values.pop(name) for name in shared})
        command(chosen=chosen, **values)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run


def duration_of(option: str, typed: str | None, other: str, seconds: int | None) -> int | None:
    """For what one option takes as a duration, and another in seconds."""
    if typed is not None and seconds is not None:
        raise BrewhouseError(f"Give {option} or {other}, but not both.")
    return seconds if typed is None else _read(option, read_seconds, typed)


def _read(option: str, reader: Callable[[str], T], typed: str | None) -> T | None:
    try:
        return None if typed is None else reader(typed)
    except BrewhouseError as error:
        raise BrewhouseError(f"{option}: {error}") from None


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _place_points(typed: str) -> TournamentSettings.PlacePoints:
    try:
        return TournamentSettings.PlacePoints(by_place=[float(each) for each in typed.split(",")])
    except ValueError:
        raise BrewhouseError(f'--points takes a list such as 5,3,1.5,0, not "{typed}".') from None


def _time_control(typed: str) -> TimeControl:
    if typed == "none":
        return TimeControl(untimed=TimeControl.Untimed())
    if days := re.fullmatch("([0-9]{1,3})d", typed):
        return TimeControl(correspondence=TimeControl.Correspondence(days_per_turn=int(days[1])))
    if live := re.fullmatch(r"([0-9]{1,4})(?:\+([0-9]{1,4}))?", typed):
        bank, increment = int(live[1]) * 60, int(live[2] or 0)
        return TimeControl(live=TimeControl.Live(bank_seconds=bank, increment_seconds=increment))
    raise BrewhouseError(f'--clock takes 15+15, 3d or none, not "{typed}".')
