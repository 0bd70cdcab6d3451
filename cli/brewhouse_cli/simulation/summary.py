"""Shows a simulation's figures to a person."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from brewhouse.terminal import printable
from brewhouse_cli.simulation.report import Report, RulesetFigures, WinRate

_WIN_COLUMNS = ("Wins", "95% interval", "If even")
_PLACES = ("first", "second", "third", "fourth")
_SOURCES = {"tokens": "Creatures' VP tokens", "ingredients": "Leftover ingredients"}
_MOST_UNUSED_SHOWN = 8


def summary(report: Report) -> Iterator[RenderableType]:
    yield Text("\n".join(map(printable, _headlines(report))), style="bold")
    if len(report.bots) > 1:
        yield _table(
            ("Bot", *_WIN_COLUMNS, "Mean score"),
            [(bot.name, *_wins(bot.wins), f"{bot.mean_score:.1f}") for bot in report.bots],
        )
    yield _table(
        ("Turn order", *_WIN_COLUMNS),
        [
            (f"{_PLACES[row.place - 1]} of {row.players}", *_wins(row.wins))
            for row in report.wins_by_turn_order
        ],
    )
    if report.wins_by_character:
        yield _table(
            ("Character", *_WIN_COLUMNS),
            [(name.title(), *_wins(wins)) for name, wins in report.wins_by_character.items()],
        )
    yield _table(
        ("Points from", "A seat", "Share"),
        [
            (_SOURCES.get(name, name.title()), f"{mean:.1f}", f"{report.share_of_points(name):.1%}")
            for name, mean in report.mean_points.items()
        ],
    )
    claimed, dealt = report.forests_claimed, report.forests_dealt
    yield Text(f"Forests claimed: {claimed:,} of {dealt:,} ({claimed / dealt:.1%}).")
    for ruleset in report.rulesets:
        yield _table(
            (f"Village of {ruleset.name}", "Share of all dice placed"),
            [(name, f"{dice / ruleset.placements:.1%}") for name, dice in ruleset.village.items()],
        )
        yield _plain(_coverage(ruleset))


def speed(report: Report) -> str:
    timing = report.timing
    name, longest = max(timing.longest_move_seconds.items(), key=lambda item: item[1])
    return (
        f"{timing.actions_per_second:,.0f} actions a second, in {timing.cpu_seconds:,.1f} s of CPU "
        f"time. The longest move took {longest:.3f} s ({printable(name)})."
    )


def _headlines(report: Report) -> list[str]:
    games = "1 game" if report.games == 1 else f"{report.games:,} games"
    bots = " against ".join(bot.name for bot in report.bots)
    rulesets = " and ".join(ruleset.name for ruleset in report.rulesets)
    players = "/".join(map(str, report.player_counts))
    characters = " and ".join("with" if dealt else "without" for dealt in report.characters)
    return [
        f"{games} of {bots}, from seed {report.seed}: {report.actions:,} actions.",
        f"{players} players, on {rulesets}, {characters} Characters.",
    ]


def _coverage(ruleset: RulesetFigures) -> str:
    total, unused = sum(map(len, ruleset.powers.values())), ruleset.unused
    if not unused:
        return f"All {total} powers and Village actions of {ruleset.name} were used."
    names = "; ".join(unused[:_MOST_UNUSED_SHOWN])
    more = f"; and {extra} more" if (extra := len(unused) - _MOST_UNUSED_SHOWN) > 0 else ""
    return f"Never used, of {total} powers and Village actions: {names}{more}."


def _wins(wins: WinRate) -> tuple[str, str, str]:
    return f"{wins.rate:.1%}", f"{wins.low:.1%} to {wins.high:.1%}", f"{wins.even:.1%}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(_plain(heading), justify="right" if column else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    return table


def _plain(text: str) -> Text:
    """Names come from users, and a bare string would be read as Rich's markup."""
    return Text(printable(text))
