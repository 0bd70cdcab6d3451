"""Who is ahead, and by which tiebreak."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from brewhouse.tournament.settings import earned, units
from brewhouse.tournament.state import IN_THE_FIELD, Entrant, Phase, Round, State, Status, Table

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
    _place_in_knockout(state, lines)
    ranked = [line for line in lines.values() if line.entrant.status is not Status.DISQUALIFIED]
    ranked.sort(key=Line.order)
    for index, line in enumerate(ranked):
        tied = index > 0 and line.order() == ranked[index - 1].order()
        line.rank = ranked[index - 1].rank if tied else index + 1
    leaders = [line for line in ranked if line.rank == 1]
    is_knockout = state.format_version > 1 and (state.in_knockout or not state.settings.rounds)
    if state.phase is Phase.FINISHED and is_knockout and len(leaders) > 1:
        # A knockout that nobody has won has no first place.
        for line in leaders:
            line.rank = 2
    return ranked


def qualifying_order(state: State) -> list[int]:
    """Best first, by the rounds before any knockout."""
    return [line.entrant.number for line in sorted(tallies(state).values(), key=Line.order)]


def tallies(state: State) -> dict[int, Line]:
    """Points and tiebreaks for everyone who has been in the field, by entrant and in seed order."""
    lines = {number: Line(state.entrant(number)) for number in state.seeds}
    scored = [round_ for round_ in state.rounds if not round_.knockout]
    for round_ in scored:
        for number in round_.byes:
            lines[number].points += units(bye_points(state, round_, number))
        for table in round_.tables:
            _count_table(state, table, lines)
    for line in lines.values():
        total = sum(lines[opponent].points for opponent in line.opponents)
        line.opponents_points = Fraction(total, len(line.opponents) or 1)
    return lines


def bye_points(state: State, round_: Round, number: int) -> float:
    """A bye earns nothing for somebody who has gone, before any cut, without ever playing."""
    if round_.knockout:
        return 0
    is_gone = state.entrant(number).status not in IN_THE_FIELD and number not in state.cut
    if is_gone and state.format_version > 1:
        theirs = (table for table in state.tables() if number in table.entrants)
        if not any(p.entrant == number and p.rank for t in theirs for p in t.placings or ()):
            return 0
    return state.settings.bye_points


def finishing_order(table: Table, seeds: Mapping[int, int], out: Mapping[int, Status]) -> list[int]:
    """A knockout table without its forfeits and disqualified. A tie goes to the better seed."""
    placings = [
        placing
        for placing in table.placings or ()
        if placing.rank and out.get(placing.entrant) is not Status.DISQUALIFIED
    ]
    placings.sort(key=lambda placing: (placing.rank, seeds[placing.entrant]))
    return [placing.entrant for placing in placings]


def _place_in_knockout(state: State, lines: dict[int, Line]) -> None:
    seeds, out = {n: seed for seed, n in enumerate(state.cut)}, state.out_of_the_field()
    for round_ in state.rounds:
        if round_.lineup is None:
            continue
        for number in round_.lineup.holders.values():
            lines[number].knockout_round, lines[number].knockout_place = round_.number, 0
        for table in round_.tables:
            order = finishing_order(table, seeds, out)
            for number in table.entrants if table.placings else ():
                place = order.index(number) if number in order else _FORFEIT
                # The game for third orders two semi-finalists, behind both who won theirs.
                lines[number].knockout_place = place + table.for_third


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
