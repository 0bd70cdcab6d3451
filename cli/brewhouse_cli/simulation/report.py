"""A simulation's figures. `--json` prints them as they are, so every name here is public."""

from collections import defaultdict
from typing import Any

import msgspec
from msgspec import Struct

from brewhouse_cli.scores import SOURCES
from brewhouse_cli.simulation.cards import CardTally
from brewhouse_cli.simulation.ratio import Ratio
from brewhouse_cli.simulation.tally import RulesetTally, Tally
from brewhouse_cli.simulation.wins import Wins, wilson

FORMAT = 2


class WinRate(Struct):
    games: int
    wins: float
    rate: float
    low: float
    high: float
    even: float


class Share(Struct):
    count: int
    of: int
    rate: float
    low: float
    high: float


class Mean(Struct):
    mean: float
    low: float | None
    high: float | None


class BotFigures(Struct):
    name: str
    wins: WinRate
    mean_score: float
    score: Mean


class PlaceFigures(Struct):
    players: int
    place: int
    wins: WinRate


class CardFigures(Struct):
    kind: str
    name: str
    copies: int
    offered: Share
    taken: Share | None
    wins: WinRate | None


class Outcomes(Struct, kw_only=True):
    """How the games of one ruleset went."""

    bots: list[BotFigures] = []
    wins_by_turn_order: list[PlaceFigures] = []
    wins_by_character: dict[str, WinRate] = {}
    mean_points: dict[str, float] = {}
    forests_dealt: int = 0
    forests_claimed: int = 0

    def share_of_points(self, *sources: str) -> float:
        total = sum(self.mean_points.values())
        return sum(self.mean_points[source] for source in sources) / total if total else 0.0


class RulesetFigures(Outcomes):
    name: str
    hash: str
    games: int
    points: dict[str, Mean]
    share_of_forests_claimed: Mean
    placements: int
    village: dict[str, int]
    powers: dict[str, dict[str, int]]
    unused: list[str]
    cards: list[CardFigures]


class Timing(Struct):
    """The only figures that differ between two runs with one seed."""

    cpu_seconds: float
    actions_per_second: float
    longest_move_seconds: dict[str, float]


class Report(Outcomes):
    """It has its ruleset's outcomes if there is just one. Those of several are never pooled."""

    format: int
    seed: int
    games: int
    actions: int
    player_counts: list[int]
    characters: list[bool]
    rulesets: list[RulesetFigures]
    timing: Timing

    def as_json(self) -> dict[str, Any]:
        empty = Outcomes.__struct_fields__ if len(self.rulesets) > 1 else ()
        return {key: value for key, value in msgspec.to_builtins(self).items() if key not in empty}


def report_of(tally: Tally, cpu_seconds: float) -> Report:
    """The figures of one game or more."""
    played = [each for each in tally.by_ruleset.values() if each.games]
    return Report(
        format=FORMAT,
        seed=tally.plan.seed,
        games=tally.games,
        actions=tally.actions,
        player_counts=sorted({players for each in played for players, _ in each.by_turn_order}),
        characters=list(tally.plan.characters),
        rulesets=list(map(_ruleset, played)),
        timing=Timing(cpu_seconds, tally.actions / max(cpu_seconds, 1e-6), tally.longest_moves),
        **(_outcomes(played[0]) if len(played) == 1 else {}),
    )


def _outcomes(tally: RulesetTally) -> dict[str, Any]:
    outcomes = Outcomes(
        bots=[
            BotFigures(name, _win_rate(tally.by_bot[name]), points.mean, _mean(points))
            for name, points in tally.bot_points.items()
        ],
        wins_by_turn_order=[
            PlaceFigures(players, place, _win_rate(wins))
            for (players, place), wins in sorted(tally.by_turn_order.items())
        ],
        wins_by_character={
            character: _win_rate(wins) for character, wins in sorted(tally.by_character.items())
        },
        mean_points={source: tally.points[source].mean for source in SOURCES},
        forests_dealt=tally.forests.units,
        forests_claimed=tally.forests.amount,
    )
    return msgspec.structs.asdict(outcomes)


def _ruleset(tally: RulesetTally) -> RulesetFigures:
    usage = tally.usage
    powers: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (group, name), games in usage.powers.items():
        powers[group][name] = games
    return RulesetFigures(
        name=tally.ruleset.name,
        hash=tally.ruleset.hash.hex(),
        games=tally.games,
        points={part: _mean(ratio) for part, ratio in tally.points.items()},
        share_of_forests_claimed=_mean(tally.forests),
        placements=usage.placements.total(),
        village={name: usage.placements[space] for space, name in usage.village.items()},
        powers=dict(powers),
        unused=[name for (_, name), games in usage.powers.items() if not games],
        cards=[_card(card, tally.games) for card in tally.cards.by_name.values()],
        **_outcomes(tally),
    )


def _card(card: CardTally, games: int) -> CardFigures:
    taken = _share(card.taken, card.chances) if card.chances else None
    wins = _win_rate(card.wins) if card.wins.games else None
    return CardFigures(card.kind, card.name, card.copies, _share(card.offered, games), taken, wins)


def _win_rate(wins: Wins) -> WinRate:
    return WinRate(wins.games, wins.wins, wins.rate, *wins.interval, wins.even_wins / wins.games)


def _share(count: int, of: int) -> Share:
    return Share(count, of, count / of, *wilson(count / of, of))


def _mean(ratio: Ratio) -> Mean:
    return Mean(ratio.mean, *ratio.interval)
