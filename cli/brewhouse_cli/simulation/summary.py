"""Shows a simulation's figures to a person, with a column for each ruleset."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from brewhouse.terminal import printable
from brewhouse_cli.plain_tables import plain, table
from brewhouse_cli.simulation.report import (
    CardFigures,
    Mean,
    Report,
    RulesetFigures,
    Share,
    WinRate,
)

Columns: TypeAlias = Mapping[str, RulesetFigures]

_PLACES = ("first", "second", "third", "fourth")
_SOURCES = {"tokens": "Creatures' VP tokens", "ingredients": "Leftover ingredients"}
_MOST_UNUSED_SHOWN = 8


def summary(report: Report, cards: bool) -> Iterator[RenderableType]:
    columns = _columns(report)
    yield Text("\n".join(map(printable, _headlines(report, columns))), style="bold")
    if len(report.rulesets[0].bots) > 1:
        yield _wins("Wins by bot", columns, lambda r: {bot.name: bot.wins for bot in r.bots})
        yield _beside(
            "Mean score", columns, lambda r: {bot.name: _mean(bot.score) for bot in r.bots}
        )
    yield _wins("Wins by turn order", columns, _by_turn_order)
    if any(ruleset.wins_by_character for ruleset in report.rulesets):
        yield _wins("Wins by Character", columns, _by_character)
    yield _beside("VP a seat", columns, _points)
    yield _beside("Share of all dice placed", columns, _village)
    for label, ruleset in columns.items():
        yield plain(_coverage(label, ruleset))
    if cards:
        yield from (_cards(kind, columns) for kind in ("potion", "creature", "forest"))
        yield plain(
            "Offered is the share of games that showed a card. Taken is the share of the turns "
            "that could take it, or for a Forest of its deals. Wins are those of its taker."
        )


def speed(report: Report) -> str:
    timing = report.timing
    name, longest = max(timing.longest_move_seconds.items(), key=lambda item: item[1])
    return (
        f"{timing.actions_per_second:,.0f} actions a second, in {timing.cpu_seconds:,.1f} s of CPU "
        f"time. The longest move took {longest:.3f} s ({printable(name)})."
    )


def _columns(report: Report) -> Columns:
    names = Counter(ruleset.name for ruleset in report.rulesets)
    return {r.name if names[r.name] == 1 else f"{r.name} {r.hash[:8]}": r for r in report.rulesets}


def _headlines(report: Report, columns: Columns) -> list[str]:
    games = "1 game" if report.games == 1 else f"{report.games:,} games"
    bots = " against ".join(bot.name for bot in report.rulesets[0].bots)
    rulesets = " and ".join(f"{ruleset.games:,} on {label}" for label, ruleset in columns.items())
    players = "/".join(map(str, report.player_counts))
    characters = " and ".join("with" if dealt else "without" for dealt in report.characters)
    return [
        f"{games} of {bots}, from seed {report.seed}: {report.actions:,} actions.",
        f"{rulesets}; {players} players, {characters} Characters.",
        "In brackets are 95% intervals.",
    ]


def _beside(
    heading: str, columns: Columns, cells: Callable[[RulesetFigures], Mapping[str, str]]
) -> Table:
    found = list(map(cells, columns.values()))
    rows = dict.fromkeys(row for column in found for row in column)
    return table((heading, *columns), [(row, *(c.get(row, "-") for c in found)) for row in rows])


def _wins(
    heading: str, columns: Columns, rates: Callable[[RulesetFigures], Mapping[str, WinRate]]
) -> Table:
    found = list(map(rates, columns.values()))
    rows = []
    for row in dict.fromkeys(row for column in found for row in column):
        evens = dict.fromkeys(f"{column[row].even:.0%}" for column in found if row in column)
        rows.append((row, *(_rate(column.get(row), 1) for column in found), ", ".join(evens)))
    return table((heading, *columns, "If even"), rows)


def _by_turn_order(ruleset: RulesetFigures) -> dict[str, WinRate]:
    rows = ruleset.wins_by_turn_order
    return {f"{_PLACES[row.place - 1]} of {row.players}": row.wins for row in rows}


def _by_character(ruleset: RulesetFigures) -> dict[str, WinRate]:
    return {name.title(): wins for name, wins in ruleset.wins_by_character.items()}


def _points(ruleset: RulesetFigures) -> dict[str, str]:
    rows = {_SOURCES.get(name, name.title()): _mean(mean) for name, mean in ruleset.points.items()}
    return rows | {"% of Forests claimed": _mean(ruleset.share_of_forests_claimed, scale=100)}


def _village(ruleset: RulesetFigures) -> dict[str, str]:
    return {name: f"{dice / ruleset.placements:.1%}" for name, dice in ruleset.village.items()}


def _cards(kind: str, columns: Columns) -> Table:
    """A card's rulesets go one under another, since each needs four columns."""
    by_name: dict[str, dict[str, CardFigures]] = {}
    for label, ruleset in columns.items():
        for card in ruleset.cards:
            if card.kind == kind:
                by_name.setdefault(card.name, {})[label] = card
    several = len(columns) > 1
    rows = [
        (
            *("" if index else name, *[label] * several, f"{card.offered.rate:.0%}"),
            *(_rate(card.taken), _rate(card.wins), f"{card.wins.even:.0%}" if card.wins else "-"),
        )
        for name, cards in by_name.items()
        for index, (label, card) in enumerate(cards.items())
    ]
    return table((kind.title(), *["Ruleset"] * several, "Offered", "Taken", "Wins", "Even"), rows)


def _coverage(label: str, ruleset: RulesetFigures) -> str:
    total, unused = sum(map(len, ruleset.powers.values())), ruleset.unused
    if not unused:
        return f"All {total} powers and Village actions of {label} were used."
    names = "; ".join(unused[:_MOST_UNUSED_SHOWN])
    more = f"; and {extra} more" if (extra := len(unused) - _MOST_UNUSED_SHOWN) > 0 else ""
    return f"Never used, of {total} powers and Village actions of {label}: {names}{more}."


def _rate(share: Share | WinRate | None, digits: int = 0) -> str:
    if share is None:
        return "-"
    return f"{share.rate:.{digits}%} ({100 * share.low:.{digits}f}-{100 * share.high:.{digits}f})"


def _mean(mean: Mean, scale: int = 1) -> str:
    if mean.low is None or mean.high is None:
        return f"{scale * mean.mean:.1f}"
    return f"{scale * mean.mean:.1f} ({scale * mean.low:.1f}-{scale * mean.high:.1f})"
