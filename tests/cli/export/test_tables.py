"""`export` from files, and the queries of docs/analysis.md."""

import csv
import gzip
import io
import re
import sys
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

import duckdb
import pytest

from brewhouse.record import Correction, Verdict, verify
from brewhouse.record.correction import marked
from brewhouse_cli.times import read_bound_ms, read_time_ms
from tests.game.games import ScriptedGame, joined, parsed, short_game

ROOT = Path(__file__).parents[3]
ADA = "a" * 24
VOID, REVERSED = Correction(voided=True), Correction(overruled=True, ranks=(2, 1))


def rows(ran):
    return list(csv.DictReader(io.StringIO(ran.out)))


@cache
def small(letter, seats="pp", **options):
    occupants = [{"player_id": chr(ord(letter) + n) * 24} for n in range(len(seats))]
    script = ScriptedGame(seats, game_id=letter * 24, occupants=occupants, **options).deal()
    for seat in range(1, len(seats)):
        script.do("resign", seat)
    return script.record()


def test_the_documented_queries_give_what_the_games_themselves_say(brewhouse, save):
    scripts = [
        ScriptedGame(seats, characters=True, seed=bytes([n]) * 32, game_id=f"game{n}").finish()
        for n, seats in enumerate(("pp", "pp", "ppp"))
    ]
    marks = [VOID, REVERSED, None]
    records = (marked(script.record(), mark) for script, mark in zip(scripts, marks, strict=True))
    save("games.jsonl.gz", gzip.compress(b"".join(records)))
    wins, scores, brews = (defaultdict(list) for _ in range(3))
    for script, mark in zip(scripts[1:], marks[1:], strict=True):
        events = [event for content in script.contents() for event in content.events]
        turns = [event.turn_started.seat for event in events if event.HasField("turn_started")]
        standings = {standing.seat: standing for standing in script.game.result.standings}
        won = {n: (mark.ranks[n] if mark else one.rank) == 1 for n, one in standings.items()}
        for order, seat in enumerate(turns[: len(won)], 1):
            wins[len(won), order].append(won[seat])
        for event in events:
            if event.HasField("character_dealt"):
                dealt = event.character_dealt
                name = re.search(r"CHARACTER_(\w+)", str(dealt))[1].lower()
                scores[name,].append(standings[dealt.seat].score)
            if event.HasField("potion_brewed"):
                card = script.ruleset.potions[event.potion_brewed.potion]
                brews[card.name,].append(won[event.potion_brewed.seat])

    page = (ROOT / "docs/analysis.md").read_text()
    queries = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    for suffix in (".parquet", ".csv"):
        for command in re.findall(r"^brewhouse (export games\S+ --table \w+ -o \S+)$", page, re.M):
            assert brewhouse(*command.replace(".parquet", suffix).split()).status == 0
        for query, expected in zip(queries, (wins, scores, brews), strict=True):
            answer = duckdb.sql(query.replace(".parquet", suffix)).fetchall()
            assert answer
            assert {row[:-2]: (row[-2], pytest.approx(row[-1])) for row in answer} == {
                key: (len(values), mean(values)) for key, values in expected.items()
            }
    actions = duckdb.sql("FROM 'actions.parquet'")
    types = dict(zip(actions.columns, map(str, actions.types), strict=True))
    assert (types["time"], types["voided"]) == ("TIMESTAMP WITH TIME ZONE", "BOOLEAN")
    moves = sum(content.HasField("action") for script in scripts for content in script.contents())
    summary = actions.aggregate("count(*), min(round), max(round), median(thinking_ms)")
    assert summary.fetchall() == [(moves, 1, 4, 700)]


