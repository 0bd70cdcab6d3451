"""A correction is carried through, or refused with what to undo first.

`BREWHOUSE_TEST_EVENTS=5000` tries more events than the suite has time for.
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from brewhouse.tournament import views
from brewhouse.tournament.agenda import is_between_rounds
from brewhouse.tournament.audit import audit_archive
from brewhouse.tournament.errors import TournamentError, UntimelyError
from brewhouse.tournament.pairing import league
from brewhouse.tournament.rounds import (
    contenders,
    everyone_in,
    for_those_playing,
    league_plan,
    pair_next_round,
)
from brewhouse.tournament.settings import POINT
from brewhouse.tournament.standings import standings
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_log_pb2 import Ruling
from tests.tournament import oracle
from tests.tournament.forgery import archive_of
from tests.tournament.mishaps import Mishaps, any_desk, in_force

EVENTS = int(os.environ.get("BREWHOUSE_TEST_EVENTS", "70"))
STEPS = 60
NOTHING_LEFT_TO_UNDO = re.compile(
    "has reverted that one already|has been unpaired since|has come back already|game is over"
    "|no longer wait|Pair it afresh|admission has been reverted|paused|has finished"
)


@pytest.fixture(autouse=True)
def _hasty_schedules(monkeypatch):
    """A league that is too long for its field would search for seconds."""
    monkeypatch.setattr(league, "_STEPS", 20)
    yield
    for each in vars(league).values():
        if hasattr(each, "cache_clear"):
            each.cache_clear()


def test_no_sequence_of_results_rulings_and_reverts_contradicts_the_games(tmp_path):
    reached = Counter()
    for seed in range(EVENTS):
        try:
            run_one(random.Random(seed), reached, tmp_path / "event.zip")
        except Exception as error:
            error.add_note(f"The seed is {seed}.")
            raise
    kinds = {kind.name for kind in Ruling.DESCRIPTOR.fields}
    assert not {*kinds, "revert first", "unpair first"} - set(reached)


def run_one(chance, reached, path):
    desk = any_desk(chance)
    mishaps = Mishaps(desk, chance)
    steps = [mishaps.move_on, mishaps.come_or_go, mishaps.update, lambda: rule(mishaps, reached)]
    for step in chance.choices(steps, [10, 2, 1, chance.choice([3, 10])], k=STEPS):
        desk.now_ms += 4000
        with suppress(TournamentError):
            step()
            check_state(desk.state)
    while desk.state.phase is not Phase.FINISHED:
        if desk.state.phase is Phase.REGISTRATION and len(desk.state.playing()) < 2:
            desk.admit_newcomer()
        else:
            mishaps.move_on()
    check_state(desk.state)

    findings = audit_archive(archive_of(desk.events, path))
    # The events that were refused, or tried on a copy, have left no mark.
    assert findings.state == desk.state
    if any(desk.state.counted.values()):
        assert findings.problem.endswith("is missing."), "These games were never really played."
    else:
        assert (findings.verdict, findings.problem) == ("sound", "")


def rule(mishaps, reached):
    """Each ruling that is accepted is also reverted at once, on a copy."""
    desk, ruling = mishaps.desk, mishaps.any_ruling()
    before, target = outcome(desk.state), desk.state.changes.get(Ruling(**ruling).revert.version)
    try:
        version = desk.rule(**ruling)
    except UntimelyError:
        if "set_result" in ruling or (target and target.ruling):
            follow_advice(desk.copy(), ruling, reached)
        raise
    reached.update(list(ruling))
    if not (target and target.ruling):
        undone = desk.copy()
        try:
            undone.revert(version)
        except TournamentError as error:
            raise AssertionError(f"{ruling} can't be reverted at once.") from error
        check_state(undone.state)
        after = outcome(undone.state)
        assert (after[0], after[1], after[2][: len(before[2])]) == before


def follow_advice(desk, ruling, reached):
    """Undoes what each refusal names, until the ruling is accepted or has nothing left to do."""
    for _ in range(100):
        try:
            desk.rule(**ruling)
        except TournamentError as error:
            words = str(error)
        else:
            check_state(desk.state)
            return True
        if later := re.match(r"Ruling (\d+) builds on that one", words):
            first, reached["revert first"] = {"revert": {"version": int(later[1])}}, 1
        elif re.search(r"Unpair rounds? .* first", words):
            first, reached["unpair first"] = {"unpair": {"round": len(desk.state.rounds)}}, 1
        elif "cancelled" in words or "Revert the finish first" in words:
            kind = "cancel" if "cancelled" in words else "finish"
            first = {"revert": {"version": in_force(desk.state, kind)}}
        else:
            assert "revert" in ruling, words
            assert NOTHING_LEFT_TO_UNDO.search(words), words
            return False
        assert follow_advice(desk, first, reached), f"{words} But that was refused."
    raise AssertionError(f"The advice for {ruling} goes round in circles.")


def outcome(state):
    lines = {line.entrant.number: (line.order(), line.opponents) for line in standings(state)}
    rounds = [([(t.entrants, t.placings) for t in one.tables], one.byes) for one in state.rounds]
    return lines, rounds, [(one.status, one.name_digests[-1]) for one in state.entrants]


def check_state(state):
    try:
        check_standings(state)
        oracle.check_knockout(state)
        check_plans(state)
    except TournamentError as error:
        raise AssertionError("Reading a tournament raised a refusal.") from error


def check_standings(state):
    for table in state.tables():
        if table.placings and not table.ruled:
            result = {each.entrant: (each.rank, each.score) for each in table.placings}
            assert result == oracle.table_result(state, table)
    lines = standings(state)
    assert oracle.standings(state) == {
        line.entrant.number: (
            line.rank,
            oracle.exact(line.points) / POINT,
            line.opponents_points / POINT,
            line.wins,
            line.total_score,
        )
        for line in lines
    }
    if state.phase is Phase.FINISHED:
        assert all(round_.is_complete for round_ in state.rounds)
        assert len(contenders(state)) < 2
        if state.in_knockout or not state.settings.rounds:
            assert sum(line.rank == 1 for line in lines) <= 1


def check_plans(state):
    playing = {one.number for one in state.entrants if one.status is Status.PLAYING}
    assert state.phase is not Phase.RUNNING or playing <= set(state.seeds)
    if is_between_rounds(state) and len(contenders(state)) > 1:
        assert set(everyone_in(pair_next_round(state))) == set(contenders(state)) <= playing
    for planned in league_plan(state)[len(state.rounds) :]:
        tables, byes = for_those_playing(state, planned)
        assert set(byes).union(*tables) == playing
    bracket = views.bracket(state, {})
    played = max((one.lineup.stage for one in state.rounds if one.lineup), default=-1)
    for stage in bracket.stages[played + 1 :] if bracket else ():
        assert {seat.entrant for match in stage.matches for seat in match.seats} <= {0, *playing}
