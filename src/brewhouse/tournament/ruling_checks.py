"""Which ruling a judge may make."""

from itertools import pairwise

from brewhouse.tournament.agenda import is_between_rounds
from brewhouse.tournament.corrections import check_revert
from brewhouse.tournament.errors import InvalidError, UntimelyError
from brewhouse.tournament.judging import in_effect
from brewhouse.tournament.needs import (
    OPEN,
    PLAYED,
    check_drop,
    check_newcomers,
    check_placings,
    need_phase,
    need_room_in_the_field,
    need_status,
    table_in_play,
)
from brewhouse.tournament.pairing.layout import TABLE_SIZES
from brewhouse.tournament.rounds import contenders, everyone_in, next_is_knockout
from brewhouse.tournament.state import Phase, Round, State, Status
from brewhouse.v1 import tournament_log_pb2 as log

_MAX_ADDED_SECONDS = 6 * 3600
_MAX_ADDED_SECONDS_BY_POST = 14 * 86_400


def check_ruling(state: State, asked: log.Ruling) -> None:
    if asked.HasField("revert"):
        check_revert(state, asked.revert.version)
    ruling = in_effect(state, asked)
    match ruling.WhichOneof("kind"):
        case "admit":
            _check_admit(state, ruling.admit, again=ruling is not asked)
        case "drop":
            check_drop(state, ruling.drop)
        case "disqualify":
            need_phase(state, *OPEN, Phase.FINISHED)
            need_status(state, ruling.disqualify, *(set(Status) - {Status.DISQUALIFIED}))
        case "pause" | "resume":
            need_phase(state, Phase.RUNNING)
            if state.paused == ruling.HasField("pause"):
                raise UntimelyError(
                    f"The tournament is {'already' if state.paused else 'not'} paused."
                )
        case "add_time":
            _check_add_time(state, ruling.add_time)
        case "call_time":
            _check_call_time(state, ruling.call_time)
        case "reseat":
            _check_reseat(state, ruling.reseat)
        case "unpair":
            need_phase(state, *PLAYED)
            if _latest(state, ruling.unpair.round).number == 1 and state.finishing_early:
                raise UntimelyError("That would end it with no round. Revert the finish first.")
        case "rename":
            state.entrant(ruling.rename.entrant)
        case "finish":
            need_phase(state, Phase.RUNNING)
            if not state.rounds:
                raise UntimelyError("No round has been paired. Cancel the tournament instead.")
            if state.finishing_early:
                raise UntimelyError("The tournament already ends with this round.")
        case "revert":
            pass
        case "replay":
            need_phase(state, *PLAYED)
            state.round(ruling.replay.round).table(ruling.replay.table)
            if ruling.replay.round != len(state.rounds):
                raise UntimelyError("An earlier round can't be replayed, but it can be overruled.")
        case "set_result":
            need_phase(state, *PLAYED)
            result = ruling.set_result
            check_placings(state.round(result.round).table(result.table), result.placings)
        case "issue_code":
            need_phase(state, *OPEN)
            # A judge who could enter an account and then open its seat could play as anybody.
            if state.entrant(ruling.issue_code).unasked:
                raise UntimelyError("That player must first check in from their own account.")
        case "cancel":
            need_phase(state, *OPEN)
        case _:
            raise InvalidError("Say what the ruling is.")


def _check_admit(state: State, admit: log.Ruling.Admit, *, again: bool) -> None:
    ran_out_of_players = len(state.rounds) < state.settings.rounds and not state.finishing_early
    can_reopen = ran_out_of_players and state.format_version > 1
    need_phase(state, *OPEN, *([Phase.FINISHED] if can_reopen else []))
    if state.phase is Phase.RUNNING or state.format_version > 1:
        need_room_in_the_field(state)
    if admit.entrant or again:
        number = admit.entrant or state.by_player_id[admit.newcomer.player_id].number
        need_status(state, number, Status.WAITING, Status.ABSENT, Status.DROPPED)
    else:
        check_newcomers(state, [admit.newcomer])


def _check_add_time(state: State, added: log.Ruling.AddTime) -> None:
    need_phase(state, Phase.RUNNING)
    table = state.round(len(state.rounds)).table(added.table)
    clock = state.settings.game.time_control
    if not (table.is_playing and table.end_time_ms):
        table_in_play(state, added.table)
        if clock.HasField("untimed"):
            raise InvalidError("This tournament's games have no clocks.")
    if added.entrant not in (0, *table.entrants):
        raise InvalidError(f"Entrant {added.entrant} is not at that table.")
    live = clock.HasField("live")
    if not 1 <= added.seconds <= (_MAX_ADDED_SECONDS if live else _MAX_ADDED_SECONDS_BY_POST):
        raise InvalidError(f"Add from 1 second to {'6 hours' if live else '14 days'}.")


def _check_call_time(state: State, call: log.Ruling.CallTime) -> None:
    need_phase(state, Phase.RUNNING)
    round_ = _latest(state, call.round)
    tables = [round_.table(call.table)] if call.table else round_.tables
    if not any(table.is_playing and not table.time_called for table in tables):
        raise UntimelyError("Play there is over, or its time has been called already.")


def _check_reseat(state: State, reseat: log.Ruling.Reseat) -> None:
    need_phase(state, Phase.RUNNING)
    is_next = reseat.round == len(state.rounds) + 1
    if is_next and not is_between_rounds(state):
        raise UntimelyError(f"Round {len(state.rounds)} is not complete.")
    if is_next and len(contenders(state)) < 2:
        raise UntimelyError("No round is left to play.")
    if next_is_knockout(state) if is_next else _latest(state, reseat.round).knockout:
        raise UntimelyError("A knockout's bracket decides its seats.")
    if not reseat.tables or any(len(seats.entrants) not in TABLE_SIZES for seats in reseat.tables):
        raise InvalidError("Give every table, each with 2 to 4 players.")
    named, playing = everyone_in(reseat), set(state.playing())
    allowed = playing.union(() if is_next else state.rounds[-1].entrants)
    if wrong := [a for a, b in pairwise([*named, 0]) if a == b or a not in allowed]:
        raise InvalidError(f"Entrant {wrong[0]} is named twice, or is not in the field.")
    # Somebody who was admitted after the pairing may be left for the next round.
    due = playing if is_next else playing.intersection(state.rounds[-1].entrants)
    if missing := sorted(due.difference(named)):
        raise InvalidError(f"Entrant {missing[0]} needs a seat or a bye.")
    seats = [list(each.entrants) for each in reseat.tables]
    for table in () if is_next else state.rounds[-1].tables:
        if table.placings and table.entrants not in seats[table.number - 1 : table.number]:
            raise UntimelyError(f"Table {table.number} has a result. Replay it first, or unpair.")


def _latest(state: State, number: int) -> Round:
    if state.round(number) is not state.rounds[-1]:
        raise UntimelyError(f"The latest round is {len(state.rounds)}. Unpair that first.")
    return state.rounds[-1]
