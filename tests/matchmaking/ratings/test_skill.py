import itertools

import pytest

from brewhouse.v1.log_pb2 import DEPARTURE_REASON_RESIGNED, Standing
from brewhouse_matchmaking.ratings.skill import Skill, after_game


def values(ranks, *, skills=None, left=()):
    standings = [
        Standing(rank=rank, departure_reason=DEPARTURE_REASON_RESIGNED if place in left else 0)
        for place, rank in enumerate(ranks)
    ]
    return [skill.value for skill in after_game(skills or [Skill()] * len(ranks), standings)]


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ([1, 2], [1566, 1434]),
        ([1, 1], [1500, 1500]),
        ([1, 2, 3], [1632, 1500, 1368]),
        ([1, 2, 3, 4], [1698, 1566, 1434, 1302]),
        ([1, 1, 3, 4], [1632, 1632, 1434, 1302]),
        ([1, 2, 2, 4], [1698, 1500, 1500, 1302]),
    ],
)
def test_newcomers_move_by_the_same_points_in_every_release(ranks, expected):
    assert values(ranks) == expected


def test_an_upset_moves_ratings_more_than_an_expected_win():
    strong, weak = Skill(35, 3, 20), Skill(20, 3, 20)
    expected_gain = values([1, 2], skills=[strong, weak])[0] - strong.value
    upset_gain = values([1, 2], skills=[weak, strong])[0] - weak.value
    assert 0 < expected_gain < upset_gain


@pytest.mark.parametrize("ranks", [[1, 2, 3, 4], [1, 2, 3, 3], [1, 2, 2, 2]])
def test_leaving_never_pays_better_than_coming_last(ranks):
    field = [Skill(10, 2), Skill(25, 8), Skill(30, 1), Skill(45, 5)]
    for skills in itertools.permutations(field):
        after_leaving = values(ranks, skills=skills, left={1, 2, 3})
        for place in (1, 2, 3):
            last = [4 if other == place else 1 for other in range(4)]
            assert after_leaving[place] <= values(last, skills=skills)[place]
            assert after_leaving[place] <= skills[place].value


@pytest.mark.parametrize(("seats", "games"), [(2, 12), (4, 4)])
def test_a_rating_is_provisional_until_enough_even_games_settle_it(seats, games):
    skills = [Skill()] * seats
    while skills[0].provisional:
        skills = after_game(skills, [Standing(rank=1)] * seats)
    assert skills[0].game_count == games


def test_a_regular_is_rated_among_regulars_and_a_newcomer_against_everyone():
    regular = Skill(game_count=3)
    assert values([1, 2, 3], skills=[regular, regular, Skill()]) == [1566, 1434, 1368]
    assert values([2, 1], skills=[regular, Skill()]) == [1500, 1566]
    assert values([2, 1], skills=[regular, Skill()], left={0}) == [1434, 1566]
