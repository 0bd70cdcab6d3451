"""Files laid out as other programs export them, and the report on what was used."""

import csv
import io

import pytest

from brewhouse.tournament.roster.reader import read_roster
from brewhouse.tournament.roster.sheet import RosterError
from tests.tournament.roster.test_reader import read, workbook

RATED = [("Ann Lee", 1850), ("Bo Ek", 1720)]
UNRATED = [("Ann Lee", None), ("Bo Ek", None)]
CHESS_RESULTS = """\
From the Tournament-Database of Chess-Results
Spring Open
Starting rank
No.,,Name,FideID,FED,Rtg,rtg+/-
1,WFM,Ann Lee ,100001,ENG,1850,4
2,,Bo Ek ,100002,SWE,1720,-4

Annotation:
Chess-Tournament-Results-Server: Chess-Results
"""


def saved_as(kind, text):
    rows = list(csv.reader(io.StringIO(text)))
    if kind == "xlsx":
        return workbook(S=[[int(c) if c.isdigit() else c or None for c in row] for row in rows])
    file, width = io.StringIO(), max(map(len, rows))
    csv.writer(file, delimiter=kind).writerows(row + [""] * (width - len(row)) for row in rows)
    return file.getvalue().encode()


@pytest.mark.parametrize("kind", [",", ";", "xlsx"])
@pytest.mark.parametrize(
    ("text", "players"),
    [
        (CHESS_RESULTS, RATED),
        (CHESS_RESULTS.replace("\n\n", "\n"), RATED),
        ("No.,Name,RtgI,RtgN\n1,Ann Lee,1850,0\n2,Bo Ek,1720,0", RATED),
        ("No.,Name,RtgN,Rtg\n1,Ann Lee,1,1850\n2,Bo Ek,2,1720", RATED),
        ("Rank,Title,Username,Rating,Performance\n1,,Ann Lee,1850?,9\n2,,Bo Ek,1720,8", RATED),
        ("Timestamp,Your name,What is your FIDE rating?\n9,Ann Lee,1850\n9,Bo Ek,1720", RATED),
        ("Seed,Participant Username\n1,Ann Lee\n2,Bo Ek", UNRATED),
        ("Id,GamerTag,Short GamerTag\n7,X | Ann Lee,Ann Lee\n8,Bo Ek,Bo Ek", UNRATED),
        ("Rank,TeamPlayers1Name,TeamPlayers1Username\n1,Ann Lee,a\n2,Bo Ek,b", UNRATED),
    ],
)
def test_an_export_is_read_as_it_comes(text, players, kind):
    assert read(saved_as(kind, text)) == players


@pytest.mark.parametrize("kind", [",", "xlsx"])
def test_the_report_accounts_for_every_column_and_row(kind):
    report = read_roster(saved_as(kind, CHESS_RESULTS)).report
    assert (report.header_row, report.name_columns, report.rating_column) == (4, ["Name"], "Rtg")
    assert report.unused_columns == ["No.", "column B", "FideID", "FED", "rtg+/-"]
    assert [(row.number, row.name, row.rating) for row in report.rows] == [
        (5, *RATED[0]),
        (6, *RATED[1]),
    ]
    assert [(row.number, row.reason) for row in report.unused_rows] == [
        *((number, "above the header") for number in (1, 2, 3)),
        *((number, "a note") for number in (8, 9)),
    ]
    assert report.unused_rows[1].text == "Spring Open"


def test_the_report_names_the_sheets():
    report = read_roster(workbook(Notes=[["Bring dice"]], Field=[["Name"], ["Ann"]])).report
    assert (report.sheet, report.unused_sheets) == ("Field", ["Notes"])


def test_two_kinds_of_rating_need_a_choice():
    text = "Name,RtgI,RtgN\nAnn,1850,1700\n"
    with pytest.raises(RosterError, match=r'"RtgI", "RtgN". Choose the rating column'):
        read(text)
    assert read(text, rating_column=" rtgn") == [("Ann", 1700)]
    assert read(text, rating_column="none") == [("Ann", None)]
    with pytest.raises(RosterError, match=r'headed "Elo". Row 1 has "Name", "RtgI", "RtgN"'):
        read(text, rating_column="Elo")


def test_unknown_headings_can_be_named():
    text = "Soyad,Ad,Puan\nLee,Ann,1850\nEk,Bo,1720\n"
    assert read(text, name_column="Ad + Soyad", rating_column="Puan") == RATED


@pytest.mark.parametrize("last", [",b@example.org,", "\n,b@example.org,Leeds"])
def test_a_nameless_row_that_may_be_a_players_is_a_fault(last):
    with pytest.raises(RosterError, match=r'has no name under "Name"'):
        read(f"Name,Email,Club\nAnn,a@example.org,York\n{last}\n")