@pytest.mark.parametrize(
    ("options", "letters"),
    [
        ((), "abc"),
        (("--player", ADA), "a"),
        (("--seats", 3), "b"),
        (("--ruleset", "tabletop"), "b"),
        (("--rated",), "ab"),
        (("--unrated",), "c"),
        (("--until", "2027-01-15 UTC"), "abc"),
        (("--until", "2027-01-14 UTC"), ""),
        (("--since", "2027-01-15T08:00Z"), "abc"),
        (("--since", "2027-01-15 09:01 Europe/Berlin"), ""),
    ],
)
def test_a_folder_is_filtered_and_gives_each_game_once(brewhouse, save, options, letters):
    Path("games/aa").mkdir(parents=True)
    save("games/aa/a.jsonl.gz", gzip.compress(small("a")))
    many = small("a") + small("b", "ppp", ruleset="tabletop") + marked(small("c"), VOID)
    save("games/aa/many.jsonl", many)
    save("games/deployment.json", "{}")
    ran = brewhouse("export", "games", "--table", "games", *options)
    assert (ran.status, "".join(row["game_id"][0] for row in rows(ran))) == (0, letters)


def test_a_damaged_record_is_named_and_the_rest_go_on(brewhouse, save):
    forged = small("c").replace(b'"rank":2', b'"rank":1')
    files = save("some", small("a")[:-90] + b"\n" + small("b") + forged), save("junk", "junk")
    ran = brewhouse("export", *files, save("more", small("d")))
    assert (ran.status, ran.out.encode()) == (1, small("b") + small("d"))
    for name in (f"Game {ADA} in some", f"Game {'c' * 24} in some", "junk"):
        assert f"{name} is left out." in ran.err


def test_the_released_tournament_archive_gives_its_games(brewhouse):
    archive = ROOT / "tests/stored/samples/0.1.0/tournament.zip"
    ran = brewhouse("export", archive, "--table", "games")
    with zipfile.ZipFile(archive) as packed:
        games = {Path(name).stem for name in packed.namelist() if name.startswith("games/")}
    assert (ran.status, {row["game_id"] for row in rows(ran)}) == (0, games)


@pytest.mark.parametrize(("mark", "words"), [(VOID, "was voided"), (REVERSED, "Seat 2 has rank 1")])
def test_every_reader_of_a_record_tells_of_its_correction(brewhouse, save, mark, words):
    record = marked(short_game().record(), mark)
    file = save("game.jsonl", record)
    for command in ("verify", "audit", "replay"):
        ran = brewhouse(command, file)
        assert (ran.status, words in ran.out, "unsigned word" in ran.out) == (0, True, True)
    assert brewhouse("export", file).out.encode() == record
    for table in ("games", "seats", "actions", "events"):
        found = rows(brewhouse("export", file, "--table", table))
        flags = {(row["voided"] == "true", row["overruled"] == "true") for row in found}
        assert flags == {(mark.voided, mark.overruled)}


@pytest.mark.parametrize("mark", [None, {}, {"voided": False, "overruled": True, "ranks": [1, 9]}])
def test_a_malformed_correction_is_damage(mark):
    header, *entries = parsed(small("a"))
    assert verify(joined([header | {"correction": mark}, *entries])).verdict is Verdict.UNREADABLE


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--since", "01/02/2027"), "day first"),
        (("--since", "3m"), "minutes or months"),
        (("--since", "1d", "--until", "2d"), "earlier than"),
        (("--player", "ada"), "no handles"),
        (("--table", "games", "-o", "x.jsonl"), "CSV or Parquet"),
        (("-o", "game"), "its own export"),
        (("missing.jsonl",), "no game's id, link or file"),
        (("-o", "x.parquet"), "brewhouse[parquet]"),
    ],
)
def test_what_cannot_be_done_is_refused(brewhouse, save, monkeypatch, options, words):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    ran = brewhouse("export", save("game", small("a")), *options)
    assert (ran.status > 0, words in ran.err) == (True, True)
    assert [file.name for file in Path().iterdir()] == ["game"]


def test_a_span_ends_with_its_day_even_when_the_clocks_change():
    end = read_bound_ms("2027-03-28 Europe/Berlin", 0, day_end=True)
    assert end == read_time_ms("2027-03-28 22:00 UTC")
    assert read_bound_ms("7d", end) == end - 7 * 86_400_000
    assert read_bound_ms("yesterday", end, day_end=True) == read_bound_ms("today", end)
