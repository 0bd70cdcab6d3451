import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.tournament.arguments import entrant_number
from tests.tournament.desk import repeats


def test_roster_prints_the_players(brewhouse):
    Path("r.csv").write_bytes("sep=;\r\nNAME;Rating\r\nZoë;1500,5\r\n007;\r\n".encode("cp1252"))
    ran = brewhouse("tournament", "roster", "r.csv", "--json")
    assert json.loads(ran.out)["players"] == [{"name": "Zoë", "rating": 1500.5}, {"name": "007"}]
    assert "read as cp1252" in ran.err


def test_roster_says_what_it_used_and_how_to_choose(brewhouse):
    Path("r.csv").write_text("Open\x1b[2J\nName,RtgI,RtgN\nAnn,1850,1700\nBo,0,\n")
    assert "--rating-column" in brewhouse("tournament", "roster", "r.csv").err
    out = brewhouse("tournament", "roster", "r.csv", "--rating-column", "RtgN").out
    assert "Players: 2, from rows 3 to 4" in out
    assert 'Ratings: 1, from "RtgN"\nColumns not used: "RtgI"\nRow 1 not used' in out
    assert "\x1b" not in out


def test_an_entrant_is_found_by_their_own_name_before_its_look_alikes():
    both = Tournament(entrants=[{"number": 1, "name": "Ann"}, {"number": 2, "name": "\u0410nn"}])
    assert [entrant_number(both, each.name) for each in both.entrants] == [1, 2]
    with pytest.raises(BrewhouseError, match="'#1' or '#2'"):
        entrant_number(both, "ann")


@pytest.mark.parametrize(("file", "fault"), [("r.csv", "r.csv: Row 3"), ("none", "Can't read")])
def test_a_roster_with_a_fault_prints_no_players(brewhouse, file, fault):
    Path("r.csv").write_text("Name\nAnn\nAnn\n")
    ran = brewhouse("tournament", "roster", file, "--json")
    assert (ran.status, ran.out) == (1, "")
    assert fault in ran.err


def test_schedule_numbers_players_from_one(brewhouse):
    options = ("--players", 15, "--table-size", 3, "--rounds", 7, "--json")
    rounds = json.loads(brewhouse("tournament", "schedule", *options).out)["rounds"]
    assert [sorted(p for table in r for p in table) for r in rounds] == [list(range(1, 16))] * 7
    assert repeats(rounds) == 0


def test_a_printed_schedule_shows_byes_and_owns_up_to_repeats(brewhouse):
    out = brewhouse("tournament", "schedule", "--players", 3, "--table-size", 2, "--rounds", 4).out
    byes = [line.split()[1] for line in out.splitlines() if line.startswith("bye")]
    assert byes == ["1", "2", "3", "1"]
    assert out.endswith("Repeat meetings: 1.\n")


def test_a_terminal_that_lacks_a_letter_shows_its_code():
    command = [Path(sys.executable).with_name("brewhouse"), "tournament", "roster", "-"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"Zo\xeb" in subprocess.check_output(
        command, input="Name\nZoë".encode(), env=ascii_only
    )
