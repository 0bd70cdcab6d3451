"""Where format 2 decides otherwise, a log from release 0.1.0 still means what it meant."""

import pytest

from brewhouse.tournament.audit import audit_archive
from brewhouse.tournament.errors import UntimelyError
from brewhouse.tournament.fold import evolve
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from tests.tournament.desk import KNOCKOUT, Desk
from tests.tournament.forgery import archive_of


def released(players, **settings):
    return Desk(players, versions=(1, 1), table_size=2, **settings)


def test_a_forfeit_leaves_the_player_in_and_the_game_draws_its_starter():
    desk = released(3).start()
    came, missed = desk.pair().tables[0].entrants
    desk.end_game(1, {came: 1, missed: 0})
    assert desk.pair().byes == [missed]
    desk.rule(drop=missed)
    assert desk.points()[missed] == 3
    assert {game.first_seat for game in desk.state.games.values()} == {None}


def test_an_admission_before_the_start_joins_the_waiting_list():
    desk = released(2, max_players=2)
    desk.admit_newcomer()
    assert desk.state.playing() == [1, 2]


def test_a_knockout_is_seeded_afresh_for_each_round():
    desk = released(8, format=KNOCKOUT).start()
    desk.pair()
    desk.settle(lambda entrant: 9 if entrant == 1 else entrant)
    assert [sorted(table.entrants) for table in desk.pair().tables] == [[2, 8], [3, 4]]


def test_a_final_that_both_forfeit_is_shared():
    desk = released(2, format=KNOCKOUT).start()
    desk.set_result(desk.pair().tables[0], {1: 0, 2: 0})
    assert desk.play().ranking() == [(1, 1), (1, 2)]


def test_a_semi_final_reversed_too_late_is_refused_now_but_verifies_in_an_archive(tmp_path):
    desk = released(4, format=KNOCKOUT, cardboard=True).start().play()
    places = [{"entrant": 4, "rank": 1}, {"entrant": 1, "rank": 2}]
    ruling = {"set_result": {"round": 1, "table": 1, "placings": places}}
    with pytest.raises(UntimelyError, match="Unpair"):
        desk.rule(**ruling)
    event = TournamentEvent(
        version=desk.state.version + 1, actor_id="organiser", ruling=ruling, reason_digest=b"why"
    )
    evolve(desk.state, event)
    findings = audit_archive(archive_of([*desk.events, event], tmp_path / "event.zip"))
    assert (findings.verdict, findings.state) == ("sound", desk.state)
