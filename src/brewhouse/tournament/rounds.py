"""Who plays the next round, and at which tables."""

from brewhouse.tournament import knockout
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.knockout import knockout_round, seat_by_seed
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.pairing.versions import ALGORITHMS
from brewhouse.tournament.standings import tallies
from brewhouse.tournament.state import Lineup, State
from brewhouse.v1 import tournament_log_pb2 as log

Paired = log.TournamentEvent.Paired


def next_is_knockout(state: State) -> bool:
    return len(state.rounds) >= state.settings.rounds


def next_lineup(state: State) -> Lineup:
    return knockout.lineup_after(state, len(state.rounds), state.out_of_the_field())


def contenders(state: State) -> list[int]:
    """Who is in the round after a complete one. With fewer than two, the tournament is over."""
    if state.finishing_early:
        return []
    if not next_is_knockout(state):
        return state.playing()
    if state.settings.rounds and not state.settings.top_cut:
        return []
    return next_lineup(state).entrants


def everyone_in(paired: Paired | log.Ruling.Reseat) -> list[int]:
    return sorted([*(n for table in paired.tables for n in table.entrants), *paired.byes])


def pair_next_round(state: State) -> Paired:
    """Depends on nothing but the log so far."""
    players, history = contenders(state), History(state.settings.table_size)
    for round_ in state.rounds:
        history.record([table.entrants for table in round_.tables], round_.byes)
    if next_is_knockout(state):
        pairing = _knockout_pairing(state, players, history)
    elif state.seating and everyone_in(state.seating) == players:
        return state.seating
    else:
        pairing = _scored_pairing(state, players, history)
    tables = [Paired.Seats(entrants=table) for table in pairing.tables]
    return Paired(tables=tables, byes=pairing.byes)


def scheduled_for(state: State) -> tuple[list[int], int]:
    """The field and the length of a league's schedule, which the first round fixes."""
    if state.rounds:
        return state.starters, state.planned_rounds
    follows_the_field = state.seed and state.format_version > 1
    return state.playing() if follows_the_field else state.starters, state.settings.rounds


def league_plan(state: State) -> list[Pairing]:
    """Every round of a league that has started, as it goes if nobody leaves or joins."""
    starters, length = scheduled_for(state)
    drawn = Draws(state.seed, "league numbers").shuffled(starters)
    schedule, plan = ALGORITHMS[state.pairing_version].schedule, []
    if state.settings.format != log.TOURNAMENT_FORMAT_LEAGUE or len(drawn) < 2:
        return []
    for tables in schedule(len(drawn), state.settings.table_size, length):
        resting = sorted(set(range(len(drawn))).difference(*tables))
        seated = [[drawn[number] for number in table] for table in tables]
        plan.append(Pairing(seated, [drawn[number] for number in resting]))
    return plan[: state.settings.rounds]


def for_those_playing(state: State, planned: Pairing) -> Pairing:
    """Whoever is left without a table is shown with a bye, until the round is mended."""
    playing = dict.fromkeys(state.playing())
    tables = [[number for number in table if number in playing] for table in planned.tables]
    tables = [table for table in tables if len(table) > 1]
    seated = {number for table in tables for number in table}
    return Pairing(tables, [number for number in playing if number not in seated])


def _scored_pairing(state: State, players: list[int], history: History) -> Pairing:
    algorithms = ALGORITHMS[state.pairing_version]
    draws = Draws(state.seed, f"round {len(state.rounds) + 1}")
    if plan := league_plan(state)[len(state.rounds) :]:
        return algorithms.league_round(plan, players, history, draws)
    lines = tallies(state)
    league = state.settings.format == log.TOURNAMENT_FORMAT_LEAGUE
    by_points = algorithms.extra_round if league else algorithms.swiss_round
    return by_points({n: lines[n].points for n in players}, history, draws)


def _knockout_pairing(state: State, players: list[int], history: History) -> Pairing:
    if state.pairing_version == 1:
        return knockout_round(players, history)
    lineup = next_lineup(state)
    stage = knockout.stages_of(state, len(state.cut or players))[lineup.stage]
    for_third = [list(lineup.for_third)] if lineup.for_third else []
    seeds = {number: seed for seed, number in enumerate(state.cut or players)}
    tables = [*knockout.seated(lineup, stage), *for_third]
    return seat_by_seed([sorted(t, key=seeds.__getitem__) for t in tables], players, history)
