"""What each ruling does, and how it is undone. Part of the fold."""

from dataclasses import replace
from itertools import zip_longest

from brewhouse.tournament import field, tables
from brewhouse.tournament.agenda import is_between_rounds
from brewhouse.tournament.rounds import Paired, contenders
from brewhouse.tournament.state import (
    HOPEFUL,
    IN_THE_FIELD,
    Change,
    Phase,
    Round,
    State,
    Status,
    Table,
)
from brewhouse.v1 import tournament_log_pb2 as log


def in_effect(state: State, ruling: log.Ruling) -> log.Ruling:
    """Reverting a revert makes the first ruling again."""
    target = state.changes.get(ruling.revert.version)
    again = state.changes[target.undid].ruling if target and target.undid else None
    return again or ruling


def apply_ruling(state: State, asked: log.Ruling) -> None:
    ruling = in_effect(state, asked)
    if version := asked.revert.version:
        state.changes[version] = replace(state.changes[version], reverted_by=state.version)
    if ruling.HasField("revert"):
        state.change.undid = version
        _undo(state, version, state.changes[version])
    else:
        state.change.ruling = ruling
        _do(state, ruling)
    if version or state.format_version > 1:
        reopen_if_unfinished(state)


def reopen_if_unfinished(state: State) -> None:
    if state.phase is Phase.FINISHED and len(contenders(state)) >= 2:
        state.phase = Phase.RUNNING


def note_tables_of(state: State, number: int, *, ever: bool = False) -> None:
    """Their games must follow a change of their status."""
    for table in state.tables() if ever else state.open_tables():
        if number in table.entrants:
            state.change.tables.setdefault(table.place, table)


def _do(state: State, ruling: log.Ruling) -> None:
    match ruling.WhichOneof("kind"):
        case "admit":
            _admit(state, ruling.admit)
        case "drop":
            field.remove(state, ruling.drop, Status.DROPPED)
            note_tables_of(state, ruling.drop)
        case "disqualify":
            field.remove(state, ruling.disqualify, Status.DISQUALIFIED)
            note_tables_of(state, ruling.disqualify, ever=True)
        case "rename":
            entrant = field.changing(state, ruling.rename.entrant)
            entrant.name_digests += (ruling.rename.name_digest,)
        case "pause" | "resume":
            _set_paused(state, paused=ruling.HasField("pause"))
        case "add_time":
            table = _ruled_on(state, len(state.rounds)).table(ruling.add_time.table)
            tables.extend(state, table, ruling.add_time.seconds * 1000)
        case "call_time":
            _ruled_on(state, ruling.call_time.round)
            uncalled = [table.number for table in state.open_tables() if not table.time_called]
            tables.call_time(
                state, [ruling.call_time.table] if ruling.call_time.table else uncalled
            )
        case "replay":
            table = _ruled_on(state, ruling.replay.round).table(ruling.replay.table)
            tables.put(state, tables.replayed(state, table))
        case "set_result":
            table = _ruled_on(state, ruling.set_result.round).table(ruling.set_result.table)
            placings = tables.in_seat_order(table, ruling.set_result.placings)
            tables.put(state, replace(table, placings=placings, ruled=True))
        case "reseat":
            _reseat(state, ruling.reseat)
        case "unpair":
            _unpair(state)
        case "finish":
            state.finishing_early = True
        case "cancel":
            state.change.tables.update((table.place, table) for table in state.open_tables())
            state.phase, state.paused = Phase.CANCELLED, False


def _undo(state: State, version: int, was: Change) -> None:
    ruling = was.ruling
    assert ruling is not None
    match ruling.WhichOneof("kind"):
        case "admit":
            _undo_admit(state, ruling.admit, was)
        case "drop" | "disqualify":
            _bring_back(state, ruling.drop or ruling.disqualify, version, was)
        case "rename":
            entrant = field.changing(state, ruling.rename.entrant)
            entrant.name_digests += was.entrants[entrant.number].name_digests[-1:]
        case "pause" | "resume":
            _set_paused(state, paused=was.paused)
        case "add_time":
            table = state.rounds[-1].table(ruling.add_time.table)
            tables.extend(state, table, -ruling.add_time.seconds * 1000)
        case "call_time":
            for table in list(state.open_tables()):
                if table.place in was.tables:
                    tables.put(state, replace(table, time_called=False))
        case "replay" | "set_result":
            for old in filter(None, was.tables.values()):
                # On cardboard no game was called off, so its time has been running.
                tables.put(state, old if state.settings.cardboard else _resumed(state, old))
            _sit_out_again(state, was)
        case "reseat" if was.round:
            round_ = state.rounds[-1]
            kept = [
                _resumed(state, old) if old.place in was.tables else round_.table(old.number)
                for old in was.round.tables
            ]
            _replace_tables(state, kept, was.round.byes)
        case "reseat":
            state.seating = was.seating
        case "unpair" if was.round:
            _pair_again(state, was.round)
            state.held, state.seating = was.held, was.seating
            _sit_out_again(state, was)
        case "finish":
            state.finishing_early = False
        case "cancel":
            state.phase, state.paused, state.pause_time_ms = was.phase, was.paused, state.time_ms
            for table in list(state.open_tables()):
                tables.put(state, _resumed(state, table))


