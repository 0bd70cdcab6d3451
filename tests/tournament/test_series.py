import pytest

from tests.tournament.desk import Desk

WIN, LOSS, TIE, ALONE = {1: 1, 2: 2}, {1: 2, 2: 1}, {1: 1, 2: 1}, {1: 1, 2: 0}


def series(players=2, games=3):
    desk = Desk(players, table_size=players, games_per_series=games).start()
    desk.pair()
    return desk


def result(desk):
    placings = desk.state.rounds[0].tables[0].placings
    return placings and {each.entrant: each.rank for each in placings}


@pytest.mark.parametrize(
    ("games", "ranks"),
    [
        ([WIN, WIN], WIN),
        ([WIN, LOSS, LOSS], LOSS),
        ([WIN, TIE, LOSS], TIE),
        ([LOSS, ALONE], ALONE),
    ],
)
def test_a_best_of_three_ends_as_soon_as_it_is_decided(games, ranks):
    desk = series()
    for game in games:
        assert result(desk) is None
        desk.end_game(1, game)
    assert result(desk) == ranks


def test_the_start_goes_round_and_a_replayed_game_keeps_its_starter():
    desk = series(3, games=4)
    desk.end_game(1, {1: 1, 2: 2, 3: 3})
    desk.rule(replay={"round": 1, "table": 1})
    for _ in range(3):
        desk.end_game(1, {1: 1, 2: 2, 3: 3})
    assert [game.first_seat for game in desk.state.games.values()] == [0, 1, 1, 2, 0]


def test_a_series_gets_no_further_game_once_time_is_called():
    desk = series()
    desk.rule(call_time={"round": 1})
    desk.end_game(1, LOSS)
    assert result(desk) == LOSS
