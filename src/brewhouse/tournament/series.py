"""What the games of a series add up to."""

from collections import Counter
from collections.abc import Sequence

from brewhouse.tournament.state import Table
from brewhouse.v1.tournament_log_pb2 import Placing


def series_result(table: Table, games: Sequence[Sequence[Placing]]) -> list[Placing] | None:
    """None while another game is due.

    Players are placed by how many opponents they have beaten in all, with a tie as half. Missing
    any game forfeits the series.
    """
    if table.length == 1:
        return list(games[0])
    halves: Counter[int] = Counter()
    scores: Counter[int] = Counter()
    for game in games:
        for one in game:
            halves[one.entrant] += sum(_halves(one, other) for other in game if other is not one)
            scores[one.entrant] += one.score
    present = [number for number in table.entrants if number not in no_shows(games)]
    marks, left = sorted(halves[number] for number in present), table.length - len(games)
    decided = len(marks) < 2 or (len(table.entrants) == 2 and marks[1] - marks[0] > 2 * left)
    if left > 0 and not (decided or table.time_called):
        return None
    return [
        Placing(entrant=n, rank=1 + sum(mark > halves[n] for mark in marks), score=scores[n])
        if n in present
        else Placing(entrant=n)
        for n in table.entrants
    ]


def no_shows(games: Sequence[Sequence[Placing]]) -> set[int]:
    return {placing.entrant for game in games for placing in game if not placing.rank}


def _halves(one: Placing, other: Placing) -> int:
    return 1 if one.rank == other.rank else 2 * (not other.rank or 0 < one.rank < other.rank)
