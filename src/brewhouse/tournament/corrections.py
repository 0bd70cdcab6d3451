"""Keeps a correction from leaving anything behind that rests on what it changed."""

from collections.abc import Hashable
from itertools import pairwise

from brewhouse.tournament.errors import InvalidError, UntimelyError
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.knockout import lineup_after
from brewhouse.tournament.needs import OPEN, PLAYED, need_phase
from brewhouse.tournament.rounds import contenders, next_is_knockout
from brewhouse.tournament.state import Change, Phase, State, Status
from brewhouse.v1 import tournament_log_pb2 as log


def check_carried_through(state: State, event: log.TournamentEvent) -> None:
    """Tries the ruling out, and refuses it if a round that is paired would no longer follow."""
    result = event.ruling.set_result
    reaches_back = state.in_knockout and 0 < result.round < len(state.rounds)
    if reaches_back or event.ruling.HasField("revert"):
        evolve(trial := state.copy(), event)
        if (number := first_stray_round(trial)) and number != first_stray_round(state):
            raise _unpair_first(state, number)


def first_stray_round(state: State) -> int | None:
    """The first that the rounds before it don't lead to."""
    for earlier, round_ in pairwise([None, *state.rounds]):
        assert round_ is not None
        if earlier and not earlier.is_complete:
            return round_.number
        if round_.lineup:
            due = lineup_after(state, round_.number - 1, round_.out)
            # A change of order among those who made the cut leaves their seeding as it was.
            opens = not (earlier and earlier.knockout)
            if set(due.entrants) != set(round_.lineup.entrants) if opens else due != round_.lineup:
                return round_.number
    return None


def check_revert(state: State, version: int) -> None:
    was = state.changes.get(version)
    if was is None or not (was.ruling or was.undid):
        raise InvalidError(f"Entry {version} is not a ruling.")
    if was.reverted_by:
        raise UntimelyError(f"Ruling {was.reverted_by} has reverted that one already.")
    if was.ruling is None:
        return
    subjects = _subjects(state, was)
    for later in reversed(state.rulings):
        if later.version <= version:
            break
        change = state.changes[later.version]
        if not change.reverted_by and not subjects.isdisjoint(_subjects(state, change)):
            raise UntimelyError(f"Ruling {later.version} builds on that one. Revert it first.")
    if state.phase is Phase.CANCELLED and not was.ruling.HasField("cancel"):
        raise UntimelyError("The tournament was cancelled. Revert that first.")
    _check_can_be_undone(state, version, was, was.ruling)


def _check_can_be_undone(state: State, version: int, was: Change, ruling: log.Ruling) -> None:
    kind = ruling.WhichOneof("kind")
    if was.round and kind != "unpair":
        now = state.rounds[was.round.number - 1 : was.round.number]
        if not now or now[0].version != was.round.version:
            raise UntimelyError(f"Round {was.round.number} has been unpaired since.")
        if kind in ("reseat", "add_time", "call_time") and now[0] is not state.rounds[-1]:
            raise _unpair_first(state, was.round.number + 1)
    match kind:
        case "admit":
            need_phase(state, *OPEN)
            number = _entrant_of(state, ruling)
            for round_ in state.rounds:
                if round_.version > version and number in round_.entrants:
                    raise _unpair_first(state, round_.number)
        case "drop" | "disqualify":
            left = Status.DROPPED if ruling.drop else Status.DISQUALIFIED
            if state.entrant(_entrant_of(state, ruling)).status is not left:
                raise UntimelyError("That entrant has come back already.")
        case "pause" | "resume":
            need_phase(state, Phase.RUNNING)
            if state.paused == was.paused:
                raise UntimelyError(f"The tournament is {'' if state.paused else 'not '}paused.")
        case "add_time" | "call_time":
            need_phase(state, Phase.RUNNING)
            games = {(old.place, old.game_id) for old in was.tables.values() if old}
            if not any((table.place, table.game_id) in games for table in state.open_tables()):
                raise UntimelyError("That game is over. Replay its table, or set its result.")
        case "reseat" if was.round:
            need_phase(state, *PLAYED)
        case "reseat":
            if state.seating is None:
                raise _unpair_first(state, ruling.reseat.round)
        case "unpair" if was.round:
            if len(state.rounds) >= was.round.number:
                raise _unpair_first(state, was.round.number)
            place = len(state.rounds) + 1, next_is_knockout(state)
            complete = all(round_.is_complete for round_ in state.rounds)
            if (
                place != (was.round.number, was.round.knockout)
                or not complete
                or contenders(state) != was.contenders
            ):
                raise UntimelyError("The field or the results have changed since. Pair it afresh.")


def _subjects(state: State, change: Change) -> set[Hashable]:
    """Of two rulings that share one, the later must be undone first."""
    ruling = change.ruling or log.Ruling()
    match kind := ruling.WhichOneof("kind"):
        case "admit" | "drop" | "disqualify":
            return {("status", _entrant_of(state, ruling))}
        case "rename" | "issue_code":
            return {(kind, ruling.rename.entrant or ruling.issue_code)}
        case "pause" | "resume":
            return {"pause"}
        case "reseat" | "replay" | "set_result" | "unpair":
            pairing = change.round.version if change.round else None
            seating = {("seating", pairing or ruling.reseat.round)} if kind == "reseat" else set()
            return {*((pairing, place) for place in change.tables), *seating}
    return set()


def _entrant_of(state: State, ruling: log.Ruling) -> int:
    named = ruling.admit.entrant or ruling.drop or ruling.disqualify
    return named or state.by_player_id[ruling.admit.newcomer.player_id].number


def _unpair_first(state: State, number: int) -> UntimelyError:
    last = len(state.rounds)
    rounds = f"round {number}" if last <= number else f"rounds {last} back to {number}"
    return UntimelyError(f"Round {number} rests on what that would change. Unpair {rounds} first.")
