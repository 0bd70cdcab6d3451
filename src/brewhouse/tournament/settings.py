"""A tournament's settings: their defaults, their limits, and what a result is worth."""

from collections.abc import Sequence

from brewhouse.tournament.errors import InvalidError
from brewhouse.tournament.pairing.layout import MAX_PLAYERS, TABLE_SIZES
from brewhouse.v1 import tournament_log_pb2 as log

POINT = 1200
"""Points are counted in whole units, so that hundredths split exactly between up to four."""

MAX_ROUNDS = 200
_DAY_SECONDS = 24 * 3600
_MOST_GAMES_IN_A_SERIES = 9
_YEAR_2100_MS = 4_102_444_800_000
_DEFAULT_POINTS = {2: (3, 0), 3: (3, 1.5, 0), 4: (3, 2, 1, 0)}


def completed(asked: log.TournamentSettings) -> log.TournamentSettings:
    """The settings with every default filled in, apart from the games' own."""
    settings = log.TournamentSettings()
    settings.CopyFrom(asked)
    settings.DiscardUnknownFields()
    settings.format = asked.format or log.TOURNAMENT_FORMAT_SWISS
    if settings.format not in log.TournamentFormat.values():
        raise InvalidError("The format must be a Swiss, a league or a knockout.")
    size = settings.table_size = _within("The table size", asked.table_size or 4, 2, 4)
    if settings.format == log.TOURNAMENT_FORMAT_KNOCKOUT:
        if asked.rounds or asked.top_cut:
            raise InvalidError("A knockout has no set number of rounds, and no top cut.")
    else:
        settings.rounds = _within("The number of rounds", asked.rounds or 4, 1, MAX_ROUNDS)
    if asked.top_cut:
        _within("The top cut", asked.top_cut, 2, MAX_PLAYERS)
    settings.advancing = _within("The number advancing", asked.advancing or size // 2, 1, size - 1)
    settings.max_players = _within("The cap", asked.max_players or MAX_PLAYERS, 2, MAX_PLAYERS)
    _within("The break in seconds", asked.break_seconds, 0, _DAY_SECONDS)
    _within("The grace time in seconds", asked.grace_seconds, 0, 14 * _DAY_SECONDS)
    if not asked.grace_seconds and not asked.game.time_control.HasField("correspondence"):
        settings.grace_seconds = 300
    _check_schedule(asked)
    settings.check_in_required = asked.check_in_required or bool(asked.check_in_seconds)
    _within("The number of games in a series", asked.games_per_series, 0, _MOST_GAMES_IN_A_SERIES)
    _within("The number of rounds for late entry", asked.late_entry_rounds, 0, MAX_ROUNDS)
    if asked.third_place and (size != 2 or (settings.rounds and not asked.top_cut)):
        raise InvalidError(
            "A game for third place needs a knockout or a top cut, at tables of two."
        )

    points = _points_by_table_size([list(given.by_place) for given in asked.points])
    settings.ClearField("points")
    for table_size in TABLE_SIZES:
        settings.points.add(by_place=points[table_size])
    settings.bye_points = asked.bye_points if asked.HasField("bye_points") else points[size][0]
    _check_points(settings.bye_points)
    return settings


def earned(settings: log.TournamentSettings, ranks: Sequence[int]) -> list[int]:
    """The units that each rank at one table earns. A tie shares the places that it covers."""
    by_place = settings.points[TABLE_SIZES.index(len(ranks))].by_place

    def share(rank: int) -> int:
        tied = ranks.count(rank)
        return sum(map(units, by_place[rank - 1 : rank - 1 + tied])) // tied

    return [share(rank) if rank else 0 for rank in ranks]


def units(points: float) -> int:
    return round(points * POINT)


def full_league_rounds(players: int, table_size: int) -> int:
    """The fewest in which everyone could meet everyone."""
    if table_size == 2:
        return players - 1 + players % 2
    return -(-(players - 1) // (table_size - 1))


def _check_schedule(asked: log.TournamentSettings) -> None:
    if not 0 <= asked.start_time_ms < _YEAR_2100_MS:
        raise InvalidError("The start time is in milliseconds since 1970, and before 2100.")
    _within("The check-in time in seconds", asked.check_in_seconds, 0, 7 * _DAY_SECONDS)
    _within("A round's time in seconds", asked.round_seconds, 0, 200 * _DAY_SECONDS)
    if asked.check_in_seconds and not asked.start_time_ms:
        raise InvalidError("A time to check in needs a start time.")


def _points_by_table_size(lists: list[list[float]]) -> dict[int, Sequence[float]]:
    given: dict[int, Sequence[float]] = {}
    for by_place in lists:
        if len(by_place) not in TABLE_SIZES or len(by_place) in given:
            raise InvalidError("Give at most one list of points for each table size: 2, 3 and 4.")
        for points in by_place:
            _check_points(points)
        if by_place != sorted(by_place, reverse=True):
            raise InvalidError("A place can't be worth more points than the place above it.")
        given[len(by_place)] = by_place
    return {**_DEFAULT_POINTS, **given}


def _check_points(points: float) -> None:
    if not 0 <= points <= 1000 or round(points, 2) != points:
        raise InvalidError(f"Points go from 0 to 1,000 with at most two decimals, unlike {points}.")


def _within(what: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise InvalidError(f"{what} must be from {least:,} to {most:,}, not {value:,}.")
    return value
