import pytest

from brewhouse.game.referee import EntryTime, Refusal, RefusedError
from brewhouse.v1 import log_pb2
from tests.game.games import BANK_MS, INCREMENT_MS, JOIN_MS, START_MS, Table

DAY_MS = 86_400_000


def test_only_the_seat_to_act_is_charged():
    table = Table().deal()
    seat = table.game.seat_to_act
    assert table.game.deadline_time_ms == START_MS + BANK_MS
    assert table.do("pause", after=4_000).charged_ms == 4_000
    assert table.game.time_left_ms[seat] == BANK_MS - 4_000
    assert table.game.time_left_ms[1 - seat] == BANK_MS


def test_joining_takes_nothing_from_a_bank_and_keeps_its_deadline():
    table = Table()
    assert table.join(0, after=20_000).charged_ms == 20_000
    assert table.game.deadline_time_ms == START_MS + JOIN_MS
    table.join(1, after=20_000)
    assert table.game.time_left_ms == [BANK_MS, BANK_MS]


def test_the_increment_comes_once_a_turn_however_many_actions_it_has():
    table = Table().deal()
    turns, actions = [0, 0], 0
    while table.game.state.turn < 10:
        turns[table.game.seat_to_act] += 1
        before = table.game.version
        table.finish_turn()
        actions += table.game.version - before
    assert actions > sum(turns)
    assert table.game.time_left_ms == [BANK_MS + count * INCREMENT_MS for count in turns]


def test_a_correspondence_allowance_is_fresh_each_turn_and_a_gift_lasts_for_one():
    table = Table(control={"correspondence": {"days_per_turn": 2}}).deal()
    waiting = 1 - table.game.seat_to_act
    table.do("add_time", waiting, 60, after=DAY_MS)
    table.finish_turn()
    assert table.game.deadline_time_ms == table.now + 2 * DAY_MS + 60_000
    table.finish_turn()
    assert table.game.time_left_ms == [2 * DAY_MS, 2 * DAY_MS]


def test_an_untimed_game_has_a_deadline_only_for_joining():
    table = Table(control={"untimed": {}})
    assert table.game.deadline_time_ms == START_MS + JOIN_MS
    entry = table.deal().move(after=400 * DAY_MS, credit=5)
    assert (entry.charged_ms, entry.credited_ms) == (0, 0)
    assert (table.game.deadline_time_ms, table.game.time_left_ms) == (0, [])


def test_a_seat_is_overdue_at_its_deadline_and_not_before():
    table = Table().deal()
    deadline = table.game.deadline_time_ms
    assert not table.referee.is_overdue(EntryTime(deadline - 1))
    assert table.referee.is_overdue(EntryTime(deadline))
    with pytest.raises(RefusedError) as refused:
        table.do("time_out", after=BANK_MS - 1)
    assert refused.value.reason is Refusal.NOT_OVERDUE
    seat = table.game.seat_to_act
    entry = table.do("time_out", after=BANK_MS + 5_000)
    assert entry.charged_ms == BANK_MS
    assert list(entry.departures) == [
        log_pb2.Departure(seat=seat, reason=log_pb2.DEPARTURE_REASON_OUT_OF_TIME)
    ]


@pytest.mark.parametrize("command", [("resign", 0), ("pause",), ("add_time", None, 60)])
def test_nothing_rescues_a_seat_that_is_overdue(command):
    table = Table().deal()
    for late in (lambda: table.do(*command, after=BANK_MS), lambda: table.move(after=BANK_MS)):
        with pytest.raises(RefusedError) as refused:
            late()
        assert refused.value.reason is Refusal.OUT_OF_TIME


def test_an_outage_is_credited_and_flags_nobody():
    entry = Table().deal().move(after=BANK_MS + 3_000, credit=BANK_MS)
    assert (entry.charged_ms, entry.credited_ms) == (3_000, BANK_MS)


def test_time_and_credit_are_clamped():
    table = Table().deal()
    assert table.move(after=1_000, credit=9_000).credited_ms == 1_000
    entry = table.move(after=-5_000, credit=-1)
    assert (entry.time_ms, entry.charged_ms, entry.credited_ms) == (START_MS + 1_000, 0, 0)


def test_a_pause_stops_every_clock_but_not_play():
    table = Table()
    table.do("pause", after=10_000)
    assert table.game.deadline_time_ms == 0
    table.join(0, after=DAY_MS)
    table.do("resume")
    assert table.game.deadline_time_ms == table.now + JOIN_MS - 10_000
    table.do("pause")
    entry = table.deal().move(after=DAY_MS, credit=1_000)
    assert (entry.charged_ms, entry.credited_ms, table.game.deadline_time_ms) == (0, 0, 0)


def test_time_for_everyone_also_extends_joining():
    table = Table()
    table.do("add_time", None, 30)
    table.do("add_time", 1, 5)
    assert table.game.deadline_time_ms == START_MS + JOIN_MS + 30_000
    assert table.game.time_left_ms == [BANK_MS + 30_000, BANK_MS + 35_000]


def test_bots_and_stand_ins_are_never_flagged():
    table = Table("ppb").deal()
    table.do("resign", 1)
    for actor in (log_pb2.ACTOR_BOT, log_pb2.ACTOR_STAND_IN):
        table.play_until(lambda actor=actor: table.game.next_actor == actor)
        assert table.game.deadline_time_ms == 0
        entry = table.move(after=DAY_MS)
        assert (entry.actor, entry.charged_ms) == (actor, 0)


def test_a_restore_charges_nothing_for_the_time_that_was_lost():
    table = Table().deal()
    entry = table.do("mark_restore", after=DAY_MS)
    assert (entry.charged_ms, entry.credited_ms) == (0, DAY_MS)
    assert table.game.deadline_time_ms == table.now + BANK_MS
