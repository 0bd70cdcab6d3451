import io
import sys
from pathlib import Path

import pytest

from brewhouse.ids import new_id
from brewhouse_cli.connection import run
from tests.cli.tournament.conftest import Event


def test_update_changes_only_what_is_given(create):
    event = create("--rounds 3 --points 9,5,2,1 --private --characters --manual --top-cut 4")
    before = event.json()["settings"]
    options = "--no-private --points 2,1 --top-cut 0 --round-limit 50m --name Closed"
    shown = event("update", *options.split(), "--description", "Bring a mug.\nAnd a chair.")
    assert "Closed: 0 players" in shown
    assert "Bring a mug.\nAnd a chair." in shown
    assert event.json()["settings"] == before | {
        "game": before["game"] | {"private": False},
        "points": [{"byPlace": [2, 1]}, *before["points"][1:]],
        "topCut": 0,
        "roundSeconds": 3000,
    }
    assert "Say what to change" in event.refused("update")


def test_a_copy_has_the_settings_and_staff_on_a_new_date(create, member, tournament):
    event = create("--start 2099-01-08T19:30 --check-in-window 30m --series 3")
    (judge, handle, _), (other, _, _) = member("Jo"), member("Kit")
    assert event("judges", f"@{handle}") == f"Judges: Jo ({judge}).\n"
    event("co-organisers", other)
    copy = Event(
        tournament, tournament("copy", event.id, "--start", "2099-01-15 19:30").out.strip()
    )
    assert copy("show") == event("show").replace("01-08", "01-15")
    assert "Check-in opens at 2099-01-15 19:00" in copy("show")
    assert f"Kit ({other})" in copy("show")
    assert "is not a judge" in copy.refused("judges", other, "--remove")
    assert copy("judges", handle, "--remove") == "Judges: none.\n"
    assert "check-in" not in copy("update", "--no-check-in").lower()
    assert "start time" not in copy("update", "--start", "none")


@pytest.mark.parametrize("command", ["enter", "invite", "judges", "co-organisers"])
def test_a_mistyped_account_changes_nothing(create, member, command):
    event, (_, handle, _) = create(), member("Jo")
    assert "No player has the id" in event.refused(command, handle, new_id())
    assert "No player has the handle" in event.refused(command, handle, "no body")
    assert event.json()["version"] == 1


def test_entering_says_where_each_player_stands(create, member):
    event = create("--cap 2 --cardboard", "Ann")
    (jo, _, _), (_, kit, _) = member("Jo"), member("Kit")
    assert event("enter", jo, kit) == "Jo is entrant 2.\nKit is entrant 3, on the waiting list.\n"
    assert event("enter", jo) == "Jo was already entrant 2.\n"
    event("start")
    assert "waiting for a judge" in event("register")
    assert "a round has been paired" in event.refused("update", "--table-size", 2)
    event("check-in", "Ann")
    event.rule("drop", "Ann")
    assert "dropped" in event.refused("check-in", "Ann")


def test_a_player_who_checks_in_too_late_is_sent_to_a_judge(create, member, monkeypatch):
    event, (jo, _, token) = create("--check-in --cardboard", "Ann Bo"), member("Jo")
    event("enter", jo)
    event("check-in", "Ann", "Bo")
    event("start", "--yes")
    monkeypatch.setenv("BREWHOUSE_TOKEN", token)
    assert "judge" in event.refused("check-in")


def test_the_organiser_is_told_that_a_league_is_too_short(create, tournament):
    options = "--format league --table-size 2"
    assert "takes 7 rounds" in tournament("create", "Open", *options.split(), "--cap", 8).err
    event = create(f"{options} --cardboard", "A B C D E F G")
    Path("more.csv").write_text("Name\nH\n")
    assert "of 8 players at tables of 2 takes 7 rounds" in event("import", "more.csv")
    assert "takes 7 rounds" in event("standings")
    assert "takes" not in event("update", "--rounds", 7)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("command", ["start", "next"])
def test_starting_asks_before_it_leaves_anyone_out(create, monkeypatch, tournament, command):
    event = create("--check-in --cardboard", "Ann Bo Cy")
    event("check-in", "Ann", "Bo")
    assert "not checked in: Cy. Use `check-in`, or add --yes" in event.refused(command)
    monkeypatch.setattr(sys, "stdin", Terminal("n\ny\n"))
    assert "was not started" in tournament(command, event.id).err
    assert event.json()["roundNumber"] == 0
    assert "2 players, in round 1" in event(command)


def test_an_app_runs_an_event_with_its_key(create, stack, monkeypatch, tournament):
    registered = run(stack.http_url, lambda client: client.app.register_app(display_name="Club"))
    monkeypatch.setenv("BREWHOUSE_TOKEN", registered.secret_key)
    event = create("--unlisted --cardboard --rounds 1", "Ann Bo")
    event("start")
    event.rule("result", "--table", 1, "Bo", "Ann")
    assert f"the app {registered.app.id}" in event("show")
    assert f"by {registered.app.id}" in event("rulings")
    assert event.id in tournament("list", "--mine").out
    event("archive", "-o", "club.zip")
