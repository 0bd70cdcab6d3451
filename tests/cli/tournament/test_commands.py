import json
from pathlib import Path

import pytest


def test_create_passes_on_every_setting(tournament):
    options = (
        "--format league --table-size 3 --rounds 2 --top-cut 3 --advancing 2 --points 5,2.5,1 "
        "--bye-points 0 --cap 9 --invitation-only --check-in --manual --break-seconds 60 "
        "--grace 90s --ruleset tabletop --characters --clock 2d --rated --private "
        "--start 2099-01-08T19:30+01:00 --check-in-window 30m --round-limit 14d --series 3 "
        "--late-entry 1 --unlisted"
    )
    created = tournament("create", "Open", *options.split()).out.strip()
    settings = json.loads(tournament("standings", created, "--json").out)["settings"]
    assert settings == {
        "format": "TOURNAMENT_FORMAT_LEAGUE",
        "tableSize": 3,
        "rounds": 2,
        "topCut": 3,
        "advancing": 2,
        "points": [{"byPlace": [3, 0]}, {"byPlace": [5, 2.5, 1]}, {"byPlace": [3, 2, 1, 0]}],
        "byePoints": 0,
        "maxPlayers": 9,
        "invitationOnly": True,
        "checkInRequired": True,
        "manualRounds": True,
        "breakSeconds": 60,
        "graceSeconds": 90,
        "cardboard": False,
        "startTimeMs": "4071580200000",
        "checkInSeconds": 1800,
        "roundSeconds": 14 * 86_400,
        "gamesPerSeries": 3,
        "lateEntryRounds": 1,
        "thirdPlace": False,
        "unlisted": True,
        "game": {
            "ruleset": "tabletop",
            "characters": True,
            "timeControl": {"correspondence": {"daysPerTurn": 2}},
            "rated": True,
            "private": True,
        },
    }
    assert created not in tournament("list").out
    assert created in tournament("list", "--mine").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--clock soon", "--clock takes"),
        ("--points a,b", "--points takes"),
        ("--cap 1", "The cap"),
        ("--cap 99999999999", "too large"),
        ("--start 03/04/2099", "--start: In"),
        ("--start 2020-01-01T19:30", "has passed"),
        ("--round-limit 50", "--round-limit: "),
        ("--break 5m --break-seconds 9", "not both"),
        ("--check-in-window 30m", "needs a start time"),
        ("--ruleset \udcff", "can't be written"),
    ],
)
def test_a_bad_setting_gets_one_sentence(tournament, options, message):
    ran = tournament("create", "Open", *options.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert message in ran.err


def test_an_event_on_cardboard_from_roster_to_verified_standings(tournament, brewhouse):
    event = tournament("create", "Pub night", "--cardboard", "--rounds", 1).out.strip()
    Path("r.csv").write_text("Name\nAnn\n=Bo\n")
    assert len(json.loads(tournament("import", event, "r.csv", "--json").out)["codes"]) == 2
    assert "Row 2" in tournament("import", event, "r.csv").err
    assert "entrant 3" in tournament("register", event, "--name", "Cy").out
    assert "Round 1" in tournament("start", event).out
    assert "still waits for table 1" in tournament("next", event).err
    tournament("archive", event, "-o", "early.zip")
    assert brewhouse("verify", "early.zip").status == 1

    tournament("result", event, "--table", 1, "Ann=40", "=Bo=52", "Cy=40", "--reason", "As played")
    assert "3 players, finished" in tournament("watch", event).out
    tournament("standings", event, "--csv", "s.csv")
    winner = json.loads(tournament("standings", event, "--json").out)["entrants"][0]["playerId"]
    first = Path("s.csv").read_text("utf-8-sig").splitlines()[1]
    assert first == f"1,2,'=Bo,,3,0.75,1,52,playing,{winner}"
    tournament("archive", event, "-o", "night.zip")
    ran = brewhouse("verify", "night.zip", "--json")
    report = json.loads(ran.out)
    assert (ran.status, [line["rank"] for line in report["standings"]]) == (0, [1, 2, 2])
    assert "reason" not in report["rulings"][0]
    tournament("archive", event, "-o", "judges.zip", "--with-reasons")
    assert "As played" in brewhouse("verify", "judges.zip").out


@pytest.mark.parametrize("mode", [None, 0o600, 0o644])
def test_a_file_of_entry_codes_is_private(tournament, mode):
    event, file = tournament("create", "Open").out.strip(), Path("codes.csv")
    Path("r.csv").write_text("Name\nAnn\n")
    tournament("import", event, "r.csv")
    if mode:
        file.touch(mode)
    tournament("codes", event, "--csv", file)
    assert ("Ann" in file.read_text("utf-8"), file.stat().st_mode & 0o777) == (True, 0o600)
