"""Keeps a correction from leaving anything behind that rests on what it changed."""

from collections.abc import Hashable
from itertools import pairwise, takewhile

from brewhouse.tournament.errors import InvalidError, UntimelyError
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.knockout import lineup_after
from brewhouse.tournament.needs import need_phase
from brewhouse.tournament.rounds import contenders, everyone_in, next_is_knockout
from brewhouse.tournament.state import Change, Phase, Round, State, Status
from brewhouse.tournament.updates import UNTIL_A_ROUND
from brewhouse.v1 import tournament_log_pb2 as log


def check_carried_through(state: State, event: log.TournamentEvent) -> None:
    """Tries the ruling out, and refuses it if a round that is paired would no longer follow."""
    result = event.ruling.set_result
    reaches_back = state.in_knockout and 0 < result.round < len(state.rounds)
    if reaches_back or event.ruling.HasField("revert"):
        evolve(trial := state.copy(), event)
        if (number := first_stray_round(trial)) and number != first_stray_round(state):
            raise _unpair_first(state, number) if number <= len(state.rounds) else _pair_afresh()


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
        _need_same_pairing(state, state.changes[was.undid])
        return
    kind = was.ruling.WhichOneof("kind")
    if state.phase is Phase.CANCELLED and kind not in ("cancel", "rename"):
        raise UntimelyError("The tournament was cancelled. Revert that first.")
    _need_something_to_undo(state, was, was.ruling)
    _need_no_ruling_on_top(state, version, was)
    _need_no_round_on_top(state, version, was, was.ruling)


def _need_something_to_undo(state: State, was: Change, ruling: log.Ruling) -> None:
    if not ruling.HasField("unpair"):
        _need_same_pairing(state, was)
    match ruling.WhichOneof("kind"):
        case "drop" | "disqualify":
            status = state.entrant(_entrant_of(state, ruling)).status
            if status not in (Status.DROPPED, Status.DISQUALIFIED):
                raise UntimelyError("That entrant has come back already.")
        case "pause" | "resume":
            need_phase(state, Phase.RUNNING)
            if state.paused == was.paused:
                raise UntimelyError(f"The tournament is {'' if state.paused else 'not '}paused.")
        case "add_time" | "call_time":
            games = {(old.place, old.opened_version) for old in was.tables.values() if old}
            if not any((one.place, one.opened_version) in games for one in state.open_tables()):
                raise UntimelyError("That game is over. Replay its table, or set its result.")
        case "reseat" if not was.round:
            if state.seating is None or ruling.reseat.round != len(state.rounds) + 1:
                raise UntimelyError("Those seats no longer wait to be used. Reseat it, or unpair.")


def _need_no_ruling_on_top(state: State, version: int, was: Change) -> None:
    subjects = _subjects(state, was)
    for later in takewhile(lambda event: event.version > version, reversed(state.rulings)):
        change = state.changes[later.version]
        if not change.reverted_by and not subjects.isdisjoint(_subjects(state, change)):
            raise UntimelyError(f"Ruling {later.version} builds on that one. Revert it first.")


def _need_no_round_on_top(state: State, version: int, was: Change, ruling: log.Ruling) -> None:
    if ruling.HasField("admit"):
        number = _entrant_of(state, ruling)
        for round_ in state.rounds:
            if round_.version > version and number in round_.entrants:
                raise _unpair_first(state, round_.number)
    elif was.round and ruling.WhichOneof("kind") in ("reseat", "unpair"):
        if set(was.round.entrants) - set(state.seeds):
            raise UntimelyError("That would seat somebody whose admission has been reverted.")
        in_the_way = was.round.number + ruling.HasField("reseat")
        if len(state.rounds) >= in_the_way:
            raise _unpair_first(state, in_the_way)
        if ruling.HasField("unpair") and not _would_pair_the_same(state, was, was.round):
            raise _pair_afresh()


def _need_same_pairing(state: State, was: Change) -> None:
    if was.round and all(round_.version != was.round.version for round_ in state.rounds):
        raise UntimelyError(f"Round {was.round.number} has been unpaired since.")


def _would_pair_the_same(state: State, was: Change, round_: Round) -> bool:
    return (
        (len(state.rounds) + 1, next_is_knockout(state)) == (round_.number, round_.knockout)
        and all(earlier.is_complete for earlier in state.rounds)
        and all(
            getattr(state.settings, name) == getattr(was.settings, name) for name in UNTIL_A_ROUND
        )
        and contenders(state) == was.contenders
    )


def _subjects(state: State, change: Change) -> set[Hashable]:
    """Of two rulings that share one, the later must be undone first."""
    ruling = change.ruling or log.Ruling()
    match kind := ruling.WhichOneof("kind"):
        case "admit" | "drop" | "disqualify":
            return {("status", _entrant_of(state, ruling))}
        case "rename" | "issue_code":
            return {(kind, ruling.rename.entrant or ruling.issue_code)}
        case "reseat" if change.round is None:
            return {("next seating", ruling.reseat.round)}
        case "reseat" | "replay" | "set_result" | "unpair" if change.round:
            subjects: set[Hashable] = {(change.round.version, place) for place in change.tables}
            if kind == "reseat":
                added = set(everyone_in(ruling.reseat)).difference(change.round.entrants)
                subjects |= {("seating", change.round.version), *(("status", n) for n in added)}
            return subjects
    return set()


def _entrant_of(state: State, ruling: log.Ruling) -> int:
    named = ruling.admit.entrant or ruling.drop or ruling.disqualify
    return named or state.by_player_id[ruling.admit.newcomer.player_id].number


def _unpair_first(state: State, number: int) -> UntimelyError:
    last = len(state.rounds)
    rounds = f"round {number}" if last <= number else f"rounds {last} back to {number}"
    return UntimelyError(f"Round {number} rests on what that would change. Unpair {rounds} first.")


def _pair_afresh() -> UntimelyError:
    return UntimelyError("The field, the results or the settings have changed. Pair it afresh.")
