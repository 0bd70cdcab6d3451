from pathlib import Path

import pytest

from brewhouse.record import read_records
from brewhouse.rules import Face
from brewhouse_cli.audit.odds import Rolls, rolls_of
from brewhouse_cli.named_games import named_game
from tests.game.games import GAME_ID, ScriptedGame, finished_game
from tests.record.make_golden import eventful_game
from tests.sdk.make_vectors import FOLDER


def test_the_page_has_the_verdict_the_timeline_and_the_rolls(brewhouse, save):
    ran = brewhouse("audit", save("game.jsonl", eventful_game().record()))
    page = Path(f"{GAME_ID}.html").read_text()
    assert (ran.status, "restored, chance unproven" in ran.out) == (0, True)
    for words in (
        "SOUND: game",
        "<b>Ruling.</b> The clocks are stopped.",
        "<b>Restore, Outage.</b>",
        "Seat 2 does not join in time.",
        "The server credited 1:00:00.5 for outages.",
        "Rolls against the odds",
    ):
        assert words in page


def test_the_page_tells_of_a_call_of_time_and_the_clocks_that_it_starts(brewhouse):
    script = ScriptedGame(control={"untimed": {}}, tournament_id="cup", first_seat=0).deal()
    script.do("call_time")
    Path("game.jsonl").write_bytes(script.finish().record())
    brewhouse("audit", "game.jsonl", "-o", "page.html")
    page = Path("page.html").read_text()
    for words in ("after time was called", "<b>Ruling.</b> Time is called", "Clock 2", "5:00.0"):
        assert words in page


def test_an_unsound_game_gets_a_page_as_far_as_it_is_sound(brewhouse):
    ran = brewhouse("audit", FOLDER / "loaded-die.jsonl", "-o", "page.html")
    page = Path("page.html").read_text()
    assert (ran.status, "is wrong at version 4" in page, "resigns" in page) == (1, True, False)
    assert brewhouse("audit", FOLDER / "not-a-record.jsonl").status == 2


def test_what_a_record_says_stays_text(brewhouse, save):
    script = ScriptedGame(game_id="../<script>").deal()
    script.do("resign", 0)
    brewhouse("audit", save("game.jsonl", script.record()))
    assert "<script>" not in Path("..%2F%3Cscript%3E.html").read_text()


def test_every_roll_is_counted_and_its_odds_are_exact():
    [record] = read_records(finished_game().record())
    forage, element, *_ = rolls_of(record.entries, 2)
    assert (sum(forage.counts.values()) >= 16, sum(element.counts.values()) >= 8) == (True, True)

    def chance(*counts):
        return Rolls(0, "", dict(zip(Face, counts, strict=False))).chance_of_so_uneven

    assert (chance(1, 1, 1), chance(2, 1, 0), chance(3, 0, 0)) == (1, 21 / 27, 3 / 27)


@pytest.mark.parametrize(
    ("text", "server"),
    [
        (f" {GAME_ID}\n", "default"),
        (f"https://club.example/brew/#/replay/{GAME_ID}/40/seat/1", "https://club.example/brew"),
        (
            f"http://club.example:8080/index.html?from=mail#/game/{GAME_ID}",
            "http://club.example:8080",
        ),
    ],
)
def test_a_game_is_named_by_its_id_or_its_link(text, server):
    assert named_game(text, "default") == (server, GAME_ID)


def test_two_histories_in_two_files_name_both_and_equal_copies_pass(brewhouse, save):
    one, other = (FOLDER / name for name in ("pledged.jsonl", "rewritten.jsonl"))
    assert brewhouse("verify", one, save("copy.jsonl", one.read_bytes())).status == 0
    ran = brewhouse("verify", one, other)
    assert (ran.status, f"one in {one}" in ran.out, f"another in {other}" in ran.out) == (
        1,
        True,
        True,
    )


def test_the_first_line_names_the_cards_and_whose_key_it_is(brewhouse):
    first = brewhouse("verify", FOLDER / "other-cards.jsonl").out.splitlines()[0]
    assert "not the built-in standard" in first
    assert "whose owner is unknown" in first
