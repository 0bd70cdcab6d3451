import pytest

from brewhouse import rules
from brewhouse.game.errors import RefusedError
from brewhouse.game.referee import call_off_broken
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_pb2 import PHASE_JOINING, PHASE_OVER, PHASE_PLAYING
from tests.game.games import JOIN_MS, SEED, ScriptedGame, entropy_of, finished_game


def ranks(result):
    return {standing.seat: standing.rank for standing in result.standings}


def test_the_last_join_deals_the_game_and_bots_are_not_awaited():
    script = ScriptedGame("pbp")
    assert not script.join(2).events
    assert script.game.phase == PHASE_JOINING
    assert script.join(0).events
    assert script.game.phase == PHASE_PLAYING
    assert [seat.join_version for seat in script.game.seats] == [3, 0, 2]


def test_the_deal_depends_on_each_entropy_but_not_on_the_order_of_joining():
    def dealt(*joins):
        script = ScriptedGame()
        return [script.do("join", seat, entropy, b"") for seat, entropy in joins][-1].events

    first, second = (0, entropy_of(0)), (1, entropy_of(1))
    assert dealt(first, second) == dealt(second, first)
    assert dealt(first, second) != dealt((0, entropy_of(7)), second)
    assert dealt(first, second) != dealt(first, (1, entropy_of(7)))


def test_a_finished_game_reveals_its_seed_only_in_its_last_entry():
    script = finished_game()
    result = script.game.result
    assert (result.seed, result.reason, result.rated) == (SEED, log_pb2.END_REASON_SCORED, True)
    assert not any(SEED in payload for payload in script.payloads[:-1])
    totals = sorted((score.total for score in rules.scores(script.game.state)), reverse=True)
    assert [standing.score for standing in result.standings] == totals
    assert (script.game.phase, script.game.deadline_time_ms) == (PHASE_OVER, 0)
    assert not script.game.legal_actions()


def _joining():
    script = ScriptedGame("ppb")
    script.join(0)
    return script


def _playing():
    script = ScriptedGame("ppp").deal()
    script.do("resign", 2)
    return script.play_until(lambda: script.game.seat_to_act == 0)


def _standing_in():
    script = _playing()
    return script.play_until(lambda: script.game.seat_to_act == 2)


def _other_than_stand_ins(script):
    chosen = rules.stand_in(script.game.state)
    return next(action for action in script.game.legal_actions() if action != chosen)


def _over():
    script = ScriptedGame()
    script.do("call_off")
    return script


def _paused():
    script = ScriptedGame()
    script.do("pause")
    return script


END_TURN = rules.actions.EndTurn()


@pytest.mark.parametrize(
    ("position", "command", "reason"),
    [
        (_joining, ("act", 0, END_TURN), "GAME_NOT_STARTED"),
        (_joining, ("join", 0, bytes(16), b""), "ALREADY_JOINED"),
        (_joining, ("join", 1, bytes(15), b""), "BAD_ENTROPY"),
        (_joining, ("join", 1, bytes(65), b""), "BAD_ENTROPY"),
        (_joining, ("join", 1, bytes(16), bytes(32)), "WRONG_COMMITMENT"),
        (_joining, ("join", 2, bytes(16), b""), "NO_SUCH_SEAT"),
        (_joining, ("resign", 3), "NO_SUCH_SEAT"),
        (_joining, ("resign", -1), "NO_SUCH_SEAT"),
        (_playing, ("act", 1, END_TURN), "NOT_YOUR_TURN"),
        (_playing, ("act", 0, END_TURN), "MUST_PLACE"),
        (_playing, ("resign", 2), "SEAT_LEFT"),
        (_playing, ("resume",), "NOT_PAUSED"),
        (_playing, ("add_time", 3, 10), "NO_SUCH_SEAT"),
        (_playing, ("add_time", 0, 0), "BAD_ADDED_TIME"),
        (_standing_in, ("act", 2, _other_than_stand_ins), "SEAT_LEFT"),
        (_paused, ("pause",), "ALREADY_PAUSED"),
        (_over, ("join", 0, bytes(16), b""), "GAME_OVER"),
        (_over, ("call_off",), "GAME_OVER"),
        (_over, ("time_out",), "GAME_OVER"),
        (_over, ("mark_restore",), "GAME_OVER"),
    ],
)
def test_a_refusal_has_its_reason_and_changes_nothing(position, command, reason):
    script = position()
    game, before = script.game, script.game.copy()
    with pytest.raises(RefusedError) as refused:
        script.do(*(part(script) if callable(part) else part for part in command), after=1_000)
    assert refused.value.reason.name == reason
    for name in ("hash", "state", "seats", "time_ms", "time_left_ms", "deadline_time_ms"):
        assert getattr(game, name) == getattr(before, name)


