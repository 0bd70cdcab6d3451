import pytest

from brewhouse.errors import BrewhouseError
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.tournament.placings import read_placings

NAMES = ("Ann", "a=b", "1")
TOURNAMENT = Tournament(entrants=[{"number": n, "name": name} for n, name in enumerate(NAMES, 1)])


@pytest.mark.parametrize(
    ("typed", "places", "expected"),
    [
        (["a=b", "ANN", "3"], None, [(2, 1, 0), (1, 2, 0), (3, 3, 0)]),
        (["Ann=5", "a=b=9", "#3=9"], None, [(1, 3, 5), (2, 1, 9), (3, 1, 9)]),
        (["#1=forfeit", "2=0", "3=7"], "1,2", [(2, 1, 0), (3, 2, 7), (1, 0, 0)]),
        (["Ann=5", "2"], "1,2", [(1, 1, 5), (2, 2, 44)]),
    ],
)
def test_places_come_from_the_option_or_the_scores_or_the_order(typed, places, expected):
    placings = read_placings(TOURNAMENT, typed, places, {2: 44})
    assert [(each.entrant, each.rank, each.score) for each in placings] == expected


@pytest.mark.parametrize(
    ("typed", "places", "message"),
    [
        (["Ann=5", "2"], None, "for everyone who played, or for nobody"),
        (["Ann", "2"], "1", "one place for each"),
        (["Bo"], None, "No entrant"),
        (["1"], None, "'#1' or '#3'"),
    ],
)
def test_what_is_unclear_is_refused(typed, places, message):
    with pytest.raises(BrewhouseError, match=message):
        read_placings(TOURNAMENT, typed, places, {})
