"""What only a tournament's game has: a given first seat, forfeits, and calls of time."""

import random
from collections import Counter

import pytest

from brewhouse.game.errors import BrokenLogError, RefusedError
from brewhouse.game.lines import entry_lines
from brewhouse.game.referee import Refusal
from brewhouse.record import verify
from brewhouse.v1 import log_pb2
from tests.game.games import BANK_MS, ScriptedGame

MINUTE_MS, DAY_MS = 60_000, 86_400_000
THREE_DAYS = {"correspondence": {"days_per_turn": 3}}


def paired(seats="pp", first_seat=0, **options):
    return ScriptedGame(seats, play_on=True, tournament_id="cup", first_seat=first_seat, **options)


def refusal(script, *command, **options):
    with pytest.raises(RefusedError) as refused:
        script.do(*command, **options)
    return refused.value.reason


def turns_by_seat(script):
    happened = [event for content in script.contents() for event in content.events]
    return Counter(event.turn_started.seat for event in happened if event.HasField("turn_started"))


@pytest.mark.parametrize("first_seat", range(4))
def test_the_given_seat_starts_whatever_the_seed(first_seat):
    for seed in range(4):
        game = paired("pppp", first_seat, seed=bytes([seed]) * 32).deal().game
        assert game.seat_to_act == game.state.first_seat == first_seat


@pytest.mark.parametrize(
    "create",
    [
        {"first_seat": 0},
        {"first_seat": 2, "tournament_id": "cup"},
        {"first_seat": 0, "tournament_id": "cup", "format_version": 1},
    ],
)
def test_no_other_game_is_given_a_first_seat(create):
    with pytest.raises(BrokenLogError, match="first seat"):
        ScriptedGame(**create)


@pytest.mark.parametrize("create", [{}, {"tournament_id": "cup", "format_version": 1}])
def test_no_other_game_takes_these_rulings(create):
    script = ScriptedGame(**create)
    assert refusal(script, "call_time") is refusal(script, "forfeit", 0) is Refusal.NO_SUCH_RULING
    assert refusal(script, "add_time", 0, 5, taken_back=True) is Refusal.NO_SUCH_RULING


@pytest.mark.parametrize("seed", range(24))
def test_after_a_call_every_seat_has_had_equal_turns(seed):
    chance, seats = random.Random(seed), 2 + seed % 3
    script = paired("p" * seats, chance.randrange(seats), seed=bytes([seed]) * 32).deal()
    game = script.game
    # Until the sixth lap nobody's pool can be empty, so nobody is passed over.
    turn = chance.randint(1, 6 * seats)
    script.play_until(lambda: game.state.turn == turn)
    if seats > 2 and chance.random() < 0.5:
        script.do("resign", chance.randrange(seats))
    if chance.random() < 0.3:
        script.do("pause")
    script.do("call_time")
    script.finish()

    laps = -(-turn // seats)
    assert turns_by_seat(script) == dict.fromkeys(range(seats), laps)
    assert (game.result.reason, game.result.rated) == (log_pb2.END_REASON_SCORED, True)
    report = verify(script.record())
    assert (report.sound, report.time_called) == (True, True)


def test_a_call_before_the_deal_leaves_one_turn_each():
    script = paired("ppp", 1)
    script.do("call_time")
    assert refusal(script, "call_time") is Refusal.ALREADY_CALLED
    assert turns_by_seat(script.finish()) == {0: 1, 1: 1, 2: 1}


def test_a_call_that_is_taken_back_leaves_the_game_and_its_clocks_to_go_on():
    script = paired().deal()
    assert refusal(script, "call_time", taken_back=True) is Refusal.NOT_CALLED
    script.do("call_time")
    script.do("call_time", after=1_000, taken_back=True)
    assert script.game.time_left_ms == [BANK_MS - 1_000, BANK_MS]
    assert script.finish().game.state.round == 4


@pytest.mark.parametrize(
    ("options", "left_ms"),
    [
        ({}, 5 * MINUTE_MS),
        ({"control": {"live": {"bank_seconds": 60}}}, MINUTE_MS),
        ({"control": THREE_DAYS}, 2 * DAY_MS),
        ({"control": {"untimed": {}}}, 5 * MINUTE_MS),
        ({"control": {"untimed": {}}, "join_deadline_time_ms": 2**42}, 2 * DAY_MS),
    ],
)
def test_nobody_can_hold_up_a_game_once_time_is_called(options, left_ms):
    script = paired(**options).deal()
    script.do("call_time")
    assert script.game.time_left_ms == [left_ms, left_ms]
    assert refusal(script, "time_out", after=left_ms - 1) is Refusal.NOT_OVERDUE
    assert script.do("time_out", after=left_ms).result.standings[0].seat == 1
    assert verify(script.record()).sound


def test_a_pause_stops_overtime_and_a_judge_can_add_to_it():
    script = paired().deal()
    script.do("pause")
    script.do("call_time")
    script.do("resume", after=DAY_MS)
    script.do("add_time", 0, 60)
    assert script.game.time_left_ms == [6 * MINUTE_MS, 5 * MINUTE_MS]


@pytest.mark.parametrize("joined", [False, True])
def test_a_forfeit_gives_the_game_to_the_other_player_unrated(joined):
    script = paired()
    if joined:
        script.join(0)
    entry = script.do("forfeit", 0)
    winner, loser = entry.result.standings
    assert (winner.seat, loser.departure_reason) == (1, log_pb2.DEPARTURE_REASON_NO_SHOW)
    assert not entry.result.rated
    assert [line.key for line in entry_lines(script.ruleset, entry)][:2] == [
        "game.forfeited",
        "game.abandoned",
    ]


def test_a_forfeit_deals_the_game_for_the_rest_and_none_can_follow():
    script = paired("ppp")
    script.join(0)
    script.join(1)
    script.do("forfeit", 2)
    assert script.game.seat_to_act == 0
    assert refusal(script, "forfeit", 1) is Refusal.ALREADY_DEALT


@pytest.mark.parametrize(
    ("used_ms", "left_ms"),
    [(0, BANK_MS), (BANK_MS, MINUTE_MS), (BANK_MS + 590_000, 10_000)],
)
def test_time_that_is_taken_back_leaves_time_to_move(used_ms, left_ms):
    script = paired().deal()
    script.do("add_time", 0, 600)
    script.do("add_time", 0, 600, after=used_ms, taken_back=True)
    assert script.game.time_left_ms == [left_ms, BANK_MS]


def test_only_time_that_a_seat_still_has_from_a_judge_is_taken_back():
    script = paired(control=THREE_DAYS).deal()
    script.do("add_time", None, 14 * 86_400)
    script.finish_turn()
    assert script.game.time_left_ms == [3 * DAY_MS, 17 * DAY_MS]
    for _ in range(2):
        script.do("add_time", None, 14 * 86_400, taken_back=True)
        assert script.game.time_left_ms == [3 * DAY_MS, 3 * DAY_MS]
