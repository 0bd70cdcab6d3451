import pytest

from brewhouse.tournament import views
from brewhouse.tournament.state import Status
from brewhouse.tournament.updates import edited
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.tournament_log_pb2 import TournamentSettings
from tests.tournament.desk import LEAGUE, Desk, meetings


def test_in_a_swiss_of_three_whoever_forfeits_gets_no_bye_until_they_are_back():
    desk = Desk(3, table_size=2).start()
    came, missed = desk.pair().tables[0].entrants
    desk.end_game(1, {came: 1, missed: 0})
    assert missed not in desk.pair().entrants
    assert desk.points()[missed] == 0
    desk.settle()
    desk.add(f"p{missed - 1}", checked_in=missed)
    assert missed in desk.pair().entrants


def test_an_admission_reopens_a_league_that_a_forfeit_left_with_one_player():
    desk = Desk(2, format=LEAGUE, table_size=2).start()
    desk.pair()
    desk.end_game(1, {1: 1, 2: 0})
    assert desk.pair() is None
    desk.rule(admit={"entrant": 2})
    assert len(desk.play().tables()) == 4


def test_a_bye_earns_nothing_for_somebody_who_never_turns_up():
    desk = Desk(3, table_size=2).start()
    [ghost] = desk.pair().byes
    desk.settle()
    desk.end_game(1, {number: int(number != ghost) for number in desk.pair().tables[0].entrants})
    assert desk.points()[ghost] == 0


@pytest.mark.parametrize(
    ("actor", "late_entry_rounds", "rounds", "gets_in"),
    [("p2", 1, 1, True), ("p2", 1, 2, False), ("p2", 0, 1, False), ("organiser", 0, 2, True)],
)
def test_a_check_in_after_the_start_needs_late_entry_or_a_judge(
    actor, late_entry_rounds, rounds, gets_in
):
    desk = Desk(3, check_in_required=True, late_entry_rounds=late_entry_rounds)
    desk.add(checked_in=1)
    desk.add(checked_in=2)
    desk.start()
    for _ in range(rounds):
        desk.pair()
        desk.settle()
    desk.add(actor, checked_in=3)
    assert (3 in desk.pair().entrants) == gets_in


def test_admitting_somebody_to_a_full_event_takes_no_place_from_another():
    desk = Desk(4, max_players=2)
    desk.rule(drop=1)
    desk.rule(admit={"entrant": 1})
    assert desk.state.playing() == [1, 2, 3]
    assert desk.state.entrant(4).status is Status.WAITING


@pytest.mark.parametrize(("players", "cap"), [(8, 0), (0, 8)])
def test_the_organiser_is_told_how_long_a_full_league_is(players, cap):
    desk = Desk(players, format=LEAGUE, table_size=2, max_players=cap)
    assert views.summary(desk.state, {}).advice == [
        "A full league of 8 players at tables of 2 takes 7 rounds, and this one has 4."
    ]
    desk.update(rounds=7)
    assert not views.summary(desk.state, {}).advice


def test_a_league_is_scheduled_for_those_who_are_there_for_its_first_round():
    desk = Desk(7, format=LEAGUE, table_size=2, rounds=5).start()
    desk.rule(drop=7)
    assert list(meetings(desk.play().tables()).values()) == [1] * 15


def test_an_update_clears_a_nested_setting_that_it_names_and_leaves_unset():
    old = Desk(0, game={"rated": True, "private": True}).state.settings
    assert edited(old, TournamentSettings(), ["game.rated"]).game == GameSettings(private=True)