@pytest.mark.parametrize(("command", "after"), [(("time_out",), JOIN_MS), (("resign", 1), 0)])
def test_an_empty_seat_calls_the_game_off_unless_the_policy_is_to_play_on(command, after):
    for play_on in (False, True):
        script = ScriptedGame("ppp", play_on=play_on)
        script.join(0)
        script.join(2)
        entry = script.do(*command, after=after)
        assert [departure.seat for departure in entry.departures] == [1]
        if play_on:
            assert script.game.phase == PHASE_PLAYING
            assert ranks(script.finish().game.result)[1] == 3
        else:
            assert entry.result == log_pb2.Result(seed=SEED, reason=log_pb2.END_REASON_NO_SHOW)


def test_a_game_that_nobody_joins_is_called_off_even_under_play_on():
    entry = ScriptedGame("ppp", play_on=True).do("time_out", after=JOIN_MS)
    assert entry.result == log_pb2.Result(seed=SEED, reason=log_pb2.END_REASON_NO_SHOW)


def test_the_only_player_to_come_wins_unrated_and_the_absent_tie():
    script = ScriptedGame("ppp", play_on=True)
    script.join(1)
    result = script.do("time_out", after=JOIN_MS).result
    assert (result.reason, result.rated) == (log_pb2.END_REASON_LAST_SEAT_LEFT, False)
    assert [(each.seat, each.rank) for each in result.standings] == [(1, 1), (0, 2), (2, 2)]


def test_a_later_departure_ranks_above_an_earlier_one():
    script = ScriptedGame("pppp").deal()
    script.do("resign", 2)
    script.do("resign", 0)
    assert script.game.result is None
    result = script.do("resign", 3).result
    assert ranks(result) == {1: 1, 3: 2, 0: 3, 2: 4}
    assert (result.reason, result.rated) == (log_pb2.END_REASON_LAST_SEAT_LEFT, True)


def test_a_leader_who_resigns_comes_last():
    script = ScriptedGame().deal()
    script.play_until(lambda: script.game.state.round == 4)
    totals = [score.total for score in rules.scores(script.game.state)]
    leader = totals.index(max(totals))
    last = script.do("resign", leader).result.standings[-1]
    assert (last.seat, last.rank, last.score) == (leader, 2, max(totals))
    assert last.departure_reason == log_pb2.DEPARTURE_REASON_RESIGNED


def test_bots_do_not_play_on_by_themselves():
    result = ScriptedGame("pbb").deal().do("resign", 0).result
    assert ranks(result) == {1: 1, 2: 1, 0: 3}


@pytest.mark.parametrize(
    "options", [{"rated": False}, {"sandbox": True}, {"seats": "pb"}, {"restored": True}]
)
def test_what_makes_a_game_unrated(options):
    script = ScriptedGame(
        **{name: value for name, value in options.items() if name != "restored"}
    ).deal()
    if "restored" in options:
        script.do("mark_restore")
    result = script.do("resign", 0).result
    assert result.standings
    assert not result.rated


def test_calling_off_a_broken_game_says_what_calling_off_a_sound_one_does():
    script = ScriptedGame()
    script.do("call_off")
    assert script.contents()[1] == log_pb2.EntryContent.FromString(
        call_off_broken(2, script.now, SEED)
    )
