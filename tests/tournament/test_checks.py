import pytest

from brewhouse.tournament.errors import (
    ForbiddenError,
    InvalidError,
    UnknownVersionError,
    UntimelyError,
)
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.state import Phase, State, Status
from tests.tournament.desk import KNOCKOUT, Desk


@pytest.fixture
def desk():
    desk = Desk(8).start()
    desk.pair()
    return desk


def test_a_place_that_comes_free_goes_to_the_head_of_the_waiting_list():
    desk = Desk(0, max_players=2)
    for player in "abcd":
        desk.register(player)
    desk.add("a", withdrew=1)
    desk.register("a")
    assert desk.state.playing() == [2, 3]
    desk.rule(drop=2)
    assert desk.state.playing() == [3, 4]


def test_those_who_have_not_checked_in_make_way_for_those_who_wait():
    desk = Desk(4, max_players=2, check_in_required=True)
    desk.add("p1", checked_in=2)
    with pytest.raises(UntimelyError, match="two players must have checked in"):
        desk.start()
    desk.add(checked_in=4)
    assert desk.start().state.playing() == [2, 4]
    assert desk.state.entrant(1).status is Status.ABSENT


def test_only_the_invited_may_register_for_an_invitational():
    desk = Desk(0, invitation_only=True)
    with pytest.raises(ForbiddenError):
        desk.register("a")
    desk.add(invited={"player_ids": ["a"]})
    desk.register("a")
    assert desk.state.playing() == [1]


def test_after_the_start_a_player_needs_a_judge_to_get_in(desk):
    desk.register("late")
    assert desk.state.entrant(9).status is Status.WAITING
    desk.rule(admit={"entrant": 9})
    desk.add("late", withdrew=9)
    with pytest.raises(UntimelyError, match="only a judge"):
        desk.register("late")


def test_a_named_judge_may_rule_but_not_name_others(desk):
    with pytest.raises(ForbiddenError):
        desk.rule("p1", pause={})
    desk.add(judges_named={"player_ids": ["p1"]})
    desk.rule("p1", pause={})
    with pytest.raises(ForbiddenError):
        desk.add("p1", judges_named={"player_ids": ["p2"]})


def test_every_ruling_needs_a_reason(desk):
    with pytest.raises(InvalidError, match="reason"):
        desk.add(ruling={"pause": {}})


def test_no_round_starts_before_the_last_is_complete_or_during_a_pause(desk):
    with pytest.raises(UntimelyError, match="waits for table 1 and 1 more"):
        desk.pair()
    desk.settle()
    desk.rule(pause={})
    with pytest.raises(UntimelyError, match="paused"):
        desk.pair()


def test_a_game_counts_once_and_a_voided_game_never(desk):
    table = desk.state.rounds[0].tables[0]
    placings = [{"entrant": entrant, "rank": 1} for entrant in table.entrants]
    ended = {"table": 1, "game_id": table.game_id, "placings": placings}
    desk.add("", game_ended=ended)
    with pytest.raises(UntimelyError):
        desk.add("", game_ended=ended)
    desk.rule(replay={"round": 1, "table": 1})
    with pytest.raises(InvalidError, match="is not the game at table 1"):
        desk.add("", game_ended=ended)
    assert set(desk.points().values()) == {0}


def test_only_the_latest_round_can_be_replayed_even_after_the_end():
    desk = Desk(4, rounds=2).start().play()
    with pytest.raises(UntimelyError, match="overruled"):
        desk.rule(replay={"round": 1, "table": 1})
    desk.rule(replay={"round": 2, "table": 1})
    assert desk.state.phase is Phase.RUNNING


@pytest.mark.parametrize("ranks", [(1, 1, 2, 3), (2, 3, 4, 0), (1, 2, 3), (1, 2, 3, 5)])
def test_a_result_gives_each_player_a_possible_place(desk, ranks):
    table = desk.state.rounds[0].tables[0]
    with pytest.raises(InvalidError):
        desk.set_result(table, dict(zip(table.entrants, ranks, strict=False)))


def test_nobody_joins_a_knockout_that_has_begun():
    desk = Desk(8, format=KNOCKOUT).start()
    desk.pair()
    with pytest.raises(UntimelyError):
        desk.admit_newcomer()


def test_a_stream_from_a_later_release_is_refused_rather_than_misread():
    [created] = Desk(0).events
    created.created.pairing_version = 99
    with pytest.raises(UnknownVersionError):
        evolve(State(), created)
