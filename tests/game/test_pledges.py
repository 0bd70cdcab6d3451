import pytest

from brewhouse.game.chain import pledge_of
from brewhouse.game.errors import RefusedError
from brewhouse.record import verify
from brewhouse.v1 import log_pb2
from tests.game.games import JOIN_MS, ScriptedGame, entropy_of

SLOW = {"correspondence": {"days_per_turn": 1}}


def refusal(script, *command):
    with pytest.raises(RefusedError) as caught:
        script.do(*command)
    return caught.value.reason


def test_a_seat_has_one_pledge_before_its_join_which_must_open_it():
    script = ScriptedGame("ppp")
    assert refusal(script, "pledge", 0, bytes(31)) == "BAD_PLEDGE"
    copied = script.pledge(0).pledge.value
    assert refusal(script, "pledge", 0, bytes(32)) == "ALREADY_PLEDGED"
    assert refusal(script, "join", 0, entropy_of(1), b"") == "PLEDGE_NOT_OPENED"
    script.join(0)
    assert refusal(script, "pledge", 0, bytes(32)) == "ALREADY_JOINED"
    script.do("pledge", 1, copied)
    assert refusal(script, "join", 1, entropy_of(0), b"") == "PLEDGE_NOT_OPENED"


def test_the_pledge_is_that_of_the_docs():
    assert pledge_of("example", 2, entropy_of(2)).hex().startswith("bf6f69fa519d305915899c60")


def test_a_game_of_format_1_takes_no_pledge_and_is_still_sound():
    script = ScriptedGame(format_version=1)
    assert refusal(script, "pledge", 0, bytes(32)) == "NO_PLEDGES"
    script.deal().do("resign", 0)
    assert verify(script.record()).sound


def test_only_unbound_seats_are_no_shows_and_then_the_pledged_have_time_to_reveal():
    script = ScriptedGame("ppp", play_on=True)
    script.pledge(0)
    script.join(1)
    assert [one.seat for one in script.do("time_out", after=JOIN_MS).departures] == [2]
    assert script.game.deadline_time_ms == script.now + 15_000
    assert [one.seat for one in script.do("time_out", after=15_000).departures] == [0]
    assert script.game.result.reason == log_pb2.END_REASON_LAST_SEAT_LEFT


@pytest.mark.parametrize(
    ("options", "joined_after", "left"),
    [({}, 1_000, JOIN_MS - 1_000), ({}, JOIN_MS - 1, 15_000), ({"control": SLOW}, 50_000, JOIN_MS)],
)
def test_the_time_to_reveal(options, joined_after, left):
    script = ScriptedGame(**options)
    script.pledge(0)
    script.join(1, after=joined_after)
    assert script.game.deadline_time_ms == script.now + left
