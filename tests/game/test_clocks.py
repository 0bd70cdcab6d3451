import pytest

from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.referee import Refusal
from brewhouse.v1 import log_pb2
from tests.game.games import BANK_MS, INCREMENT_MS, JOIN_MS, START_MS, ScriptedGame

DAY_MS = 86_400_000


def test_only_the_seat_to_act_is_charged():
    script = ScriptedGame().deal()
    seat = script.game.seat_to_act
    assert script.game.deadline_time_ms == START_MS + BANK_MS
    assert script.do("pause", after=4_000).charged_ms == 4_000
    assert script.game.time_left_ms[seat] == BANK_MS - 4_000
    assert script.game.time_left_ms[1 - seat] == BANK_MS


def test_joining_takes_nothing_from_a_bank_and_keeps_its_deadline():
    script = ScriptedGame()
    assert script.join(0, after=20_000).charged_ms == 20_000
    assert script.game.deadline_time_ms == START_MS + JOIN_MS
    script.join(1, after=20_000)
    assert script.game.time_left_ms == [BANK_MS, BANK_MS]


def test_the_increment_comes_once_a_turn_however_many_actions_it_has():
    script = ScriptedGame().deal()
    turns, actions = [0, 0], 0
    while script.game.state.turn < 10:
        turns[script.game.seat_to_act] += 1
        before = script.game.version
        script.finish_turn()
        actions += script.game.version - before
    assert actions > sum(turns)
    assert script.game.time_left_ms == [BANK_MS + count * INCREMENT_MS for count in turns]


def test_a_correspondence_allowance_is_fresh_each_turn_and_a_gift_lasts_for_one():
    script = ScriptedGame(control={"correspondence": {"days_per_turn": 2}}).deal()
    waiting = 1 - script.game.seat_to_act
    script.do("add_time", waiting, 60, after=DAY_MS)
    script.finish_turn()
    assert script.game.deadline_time_ms == script.now + 2 * DAY_MS + 60_000
    script.finish_turn()
    assert script.game.time_left_ms == [2 * DAY_MS, 2 * DAY_MS]


def test_an_untimed_game_has_a_deadline_only_for_joining():
    script = ScriptedGame(control={"untimed": {}})
    assert script.game.deadline_time_ms == START_MS + JOIN_MS
    entry = script.deal().move(after=400 * DAY_MS, credit=5)
    assert (entry.charged_ms, entry.credited_ms) == (0, 0)
    assert (script.game.deadline_time_ms, script.game.time_left_ms) == (0, [])


def test_a_seat_is_overdue_at_its_deadline_and_not_before():
    script = ScriptedGame().deal()
    deadline = script.game.deadline_time_ms
    assert not script.referee.is_overdue(EntryTime(deadline - 1))
    assert script.referee.is_overdue(EntryTime(deadline))
    with pytest.raises(RefusedError) as refused:
        script.do("time_out", after=BANK_MS - 1)
    assert refused.value.reason is Refusal.NOT_OVERDUE
    seat = script.game.seat_to_act
    entry = script.do("time_out", after=BANK_MS + 5_000)
    assert entry.charged_ms == BANK_MS
    assert list(entry.departures) == [
        log_pb2.Departure(seat=seat, reason=log_pb2.DEPARTURE_REASON_OUT_OF_TIME)
    ]


@pytest.mark.parametrize("command", [("resign", 0), ("pause",), ("add_time", None, 60)])
def test_nothing_rescues_a_seat_that_is_overdue(command):
    script = ScriptedGame().deal()
    for late in (lambda: script.do(*command, after=BANK_MS), lambda: script.move(after=BANK_MS)):
        with pytest.raises(RefusedError) as refused:
            late()
        assert refused.value.reason is Refusal.OUT_OF_TIME


def test_an_outage_is_credited_and_flags_nobody():
    entry = ScriptedGame().deal().move(after=BANK_MS + 3_000, credit=BANK_MS)
    assert (entry.charged_ms, entry.credited_ms) == (3_000, BANK_MS)


def test_time_and_credit_are_clamped():
    script = ScriptedGame().deal()
    assert script.move(after=1_000, credit=9_000).credited_ms == 1_000
    entry = script.move(after=-5_000, credit=-1)
    assert (entry.time_ms, entry.charged_ms, entry.credited_ms) == (START_MS + 1_000, 0, 0)


def test_a_pause_stops_every_clock_but_not_play():
    script = ScriptedGame()
    script.do("pause", after=10_000)
    assert script.game.deadline_time_ms == 0
    script.join(0, after=DAY_MS)
    script.do("resume")
    assert script.game.deadline_time_ms == script.now + JOIN_MS - 10_000
    script.do("pause")
    entry = script.deal().move(after=DAY_MS, credit=1_000)
    assert (entry.charged_ms, entry.credited_ms, script.game.deadline_time_ms) == (0, 0, 0)


def test_time_for_everyone_also_extends_joining():
    script = ScriptedGame()
    script.do("add_time", None, 30)
    script.do("add_time", 1, 5)
    assert script.game.deadline_time_ms == START_MS + JOIN_MS + 30_000
    assert script.game.time_left_ms == [BANK_MS + 30_000, BANK_MS + 35_000]


def test_bots_and_stand_ins_are_never_flagged():
    script = ScriptedGame("ppb").deal()
    script.do("resign", 1)
    for actor in (log_pb2.ACTOR_BOT, log_pb2.ACTOR_STAND_IN):
        script.play_until(lambda actor=actor: script.game.next_actor == actor)
        assert script.game.deadline_time_ms == 0
        entry = script.move(after=DAY_MS)
        assert (entry.actor, entry.charged_ms) == (actor, 0)


def test_a_restore_charges_nothing_for_the_time_that_was_lost():
    script = ScriptedGame().deal()
    entry = script.do("mark_restore", after=DAY_MS)
    assert (entry.charged_ms, entry.credited_ms) == (0, DAY_MS)
    assert script.game.deadline_time_ms == script.now + BANK_MS
