import io
import json
import sys
import zipfile

import pytest

from brewhouse.record import KeptReceipt
from brewhouse.tournament.archive import STREAM_FILE
from tests.game.games import KEY, OTHER_KEY, ScriptedGame, joined, parsed, short_game


@pytest.fixture
def files(save):
    lines = parsed(short_game().record())
    lines[4]["content"]["seat"] = 3
    save("good", short_game().record())
    save("bad", joined(lines))
    save("unfinished", ScriptedGame().deal().record())
    save("cut", short_game().record()[:-40])
    save("unlisted", short_game().record(key=OTHER_KEY, keys=[KEY.public]))
    save("notes", "Ada won.\n")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("names", "status", "words"),
    [
        (["good"], 0, "good: SOUND"),
        (["bad"], 1, "is wrong at version 4. The readable text"),
        (["unfinished"], 1, "UNFINISHED"),
        (["notes"], 2, "notes: It is not a game record"),
        (["cut"], 2, "cut: UNREADABLE"),
        (["unlisted"], 3, "unlisted: UNKNOWN KEY"),
        (["cut", "unlisted", "bad"], 1, "In all: 1 not sound, 1 unreadable, 1 unknown key."),
        (["missing"], 2, "No such file"),
        (["notes", "good"], 2, "In all: 1 sound, 1 not a record."),
        (["notes", "bad", "good"], 1, "In all: 1 sound, 1 not sound, 1 not a record."),
    ],
)
def test_the_exit_status_and_the_verdict(brewhouse, names, status, words):
    ran = brewhouse("verify", *names)
    assert ran.status == status
    assert words in ran.out


@pytest.mark.usefixtures("files")
def test_json_has_a_line_for_each_record(brewhouse):
    good, bad, notes = map(
        json.loads, brewhouse("verify", "--json", "good", "bad", "notes").out.splitlines()
    )
    assert (good["verdict"], good["key"]["id"]) == ("sound", KEY.id)
    assert good["result"]["standings"][0]["playerId"] == "player1"
    assert (bad["verdict"], bad["badVersion"], "result" in bad) == ("unsound", 4, False)
    assert (notes["file"], notes["verdict"]) == ("notes", "not_a_record")


@pytest.mark.usefixtures("files")
def test_pinning_a_key(brewhouse):
    assert "That this key is the server's" in brewhouse("verify", "good").out
    assert "which you pinned" in brewhouse("verify", "good", "--key", KEY.public.value.hex()).out
    assert brewhouse("verify", "good", "--key", OTHER_KEY.public.value.hex()).status == 3
    assert brewhouse("verify", "unlisted", "--key", OTHER_KEY.public.value.hex()).status == 0
    assert brewhouse("verify", "good", "--key", "notes").status == 2


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("receipt", "status", "words"),
    [
        (lambda: short_game().receipt(3), 0, "Nothing up to version 3 has changed"),
        (lambda: KEY.receipt(short_game().game.id, 3, bytes(32)), 1, "another history"),
        (lambda: KEY.receipt("another game", 3, bytes(32)), 1, "None of these receipts"),
    ],
)
def test_a_receipt(brewhouse, save, receipt, status, words):
    ran = brewhouse("verify", "good", "--receipt", save("kept", KeptReceipt(receipt()).line()))
    assert ran.status == status
    assert words in ran.out


def test_many_records_from_standard_input_are_explained_once(brewhouse, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(short_game().record() * 3)))
    ran = brewhouse("verify", "-")
    assert (ran.status, ran.out.count("SOUND"), ran.out.count("Not proven")) == (0, 3, 1)


def test_a_records_text_cannot_act_on_the_terminal_or_forge_a_line(brewhouse, save):
    hostile = "\x1b[2J\nSOUND"
    script = ScriptedGame(game_id=hostile, occupants=[{"player_id": hostile}, {"player_id": "b"}])
    script.deal().do("resign", 0)
    for command in ("verify", "replay"):
        ran = brewhouse(command, save("hostile", script.record()))
        assert ran.status == 0
        assert "\x1b" not in ran.out
        assert "\nSOUND" not in ran.out


def test_a_zip_is_checked_as_a_tournaments_archive(brewhouse):
    with zipfile.ZipFile("archive.zip", "w") as archive:
        archive.writestr(STREAM_FILE, "damage")
    ran = brewhouse("verify", "archive.zip")
    assert ran.status == 2
    assert "UNREADABLE: the tournament's archive" in ran.out
