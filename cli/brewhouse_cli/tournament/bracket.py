"""A knockout's bracket, drawn in text with a column for each stage."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from rich.cells import cell_len
from rich.text import Text

from brewhouse.terminal import printable
from brewhouse.v1.tournament_log_pb2 import TournamentSettings
from brewhouse.v1.tournament_view_pb2 import Bracket, TournamentRound
from brewhouse_cli.plain_tables import padded

Slots = Sequence[Bracket.Match | None]
"""A stage from top to bottom. None keeps the room of a player who has a bye."""

_WIDEST_NAME = 20
# By whether a line leaves upward, downward, to the left and to the right.
_JOINTS = dict(
    zip(
        ("ud", "udl", "udr", "udlr", "dl", "ul", "dr", "ur", "dlr", "ulr", "lr"),
        "│┤├┼┐┘┌└┬┴─",
        strict=True,
    )
)


def bracket_lines(bracket: Bracket, settings: TournamentSettings) -> list[str]:
    stages: list[Slots] = [[m for m in one.matches if not m.for_third] for one in bracket.stages]
    # Where several go on from a table they part ways, so no line could show where it leads.
    is_tree = settings.advancing == 1
    if is_tree and len(stages) > 1:
        stages[0] = _with_room_for_byes(stages[0], stages[1])
    height = max(map(len, stages)) * (settings.table_size + 2)
    columns = []
    for slots, later in pairwise([*stages, []]):
        columns.append(_column(slots, "Final" * (not later), height))
        columns.append(_links(slots, later if is_tree else [], height))
    for third in (match for match in bracket.stages[-1].matches if match.for_third):
        below = max(row for row, line in enumerate(columns[-2]) if line) + 1
        columns[-2][below:] = ["", *_boxes([third], "Third place")[0]]
    widths = [max(map(cell_len, column)) for column in columns]
    rows = zip_longest(*columns, fillvalue="")
    drawn = "\n".join("".join(map(padded, row, widths)).rstrip() for row in rows)
    return drawn.strip("\n").split("\n")


def _with_room_for_byes(first: Slots, second: Slots) -> Slots:
    starters = {0, *(seat.entrant for match in first if match for seat in match.seats)}
    earned = [seat.entrant in starters for match in second if match for seat in match.seats]
    matches = iter(first)
    return (
        [next(matches) if each else None for each in earned] if sum(earned) == len(first) else first
    )


def _middle(index: int, count: int, height: int) -> int:
    return (2 * index + 1) * height // (2 * count)


def _column(slots: Slots, title: str, height: int) -> list[str]:
    column = [""] * height
    places = [index for index, match in enumerate(slots) if match]
    for index, box in zip(places, _boxes(list(filter(None, slots)), title), strict=True):
        top = _middle(index, len(slots), height) - len(box) // 2
        column[top : top + len(box)] = box
    return column


def _links(slots: Slots, later: Slots, height: int) -> list[str]:
    column, index = ["   "] * height, 0
    if len(slots) != sum(len(match.seats) for match in later if match):
        return column
    for at, match in enumerate(filter(None, later)):
        feeders = range(index, index := index + len(match.seats))
        left = [_middle(each, len(slots), height) for each in feeders if slots[each]]
        right = _middle(at, len(later), height)
        top, bottom = min([*left, right]), max([*left, right])
        for row in range(top, bottom + 1) if left else ():
            ways = (
                "u" * (row > top)
                + "d" * (row < bottom)
                + "l" * (row in left)
                + "r" * (row == right)
            )
            column[row] = (
                f"{'─' if 'l' in ways else ' '}{_JOINTS[ways]}{'─' if 'r' in ways else ' '}"
            )
    return column


def _boxes(matches: Sequence[Bracket.Match], title: str) -> list[list[str]]:
    """All of one width."""
    titles = [title or f"Round {m.round}, table {m.table}" * bool(m.round) for m in matches]
    seats = [[_seat(seat, any(s.game_wins for s in m.seats)) for seat in m.seats] for m in matches]
    texts = (f"{name}  {result}" for each in seats for name, result in each)
    width = max(map(cell_len, [*texts, *titles, " " * len("Third place")]))
    return [
        [
            f"┌{f' {heading} ' if heading else '':─<{width + 2}}┐",
            *(f"│ {padded(name, width - len(result))}{result} │" for name, result in each),
            f"└{'─' * (width + 2)}┘",
        ]
        for heading, each in zip(titles, seats, strict=True)
    ]


def _seat(seat: TournamentRound.Seat, series: bool) -> tuple[str, str]:
    """Their place and name, and then their score, or in a series the games that they have won."""
    name = Text(printable(seat.name or ("(erased)" if seat.entrant else "")))
    name.truncate(_WIDEST_NAME, overflow="ellipsis")
    tally = f"{seat.game_wins} won" if series else str(seat.score or "")
    result = "forfeit" if seat.forfeited else tally
    return f"{f'{seat.rank}. ' if seat.rank else ''}{name.plain}", result
