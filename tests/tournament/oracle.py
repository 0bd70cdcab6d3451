"""What the organiser's guide says of standings and knockouts, worked out the slow and plain way."""

from fractions import Fraction
from itertools import pairwise

from brewhouse.tournament.state import Phase, Status

IN = (Status.PLAYING, Status.ELIMINATED)


def exact(points):
    return Fraction(str(points))


def table_result(state, table):
    """Each entrant's rank and score, from the games alone. None while it is undecided."""
    games = [state.counted[each] for each in table.game_ids if state.counted.get(each)]
    if not games or len(games) < len(table.game_ids):
        return None
    if table.length == 1:
        return {each.entrant: (each.rank, each.score) for each in games[0]}
    beaten, scores, gone = dict.fromkeys(table.entrants, 0), dict.fromkeys(table.entrants, 0), set()
    for game in games:
        for one in game:
            scores[one.entrant] += one.score
            if not one.rank:
                gone.add(one.entrant)
            for other in game:
                if other is not one and (one.rank or 9) <= (other.rank or 9):
                    beaten[one.entrant] += 0.5 if one.rank == other.rank else 1
    here = [number for number in table.entrants if number not in gone]
    return {
        n: (1 + sum(beaten[m] > beaten[n] for m in here), scores[n]) if n in here else (0, 0)
        for n in table.entrants
    }


def totals(state):
    """Points, opponents' mean points, wins and score, by entrant."""
    scored = [round_ for round_ in state.rounds if not round_.knockout]
    made_the_cut = {n for round_ in state.rounds if round_.knockout for n in round_.entrants}
    played = {
        number: [
            (own, table.placings)
            for round_ in scored
            for table in round_.tables
            for own in table.placings or ()
            if own.entrant == number and own.rank
        ]
        for number in state.seeds
    }
    points = {}
    for number, games in played.items():
        points[number] = Fraction(0)
        if games or number in made_the_cut or state.entrant(number).status in IN:
            byes = sum(number in round_.byes for round_ in scored)
            points[number] += byes * exact(state.settings.bye_points)
        for own, placings in games:
            [worth] = [
                p.by_place for p in state.settings.points if len(p.by_place) == len(placings)
            ]
            tied = sum(other.rank == own.rank for other in placings)
            points[number] += sum(exact(worth[own.rank - 1 + at]) for at in range(tied)) / tied
    lines = {}
    for number, games in played.items():
        met = [points[p.entrant] for own, all_ in games for p in all_ if p.rank and p is not own]
        wins, score = sum(own.rank == 1 for own, _ in games), sum(own.score for own, _ in games)
        lines[number] = (points[number], Fraction(sum(met), len(met) or 1), wins, score)
    return lines


def ahead_of(state, table, number):
    """How many who aren't disqualified did better at a knockout table. None for a forfeit."""
    order = {p.entrant: (p.rank, state.cut.index(p.entrant)) for p in table.placings if p.rank}
    if number not in order:
        return None
    rivals = (other for other in order if state.entrant(other).status is not Status.DISQUALIFIED)
    return sum(order[other] < order[number] for other in rivals)


def progress(state, number):
    """The last knockout round reached, and the place there. Higher is better."""
    reached, behind = 0, 0
    for round_ in state.rounds:
        if round_.knockout and number in round_.entrants:
            table = next((each for each in round_.tables if number in each.entrants), None)
            for_third = bool(table and table.for_third)
            if not for_third:
                reached, behind = round_.number, 0
            if table and table.placings:
                ahead = ahead_of(state, table, number)
                behind = (99 if ahead is None else ahead) + for_third
    return reached, -behind, not reached or state.entrant(number).status is Status.PLAYING


def standings(state):
    """Each entrant's rank and totals."""
    lines = totals(state)
    merit = {
        number: (progress(state, number), line)
        for number, line in lines.items()
        if state.entrant(number).status is not Status.DISQUALIFIED
    }
    ranks = {n: 1 + sum(other > merit[n] for other in merit.values()) for n in merit}
    has_knockout = not state.settings.rounds or any(round_.knockout for round_ in state.rounds)
    if state.phase is Phase.FINISHED and has_knockout and list(ranks.values()).count(1) > 1:
        ranks = {number: max(rank, 2) for number, rank in ranks.items()}
    return {number: (rank, *lines[number]) for number, rank in ranks.items()}


def check_knockout(state):
    """Each round has those whom the results before it put there, and leaves out none of them."""
    eliminated = {one.number for one in state.entrants if one.status is Status.ELIMINATED}
    for before, round_ in pairwise([None, *state.rounds]):
        assert before is None or before.is_complete
        if not round_.knockout:
            continue
        if before is None:
            assert not eliminated - set(round_.entrants)
        elif not before.knockout:
            lines, passed_over = totals(state), eliminated - set(round_.entrants)
            assert all(lines[out] <= lines[n] for out in passed_over for n in round_.entrants)
            assert len(round_.entrants) == state.settings.top_cut or not passed_over
        else:
            _check_stage(state, before, round_, eliminated)


def _check_stage(state, before, round_, eliminated):
    for_third = {n for table in round_.tables if table.for_third for n in table.entrants}
    through = set(round_.entrants) - for_third
    assert set(round_.entrants) <= set(before.entrants)
    assert not eliminated.intersection(before.byes) - through
    for table in before.tables:
        places = min(state.settings.advancing, state.settings.table_size - 1)
        for number in table.entrants:
            ahead = ahead_of(state, table, number)
            if number in through:
                assert ahead is not None
                assert ahead < places
            elif number in for_third or number in eliminated:
                standing = (state.entrant(other).status for other in table.entrants)
                assert ahead != 0 or Status.DISQUALIFIED in standing
