"""Who is ahead, and by which tiebreak."""

from dataclasses import dataclass, field
from fractions import Fraction

from brewhouse.tournament.settings import earned, units
from brewhouse.tournament.state import Entrant, State, Status, Table

_FORFEIT = 99


@dataclass
class Line:
    """One entrant's line in the standings. Points are in units of `settings.POINT`."""

    entrant: Entrant
    rank: int = 0
    points: int = 0
    opponents: list[int] = field(default_factory=list)
    opponents_points: Fraction = Fraction(0)
    wins: int = 0
    total_score: int = 0
    knockout_round: int = 0
    knockout_place: int = 0

    def order(self) -> tuple[int | Fraction, ...]:
        """Lower is better."""
        out = self.knockout_round > 0 and self.entrant.status is not Status.PLAYING
        tiebreaks = (-self.opponents_points, -self.wins, -self.total_score)
        return (-self.knockout_round, self.knockout_place, out, -self.points, *tiebreaks)


def standings(state: State) -> list[Line]:
    """Everyone who has been in the field and isn't disqualified. Equals stand in seed order."""
    lines = tallies(state)
    ranked = [line for line in lines.values() if line.entrant.status is not Status.DISQUALIFIED]
    ranked.sort(key=Line.order)
    for index, line in enumerate(ranked):
        tied = index > 0 and line.order() == ranked[index - 1].order()
        line.rank = ranked[index - 1].rank if tied else index + 1
    return ranked


def tallies(state: State) -> dict[int, Line]:
    """The totals of everyone who has been in the field, by entrant and in seed order."""
    lines = {number: Line(state.entrant(number)) for number in state.seeds}
    for round_ in state.rounds:
        if round_.knockout:
            for number in round_.entrants:
                lines[number].knockout_round, lines[number].knockout_place = round_.number, 0
            for table in round_.tables:
                order = finishing_order(state, table)
                for number in table.entrants if table.placings else ():
                    place = order.index(number) if number in order else _FORFEIT
                    lines[number].knockout_place = place
        else:
            for number in round_.byes:
                lines[number].points += units(state.settings.bye_points)
            for table in round_.tables:
                _count_table(state, table, lines)
    for line in lines.values():
        total = sum(lines[opponent].points for opponent in line.opponents)
        line.opponents_points = Fraction(total, len(line.opponents) or 1)
    return lines


def finishing_order(state: State, table: Table) -> list[int]:
    """A knockout table without its forfeits and disqualified. A tie goes to the better seed."""
    placings = [
        placing
        for placing in table.placings or ()
        if placing.rank and state.entrant(placing.entrant).status is not Status.DISQUALIFIED
    ]
    placings.sort(key=lambda placing: (placing.rank, state.cut.index(placing.entrant)))
    return [placing.entrant for placing in placings]


def _count_table(state: State, table: Table, lines: dict[int, Line]) -> None:
    if table.placings is None:
        return
    present = [placing.entrant for placing in table.placings if placing.rank]
    points = earned(state.settings, [placing.rank for placing in table.placings])
    for placing, share in zip(table.placings, points, strict=True):
        if placing.rank:
            line = lines[placing.entrant]
            line.points += share
            line.wins += placing.rank == 1
            line.total_score += placing.score
            line.opponents += (other for other in present if other != placing.entrant)
