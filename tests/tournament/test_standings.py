import pytest

from brewhouse.tournament.errors import InvalidError
from brewhouse.tournament.standings import standings
from tests.tournament.desk import Desk


def after_one_table(ranks, **settings):
    desk = Desk(len(ranks), **settings).start()
    desk.set_result(desk.pair().tables[0], dict(enumerate(ranks, 1)))
    return desk


@pytest.mark.parametrize(
    ("ranks", "points"),
    [
        ((1, 2, 3, 4), (3, 2, 1, 0)),
        ((1, 1, 3, 4), (2.5, 2.5, 1, 0)),
        ((1, 2, 2, 2), (3, 1, 1, 1)),
        ((1, 2, 3), (3, 1.5, 0)),
        ((1, 2, 0, 0), (3, 2, 0, 0)),
    ],
)
def test_places_earn_points_and_ties_share_them(ranks, points):
    assert after_one_table(ranks).points() == dict(enumerate(points, 1))


def test_points_are_a_setting_and_a_forfeit_earns_less_than_last_place():
    desk = after_one_table((1, 2, 0), points=[{"by_place": [7, 4.25, 2]}])
    assert desk.points() == {1: 7, 2: 4.25, 3: 0}


@pytest.mark.parametrize(("settings", "worth"), [({}, 3), ({"bye_points": 1.5}, 1.5)])
def test_a_bye_scores_as_set(settings, worth):
    desk = Desk(3, table_size=2, **settings).start()
    [rested] = desk.pair().byes
    assert desk.points()[rested] == worth


def test_leaving_and_rejoining_earns_neither_points_nor_the_bye():
    desk = Desk(9, table_size=2).start()
    desk.rule(drop=9)
    desk.pair()
    desk.settle()
    desk.rule(admit={"entrant": 9})
    assert desk.pair().byes not in ([], [9])
    assert desk.points()[9] == 0


def test_equal_points_are_split_by_the_strength_of_opponents():
    desk = Desk(8, table_size=2, rounds=3).start().play()
    lines, points = standings(desk.state), desk.points()
    for line in lines:
        number = line.entrant.number
        met = [p for r in desk.tables() for t in r if number in t for p in t if p != number]
        assert line.opponents_points / 1200 == pytest.approx(sum(map(points.get, met)) / 3)
    keys = [(line.points, line.opponents_points) for line in lines]
    assert keys == sorted(keys, reverse=True)
    assert len(set(keys)) > len(set(points.values()))


def test_total_score_is_the_last_tiebreak_and_full_equals_share_a_rank():
    desk = Desk(4, table_size=2).start()
    first, second = desk.pair().tables
    for table, score in ((first, 50), (second, 60)):
        winner, loser = table.entrants
        placings = [{"entrant": winner, "rank": 1, "score": score}, {"entrant": loser, "rank": 2}]
        desk.rule(set_result={"round": 1, "table": table.number, "placings": placings})
    assert desk.ranking()[:2] == [(1, second.entrants[0]), (2, first.entrants[0])]
    assert [rank for rank, _ in desk.ranking()[2:]] == [3, 3]


def test_a_correction_changes_the_standings_but_no_round_already_paired():
    desk = Desk(4, rounds=2).start().play()
    tables = desk.tables()
    desk.set_result(desk.state.rounds[0].tables[0], {4: 1, 3: 2, 2: 3, 1: 4})
    assert desk.points() == {1: 3, 2: 3, 3: 3, 4: 3}
    assert desk.tables() == tables


def test_a_disqualified_player_leaves_the_standings_and_the_others_keep_their_points():
    desk = after_one_table((1, 2, 3, 4))
    desk.rule(disqualify=1)
    assert desk.ranking() == [(1, 2), (2, 3), (3, 4)]
    assert desk.points()[2] == 2


@pytest.mark.parametrize(
    "settings",
    [
        {"table_size": 5},
        {"rounds": 201},
        {"top_cut": 1},
        {"advancing": 4},
        {"format": 9},
        {"format": "TOURNAMENT_FORMAT_KNOCKOUT", "rounds": 3},
        {"bye_points": float("nan")},
        {"points": [{"by_place": [1]}]},
        {"points": [{"by_place": [0, 1]}]},
        {"points": [{"by_place": [0.333, 0]}]},
        {"points": [{"by_place": [1, 0]}, {"by_place": [2, 0]}]},
    ],
    ids=str,
)
def test_unusable_settings_are_refused(settings):
    with pytest.raises(InvalidError):
        Desk(0, **settings)
