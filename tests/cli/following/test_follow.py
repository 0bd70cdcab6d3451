"""`brewhouse follow`, the example mirror and their page, on a server whose whole feed is known."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from brewhouse_cli.following import follower
from brewhouse_cli.following.place import Place, Subject
from tests.examples.conftest import ROOT
from tests.examples.test_docs import code_in
from tests.support.mirrors import Mirror
from tests.support.rewinding import Rewinder
from tests.support.waiting import wait_until

FOLLOW = [sys.executable, "-m", "brewhouse_cli", "follow", "--server"]


def follow(stack, *options, stdout=subprocess.PIPE):
    command = [*FOLLOW, stack.http_url, *options]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


def caught_up(stack, *options):
    ran = follow(stack, "--once", *options)
    assert (ran.returncode, ran.stderr) == (0, "")
    return [json.loads(line) for line in ran.stdout.splitlines()]


@asynccontextmanager
async def following(stack, *options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(*FOLLOW, stack.http_url, *options, **pipes)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def read_to(process, key):
    lines = [json.loads(await process.stdout.readline())]
    while key not in lines[-1]:
        lines.append(json.loads(await process.stdout.readline()))
    return lines


async def told(client, game_id, kind):
    """Waits until strangers can read of it."""

    async def is_there():
        async with type(client)(client.server) as stranger:
            updates = stranger.changes(player_id=client.player_id, from_start=True, once=True)
            changes = [update.change async for update in updates if update.change]
        return (game_id, kind) in {(change.game_id, change.kind) for change in changes}

    await wait_until(is_there, "the change")


async def start_game(client):
    game_id = (await client.table.create_bot_game(opponents=["BOT_LEVEL_RANDOM"])).game_id
    async with client.play(game_id) as session:
        game = await session.next_turn()
        await session.act(game, game.legal_actions[0])
        await session.next_turn()
    await told(client, game_id, 1)
    return game_id


async def finish_game(client, game_id):
    await client.game.resign_game(game_id=game_id)
    await told(client, game_id, 2)
    return (await client.game.get_game(game_id=game_id)).game.version


def story(lines):
    return [
        line["change"]["kind"].removeprefix("CHANGE_KIND_")
        if "change" in line
        else line["entry"]["content"]["version"]
        for line in lines
    ]


async def test_a_live_log_resumes_with_no_gap_and_no_repeat(stack, new_guest, tmp_path):
    ada = await new_guest()
    handle = f"ada{ada.player_id[:8]}"
    await ada.player.set_handle(handle=handle)
    options = ["--player", handle, "--from-start", "--entries", "--place", tmp_path / "place"]
    game_id = await start_game(ada)
    async with following(stack, *options) as process:
        lines = await read_to(process, "entry")
        assert "Another `brewhouse follow` is using" in follow(stack, *options).stderr
        process.send_signal(signal.SIGTERM)
        rest, errors = await process.communicate()
    assert errors == b""
    last = await finish_game(ada, game_id)

    lines += [*map(json.loads, rest.splitlines()), *caught_up(stack, *options)]

    assert story(lines) == ["STARTED", *range(1, last + 1), "FINISHED"]
    assert caught_up(stack, *options) == []
    assert f"--player {ada.player_id} --entries`" in follow(stack, *options[2:]).stderr


async def test_games_past_the_limit_on_streams_take_turns(new_guest, monkeypatch, capsys):
    monkeypatch.setattr(follower, "_STREAMS", 1)
    monkeypatch.setattr(follower, "_TURN_SECONDS", 0.5)
    ada = await new_guest()
    game_ids = [await start_game(ada) for _ in range(2)]
    place = Place(
        reader="",
        subject=Subject(server="", player=ada.player_id, tournament="", app="", entries=True),
    )
    reader = follower.Follower(ada, place, lambda: None, once=False)
    running = asyncio.create_task(reader.run(from_start=True))
    try:
        await wait_until(lambda: sum(log.version > 0 for log in place.logs.values()) == 2)
        lasts = [await finish_game(ada, game_id) for game_id in game_ids]
        await wait_until(lambda: not place.logs)
    finally:
        running.cancel()
        await asyncio.wait([running])
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for game_id, last in zip(game_ids, lasts, strict=True):
        assert story(one for one in lines if one.get("gameId") == game_id) == [*range(1, last + 1)]


async def test_a_closed_pipe_is_quiet_and_loses_nothing(stack, new_guest, tmp_path):
    ada = await new_guest()
    await start_game(ada)
    options = ["--player", ada.player_id, "--from-start", "--place", tmp_path / "place"]
    reading, writing = os.pipe()
    os.close(reading)
    ran = follow(stack, *options, stdout=writing)
    os.close(writing)

    assert ran.stderr == ""
    assert story(caught_up(stack, *options)) == ["STARTED"]


async def test_a_place_serves_only_the_reader_who_made_it(stack, new_guest, tmp_path, monkeypatch):
    ada = await new_guest()
    app = await ada.app.register_app(display_name="Mirror")
    options = ["--player", ada.player_id, "--place", tmp_path / "place"]
    monkeypatch.setenv("BREWHOUSE_TOKEN", ada.credential.access_token)
    caught_up(stack, *options)
    saved = (tmp_path / "place").read_bytes()

    for token, reader in (("", "nobody"), (app.secret_key, f"app {app.app.id}")):
        monkeypatch.setenv("BREWHOUSE_TOKEN", token)
        refusal = follow(stack, "--once", *options).stderr
        assert f"read as player {ada.player_id}, and this run is {reader}" in refusal
    assert (tmp_path / "place").read_bytes() == saved

    fresh = await ada.player.refresh_token(refresh_token=ada.credential.refresh_token)
    monkeypatch.setenv("BREWHOUSE_TOKEN", fresh.access_token)
    assert caught_up(stack, *options) == []


def test_a_file_that_is_no_place_is_left_alone(stack, tmp_path):
    (file := tmp_path / "notes").write_text("Buy milk.")
    assert "isn't a place" in follow(stack, "--place", file).stderr
    assert file.read_text() == "Buy milk."


@pytest.mark.slow
async def test_a_follower_and_the_mirror_go_back_with_the_server(start_stack, tmp_path):
    server = Rewinder(start_stack, tmp_path)
    stack = server.stack
    mirror = Mirror(tmp_path / "games.db", stack.http_url)
    async with stack.client() as ada:
        await ada.sign_in_as_guest()
        kept = await start_game(ada)
        await finish_game(ada, kept)
        await server.take_copy()
        await finish_game(ada, await start_game(ada))
    mirror.catch_up()
    assert len(mirror.rows("SELECT * FROM games")) == 2
    async with following(stack, "--from-start") as process:
        for _ in range(4):
            await read_to(process, "change")
        await server.go_back()
        assert await read_to(process, "rewind") == [{"rewind": {"discardAfterPosition": "0"}}]
        assert (await read_to(process, "change"))[0]["change"]["gameId"] == kept

    assert any(line.startswith("Only the mirror has") for line in mirror.differences())
    mirror.catch_up()
    assert mirror.differences() == []
    assert mirror.rows("SELECT game_id FROM games") == {(kept,)}


@pytest.mark.node
async def test_the_commands_in_the_manual(start_stack, tmp_path):
    stack, page = start_stack(), ROOT / "docs/changes.md"
    async with stack.client() as ada:
        await ada.sign_in_as_guest()
        await finish_game(ada, game_id := await start_game(ada))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"BREWHOUSE_SERVER": stack.http_url, "PATH": path}

    def run(*command):
        return subprocess.check_output(command, env=variables, cwd=tmp_path, text=True)

    assert game_id in run("bash", "-e", "-c", code_in(page, "bash"))
    assert run(sys.executable, "-c", code_in(page, "python")).startswith("2 changes")
    assert "CHANGE_KIND_FINISHED" in (tmp_path / "feed.jsonl").read_text()
    assert Mirror(tmp_path / "games.db", "").rows("SELECT game_id FROM results") == {(game_id,)}
