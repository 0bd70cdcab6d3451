"""Who plays the next round, and at which tables."""

from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.knockout import knockout_round
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.pairing.league import schedule
from brewhouse.tournament.pairing.league_round import league_round
from brewhouse.tournament.pairing.swiss import swiss_round
from brewhouse.tournament.standings import finishing_order, standings, tallies
from brewhouse.tournament.state import Phase, Round, State
from brewhouse.v1 import tournament_log_pb2 as log


def next_is_knockout(state: State) -> bool:
    return len(state.rounds) >= state.settings.rounds


def contenders(state: State) -> list[int]:
    """Who is in the round after a complete one. With fewer than two, the tournament is over."""
    if not next_is_knockout(state):
        return state.playing()
    playing = set(state.playing())
    if state.cut:
        through = _through(state, state.rounds[-1]) & playing
        return [number for number in state.cut if number in through]
    if not state.rounds:
        return [number for number in state.seeds if number in playing]
    best = [line.entrant.number for line in standings(state) if line.entrant.number in playing]
    return best[: state.settings.top_cut]


def next_step_time_ms(state: State) -> int | None:
    """When the server is to pair the next round or end the tournament, if that is up to it."""
    complete = all(round_.is_complete for round_ in state.rounds[-1:])
    if state.phase is not Phase.RUNNING or state.paused or not complete:
        return None
    if not state.rounds or len(contenders(state)) < 2:
        return 0
    if state.settings.manual_rounds:
        return None
    return state.last_result_time_ms + state.settings.break_seconds * 1000


def pair_next_round(state: State) -> log.TournamentEvent.Paired:
    """Depends on nothing but the log so far."""
    players = contenders(state)
    draws = Draws(state.seed, f"round {len(state.rounds) + 1}")
    history = History(state.settings.table_size)
    for round_ in state.rounds:
        history.record([table.entrants for table in round_.tables], round_.byes)

    if next_is_knockout(state):
        pairing = knockout_round(players, history)
    elif state.settings.format == log.TOURNAMENT_FORMAT_LEAGUE:
        pairing = league_round(league_plan(state)[len(state.rounds) :], players, history, draws)
    else:
        lines = tallies(state)
        pairing = swiss_round({number: lines[number].points for number in players}, history, draws)
    tables = [log.TournamentEvent.Paired.Seats(entrants=table) for table in pairing.tables]
    return log.TournamentEvent.Paired(tables=tables, byes=pairing.byes)


def league_plan(state: State) -> list[Pairing]:
    """Every round of a league that has started, as it goes if nobody leaves or joins."""
    drawn = Draws(state.seed, "league numbers").shuffled(state.starters)
    plan = []
    for tables in schedule(len(drawn), state.settings.table_size, state.settings.rounds):
        resting = sorted(set(range(len(drawn))).difference(*tables))
        seated = [[drawn[number] for number in table] for table in tables]
        plan.append(Pairing(seated, [drawn[number] for number in resting]))
    return plan


def _through(state: State, round_: Round) -> set[int]:
    if len(round_.tables) == 1 and not round_.byes:
        return set()
    through = set(round_.byes)
    for table in round_.tables:
        places = min(state.settings.advancing, len(table.entrants) - 1)
        through.update(finishing_order(state, table)[:places])
    return through
