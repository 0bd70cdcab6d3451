import csv
import io

import pytest

from brewhouse.tournament import views
from brewhouse.tournament.spreadsheets import pairings_csv, standings_csv
from brewhouse.v1.tournament_view_pb2 import Tournament
from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk


def rows(data, separator=","):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))


def exported(name):
    return standings_csv(Tournament(entrants=[{"name": name, "status": "ENTRANT_STATUS_PLAYING"}]))


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "a;=1+1", 'a;"=1', "\uff1d1"])
@pytest.mark.parametrize("opened_with", [",", ";"])
def test_no_name_becomes_a_formula(name, opened_with):
    cells = [cell for row in rows(exported(name), opened_with) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@\uff1d"))]


@pytest.mark.parametrize("name", ["007", "1e5", "1/2", "TRUE", "Jan 2", "3-May", "9 pm"])
def test_a_name_that_looks_like_a_value_stays_text(name):
    assert rows(exported(name))[1][2] == f"'{name}"


@pytest.mark.parametrize(
    "name", ["Zoë", "Lee, Ann", 'Ann "Ace" Lee', "Anne-Marie", "4ever", "Mark 2"]
)
def test_other_names_are_untouched(name):
    assert rows(exported(name))[1][2] == name


def test_semicolons_bring_decimal_commas_and_a_bye_has_its_row():
    desk = Desk(5).start()
    round_ = desk.pair()
    desk.set_result(round_.tables[0], dict(zip(round_.entrants, (1, 1, 3, 0), strict=False)))
    _, *seats = rows(pairings_csv([views.round_view(desk.state, round_, {})], ";"), ";")
    assert [(seat[1], seat[5], seat[7]) for seat in seats] == [
        ("1", "1", "2,5"),
        ("1", "1", "2,5"),
        ("1", "3", "1"),
        ("1", "forfeit", "0"),
        ("bye", "", "3"),
    ]


@pytest.mark.parametrize("format_", [SWISS, LEAGUE, KNOCKOUT])
@pytest.mark.parametrize("separator", [",", ";"])
def test_standings_carry_each_entrants_player_id(format_, separator):
    desk = Desk(4, format=format_, table_size=2).start()
    desk.pair()
    view = views.with_standings(desk.state, {})
    header, *lines = rows(standings_csv(view, separator), separator)
    ids = {line[header.index("Entrant")]: line[header.index("Player id")] for line in lines}
    assert ids == {"1": "p0", "2": "p1", "3": "p2", "4": "p3"}
