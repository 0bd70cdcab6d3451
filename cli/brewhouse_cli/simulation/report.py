"""A simulation's figures. `--json` prints them as they are, so every name here is public."""

from collections import defaultdict

from msgspec import Struct

from brewhouse_cli.simulation.tally import SOURCES, Tally
from brewhouse_cli.simulation.usage import Usage
from brewhouse_cli.simulation.wins import Wins

FORMAT = 1


class WinRate(Struct):
    games: int
    wins: float
    rate: float
    low: float
    high: float
    even: float


class BotFigures(Struct):
    name: str
    wins: WinRate
    mean_score: float


class PlaceFigures(Struct):
    players: int
    place: int
    wins: WinRate


class RulesetFigures(Struct):
    name: str
    hash: str
    placements: int
    village: dict[str, int]
    powers: dict[str, dict[str, int]]
    unused: list[str]


class Timing(Struct):
    """The only figures that differ between two runs with one seed."""

    cpu_seconds: float
    actions_per_second: float
    longest_move_seconds: dict[str, float]


class Report(Struct):
    format: int
    seed: int
    games: int
    actions: int
    player_counts: list[int]
    characters: list[bool]
    bots: list[BotFigures]
    wins_by_turn_order: list[PlaceFigures]
    wins_by_character: dict[str, WinRate]
    mean_points: dict[str, float]
    forests_dealt: int
    forests_claimed: int
    rulesets: list[RulesetFigures]
    timing: Timing

    def share_of_points(self, *sources: str) -> float:
        total = sum(self.mean_points.values())
        return sum(self.mean_points[source] for source in sources) / total if total else 0.0


def report_of(tally: Tally, cpu_seconds: float) -> Report:
    """The figures of one game or more."""
    seats = tally.bot_seats
    return Report(
        format=FORMAT,
        seed=tally.plan.seed,
        games=tally.games,
        actions=tally.actions,
        player_counts=sorted({players for players, _ in tally.by_turn_order}),
        characters=list(tally.plan.characters),
        bots=[
            BotFigures(name, _win_rate(wins), tally.bot_points[name] / seats[name])
            for name, wins in tally.by_bot.items()
        ],
        wins_by_turn_order=[
            PlaceFigures(players, place, _win_rate(wins))
            for (players, place), wins in sorted(tally.by_turn_order.items())
        ],
        wins_by_character={
            character: _win_rate(wins) for character, wins in sorted(tally.by_character.items())
        },
        mean_points={source: tally.points[source] / seats.total() for source in SOURCES},
        forests_dealt=tally.forests_dealt,
        forests_claimed=tally.forests_claimed,
        rulesets=[_ruleset(usage) for usage in tally.usage.values() if usage.placements.total()],
        timing=Timing(cpu_seconds, tally.actions / max(cpu_seconds, 1e-6), tally.longest_moves),
    )


def _win_rate(wins: Wins) -> WinRate:
    return WinRate(wins.games, wins.wins, wins.rate, *wins.interval, wins.even_wins / wins.games)


def _ruleset(usage: Usage) -> RulesetFigures:
    powers: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (group, name), games in usage.powers.items():
        powers[group][name] = games
    return RulesetFigures(
        name=usage.ruleset.name,
        hash=usage.ruleset.hash.hex(),
        placements=usage.placements.total(),
        village={name: usage.placements[space] for space, name in usage.village.items()},
        powers=dict(powers),
        unused=[name for (_, name), games in usage.powers.items() if not games],
    )
