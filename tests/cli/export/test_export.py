"""`export`, and `replay` of a game on a server, against the real services."""

import asyncio
import csv
import gzip
import io
import os
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToJson

from brewhouse.record import KeptReceipt, read_records
from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse_cli.export import formats, from_server, games, tables
from tests.support.waiting import wait_until


async def _start(client, **settings):
    game_id = (await client.table.create_bot_game(opponents=[1], settings=settings)).game_id
    commitment, entropy = (
        (await client.game.get_game(game_id=game_id)).game.seed_commitment,
        os.urandom(16),
    )
    reply = await client.game.join_game(
        game_id=game_id, entropy=entropy, seed_commitment=commitment
    )
    return game_id, KeptReceipt(reply.receipt, entropy, commitment)


async def _move(client, game_id):
    async def my_turn():
        game = (await client.game.get_game(game_id=game_id)).game
        return game.legal_actions and game

    version = (await wait_until(my_turn)).version
    await client.game.submit_action(game_id=game_id, expected_version=version, action_index=0)


class Served:
    """Three public games that Ada resigned, a private one, and one that is still under way."""

    async def fill(self, stack):
        self.server = ("--server", stack.gateways[0].http_url)
        async with stack.client() as client:
            self.player_id = (await client.sign_in_as_guest("Ada")).id
            self.keys = MessageToJson(await client.game.list_keys())
            self.unfinished, _ = await _start(client)
            self.public = []
            for private in (True, False, False, False):
                game_id, self.receipt = await _start(client, private=private)
                await _move(client, game_id)
                await client.game.resign_game(game_id=game_id)
                if private:
                    self.private = game_id
                else:
                    self.public.append(game_id)

            async def listed():
                page = await client.history.list_finished_games(newest_first=True)
                return set(self.public) <= {game.game_id for game in page.games}

            await wait_until(listed)
        return self


@pytest.fixture(scope="module")
def served(stack):
    return asyncio.run(Served().fill(stack))


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_public_game_needs_no_sign_in_and_verifies_with_its_key_and_receipt(
    brewhouse, save, served
):
    assert brewhouse("export", served.public[-1], *served.server, "-o", "game.jsonl").status == 0
    kept = ("--key", save("keys", served.keys), "--receipt", save("kept", served.receipt.line()))
    ran = brewhouse("verify", "game.jsonl", *kept)
    assert ran.status == 0
    assert "the seed was fixed before" in ran.out


@pytest.mark.parametrize("command", ["export", "replay", "audit"])
def test_a_replay_link_names_the_game_and_its_server(brewhouse, served, command):
    ran = brewhouse(command, f"{served.server[1]}/#/replay/{served.public[0]}/2")
    assert (ran.status, served.public[0] in ran.out) == (0, True)
    assert command != "audit" or f"that of {served.server[1]}" in ran.out


@pytest.mark.parametrize("which", ["private", "unfinished"])
def test_a_refused_export_leaves_the_old_file_as_it_was(brewhouse, save, served, which):
    named = (served.public[0], getattr(served, which))
    ran = brewhouse("export", *named, *served.server, "-o", save("old", "precious"))
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old", "precious")]


def test_the_latest_games_as_compressed_records_over_several_pages(brewhouse, served, monkeypatch):
    monkeypatch.setattr(from_server, "_PAGE_SIZE", 2)
    ran = brewhouse("export", "--latest", 3, *served.server, "-o", "games.jsonl.gz")
    assert ran.err == "Saved 3 games to games.jsonl.gz.\n"
    records = read_records(gzip.decompress(Path("games.jsonl.gz").read_bytes()))
    game_ids = {record.game_id for record in records}
    # The stack is shared, so a game that another test left may have ended since.
    assert len(game_ids) == 3
    assert served.public[-1] in game_ids
    assert "In all: 3 sound." in brewhouse("verify", "games.jsonl.gz").out


def test_results_as_csv_agree_whether_listed_or_named(brewhouse, served):
    assert brewhouse("export", "--all", *served.server, "-o", "all.csv").status == 0
    listed = table(Path("all.csv").read_text())
    assert served.private not in {row["game_id"] for row in listed}
    named = table(brewhouse("export", served.public[0], *served.server, "--format", "csv").out)
    assert [row for row in listed if row["game_id"] == served.public[0]] == named
    assert {(r["player_id"], r["bot_level"], r["rank"], r["departure_reason"]) for r in named} == {
        (served.player_id, "", "2", "resigned"),
        ("", "random", "1", ""),
    }


def test_a_servers_text_is_never_a_formula():
    game = FinishedGame(game_id="=1+1", occupants=[{"player_id": "@me"}])
    with formats.adding(formats.Format.CSV, tables.RESULTS, (out := io.BytesIO()).write) as add:
        add(games.Found(game, None))
    [row] = table(out.getvalue().decode())
    assert (row["game_id"], row["player_id"]) == ("'=1+1", "'@me")


def test_a_file_that_cannot_be_written(brewhouse, served):
    ran = brewhouse("export", served.public[0], *served.server, "-o", "no/such/folder")
    assert (ran.status, ran.err) == (
        1,
        "brewhouse: Can't write no/such/folder: No such file or directory.\n",
    )


@pytest.mark.parametrize("arguments", [(), ("--all", "--latest", 2), ("a-game", "--all")])
def test_it_must_be_clear_which_games_are_wanted(brewhouse, arguments):
    assert "exactly one of" in brewhouse("export", *arguments).err


def test_a_spectator_replays_a_public_game_under_way_but_not_a_private_one(brewhouse, served):
    ran = brewhouse("replay", served.unfinished, *served.server, "--at", 2)
    assert ran.status == 0
    for words in ("up to version 2", "Ada", "Round 1 begins", "Round 1 of 4"):
        assert words in ran.out
    hidden = brewhouse("replay", served.private, *served.server)
    assert (hidden.status, hidden.out) == (1, "")
