import pytest

from brewhouse.tournament.agenda import next_round_time_ms
from brewhouse.tournament.errors import UntimelyError
from brewhouse.tournament.placings import keep_scores
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_log_pb2 import Ruling
from tests.tournament.desk import KNOCKOUT, Desk


def after(played, players, **settings):
    """So many complete rounds at tables of two, in which the better seed always won."""
    desk = Desk(players, table_size=2, **settings).start()
    for _ in range(played):
        desk.pair()
        desk.settle()
    return desk


def table_of(desk, round_number, entrant):
    return next(t for t in desk.state.round(round_number).tables if entrant in t.entrants)


def test_a_semi_final_is_reversed_only_once_the_final_is_unpaired():
    desk = after(1, 4, format=KNOCKOUT)
    desk.pair()
    with pytest.raises(UntimelyError, match="Unpair round 2 first"):
        desk.set_result(table_of(desk, 1, 1), {4: 1, 1: 2})
    desk.unpair()
    desk.set_result(table_of(desk, 1, 1), {4: 1, 1: 2})
    assert sorted(desk.pair().entrants) == [2, 4]
    assert desk.state.entrant(1).status is Status.ELIMINATED


def test_after_the_cut_a_swiss_table_is_corrected_only_if_the_same_players_make_it():
    desk = after(1, 4, rounds=1, top_cut=2)
    finalists = desk.pair().entrants
    table = desk.state.rounds[0].tables[0]
    winner, loser = sorted(table.entrants)
    with pytest.raises(UntimelyError, match="Unpair round 2 first"):
        desk.set_result(table, {loser: 1, winner: 2})
    desk.set_result(table, {winner: 1, loser: 0})
    assert desk.state.rounds[1].entrants == finalists
    desk.unpair()
    desk.set_result(table, {loser: 1, winner: 2})
    assert {desk.points()[number] for number in desk.pair().entrants} == {3}


def test_a_finalist_who_withdraws_keeps_the_bye_that_got_them_there():
    desk = after(1, 3, rounds=1, top_cut=2)
    [rested] = desk.state.rounds[0].byes
    desk.pair()
    desk.rule(drop=rested)
    assert desk.points()[rested] == 3
    table = desk.state.rounds[0].tables[0]
    with pytest.raises(UntimelyError, match="Unpair"):
        desk.set_result(table, {max(table.entrants): 1, min(table.entrants): 2})


def test_a_reordered_table_keeps_its_scores():
    desk = after(0, 2)
    desk.pair()
    desk.end_game(1, {1: 1, 2: 2}, {1: 41, 2: 38})
    places = [{"entrant": 2, "rank": 1}, {"entrant": 1, "rank": 2}]
    keep_scores(desk.state, result := Ruling.SetResult(round=1, table=1, placings=places))
    desk.rule(set_result=result)
    placings = desk.state.rounds[0].tables[0].placings
    assert {each.entrant: (each.rank, each.score) for each in placings} == {1: (2, 41), 2: (1, 38)}


def test_a_disqualification_is_reverted_unless_somebody_took_the_place():
    desk = after(1, 4, format=KNOCKOUT)
    barred = desk.rule(disqualify=1)
    assert sorted(desk.pair().entrants) == [2, 4]
    with pytest.raises(UntimelyError, match="Unpair round 2 first"):
        desk.revert(barred)
    desk.unpair()
    desk.revert(barred)
    assert sorted(desk.pair().entrants) == [1, 2]


def test_of_two_rulings_on_one_table_the_later_is_reverted_first():
    desk = after(0, 2)
    table = desk.pair().tables[0]
    first, second = desk.set_result(table, {1: 1, 2: 2}), desk.set_result(table, {1: 2, 2: 1})
    with pytest.raises(UntimelyError, match=f"Ruling {second} builds on that one"):
        desk.revert(first)
    desk.revert(second)
    desk.revert(first)
    assert desk.state.rounds[0].tables[0].game_id not in ("", table.game_id)


def test_two_unpairings_are_reverted_in_turn_before_the_server_pairs_anything():
    desk = after(2, 4)
    tables, second, first = desk.tables(), desk.unpair(), desk.unpair()
    desk.revert(first)
    assert next_round_time_ms(desk.state) is None
    desk.revert(second)
    assert desk.tables() == tables


def test_an_unpairing_is_not_reverted_into_other_settings():
    desk = after(1, 8, format=KNOCKOUT, cardboard=True)
    unpaired = desk.unpair()
    desk.update(table_size=4)
    with pytest.raises(UntimelyError, match="Pair it afresh"):
        desk.revert(unpaired)


def test_a_revert_does_not_send_out_a_no_show_who_had_come_back():
    desk = after(0, 2)
    table = desk.pair().tables[0]
    desk.end_game(1, {1: 1, 2: 0})
    desk.add("p1", checked_in=2)
    desk.revert(desk.set_result(table, {1: 1, 2: 2}))
    assert desk.state.playing() == [1, 2]


def test_a_correction_reopens_a_knockout_that_had_run_out_of_players():
    desk = after(1, 4, format=KNOCKOUT)
    mistake = desk.set_result(table_of(desk, 1, 1), {1: 0, 4: 0})
    assert desk.pair() is None
    desk.revert(mistake)
    assert desk.state.phase is Phase.RUNNING
    assert desk.play().ranking()[:2] == [(1, 1), (2, 2)]


def test_the_game_for_third_decides_third_place_whatever_happens_to_a_finalist():
    desk = after(2, 4, format=KNOCKOUT, third_place=True)
    assert desk.ranking() == [(1, 1), (2, 2), (3, 3), (4, 4)]
    desk.rule(disqualify=1)
    assert desk.ranking() == [(1, 2), (2, 3), (3, 4)]


def test_a_finalist_who_withdraws_is_still_ahead_of_the_game_for_third():
    desk = after(1, 4, format=KNOCKOUT, third_place=True)
    desk.rule(drop=1)
    assert desk.play().ranking() == [(1, 2), (2, 1), (3, 3), (4, 4)]


def test_a_knockout_that_is_finished_early_has_no_winner():
    desk = after(1, 4, format=KNOCKOUT)
    desk.rule(finish={})
    assert [rank for rank, _ in desk.play().ranking()] == [2, 2, 3, 3]


def test_a_table_that_is_replayed_in_a_pause_gets_one_round_of_time():
    desk = after(0, 2, round_seconds=60)
    desk.pair()
    for desk.now_ms, ruling in enumerate([{"pause": {}}, {"replay": {"round": 1, "table": 1}}]):
        desk.rule(**ruling)
    desk.now_ms = 5000
    desk.rule(resume={})
    assert desk.state.rounds[0].tables[0].end_time_ms == 65_000