def _ruled_on(state: State, number: int) -> Round:
    state.change.round = state.round(number)
    return state.change.round


def _sit_out_again(state: State, was: Change) -> None:
    """Those whom a ruling brought back by striking out their forfeit, if they haven't played on."""
    for number, old in was.entrants.items():
        later = state.rounds[old.missed_round :]
        is_back = old.missed_round and state.entrant(number).status in IN_THE_FIELD
        if is_back and not any(number in round_.entrants for round_ in later):
            field.sit_out(state, number, old.missed_round)


def _resumed(state: State, table: Table) -> Table:
    """The game that it was playing has been called off."""
    return tables.replayed(state, table) if table.is_playing else table


def _set_paused(state: State, *, paused: bool) -> None:
    for table in list(state.open_tables()):
        tables.extend(state, table, 0 if paused else state.time_ms - state.pause_time_ms)
    state.paused, state.pause_time_ms = paused, state.time_ms


def _admit(state: State, admit: log.Ruling.Admit) -> None:
    known = state.by_player_id.get(admit.newcomer.player_id)
    number = admit.entrant or (known or field.enter(state, admit.newcomer)).number
    waited = admit.entrant and state.entrant(number).status is Status.WAITING
    field.changing(state, number).checked_in = True
    joins_the_line = state.phase is Phase.REGISTRATION and not waited
    if joins_the_line:
        field.send_to_the_back(state, number)
    if state.format_version > 1 or not joins_the_line:
        field.let_in(state, number)
    field.give_places(state)


def _undo_admit(state: State, admit: log.Ruling.Admit, was: Change) -> None:
    number = admit.entrant or state.by_player_id[admit.newcomer.player_id].number
    old, entrant = was.entrants[number], field.changing(state, number)
    entrant.checked_in, entrant.beyond_cap = old.checked_in, old.beyond_cap
    if entrant.status in (*HOPEFUL, *IN_THE_FIELD):
        entrant.status = old.status if admit.entrant else Status.DROPPED
        entrant.missed_round = old.missed_round
    for round_ in state.rounds:
        if round_.knockout:
            round_.out.setdefault(number, entrant.status)
    if was.seeded or was.phase is Phase.REGISTRATION:
        field.set_seeds(state, [other for other in state.seeds if other != number])
    field.give_places(state)


def _bring_back(state: State, number: int, version: int, was: Change) -> None:
    old = was.entrants[number]
    if old.status in IN_THE_FIELD and state.phase is not Phase.REGISTRATION:
        paired_before = sum(round_.version < version for round_ in state.rounds)
        field.restore(state, number, after_round=paired_before)
    else:
        entrant = field.changing(state, number)
        entrant.status, entrant.missed_round = old.status, old.missed_round
        for round_ in state.rounds:
            if number in round_.out and round_.version > version:
                round_.out[number] = old.status
        field.give_places(state)
    note_tables_of(state, number, ever=True)


def _reseat(state: State, reseat: log.Ruling.Reseat) -> None:
    if reseat.round > len(state.rounds):
        state.seating = Paired(tables=reseat.tables, byes=reseat.byes)
        return
    state.change.round, new = state.rounds[-1].copy(), []
    for number, seats in enumerate(reseat.tables, 1):
        old = state.table_at(place := (reseat.round, number))
        same = old and old.entrants == list(seats.entrants)
        new.append(old if old and same else tables.new_table(state, place, seats.entrants))
    _replace_tables(state, new, list(reseat.byes))


def _unpair(state: State) -> None:
    state.change.round = state.rounds[-1].copy()
    _replace_tables(state, [], [])
    state.rounds.pop()
    state.phase, state.held, state.seating = Phase.RUNNING, True, None
    field.mark_eliminated(state)
    state.change.contenders = contenders(state)


def _pair_again(state: State, round_: Round) -> None:
    # Whoever has come back since, or is no longer disqualified, is no longer left out for that.
    now = state.out_of_the_field()
    out = {
        number: now[number] if status is Status.DISQUALIFIED else status
        for number, status in round_.out.items()
        if number in now
    }
    state.rounds.append(replace(round_, tables=[], out=out))
    _replace_tables(state, [_resumed(state, old) for old in round_.tables], round_.byes)
    field.mark_eliminated(state)


def _replace_tables(state: State, new: list[Table], byes: list[int]) -> None:
    round_ = state.rounds[-1]
    for number, (old, table) in enumerate(zip_longest(round_.tables, new), 1):
        if old is not table:
            tables.note_change(state, (round_.number, number), old, table)
    round_.tables, round_.byes = new, byes
    if not is_between_rounds(state):
        state.phase = Phase.RUNNING
