"""Runs the TypeScript in this folder, and the example, against a real stack."""

import asyncio
import contextlib
import re
import signal
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path

import pytest

from brewhouse.record import read_receipts

pytestmark = [pytest.mark.node, pytest.mark.timeout(600)]

ROOT = Path(__file__).parents[3]


@contextlib.asynccontextmanager
async def node(*arguments):
    process = await asyncio.create_subprocess_exec(
        "node", *arguments, stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def read_to(process, start):
    seen = ""
    while not (line := (await process.stdout.readline()).decode()).startswith(start):
        assert line, seen
        seen += line
    return seen + line


async def read_to_end(process):
    output = (await process.stdout.read()).decode()
    assert await process.wait() == 0, output
    return output


def test_the_web_clients_bundle_is_current(built):
    committed = ROOT / "web/brewhouse_web/vendor/brewhouse.js"
    is_current = committed.read_bytes() == (built / "bundle.js").read_bytes()
    assert is_current, "Run `make sdk`."


def test_the_example_is_under_60_lines():
    assert len((ROOT / "examples/typescript/play.ts").read_text("utf-8").splitlines()) < 60


@pytest.mark.parametrize("subject", ["transports", "sign-ins", "games"])
async def test_behaviour(programs, server, subject):
    async with node(programs / f"{subject}.test.js", server.stack.http_url) as process:
        assert re.search(r"pass [1-9]", await read_to_end(process))


async def test_the_example_plays_on_through_a_restart(programs, server):
    stack = server.stack
    async with node(programs / "play.js", stack.http_url) as process:
        output = await read_to(process, "Round 2")
        process.send_signal(signal.SIGSTOP)
        for child in stack.children:
            child.kill()
        process.send_signal(signal.SIGCONT)
        output += await read_to(process, "(reconnecting")
        for child in stack.children:
            child.start()
        await stack.ready()
        output += await read_to_end(process)
    assert "Undone." in output
    [game_id] = re.findall(r"Game (\w+) is over", output)
    async with stack.client() as client:
        game = (await client.game.get_game(game_id=game_id)).game
    [mine] = [standing for standing in game.result.standings if standing.player_id]
    assert (game.board.turn.round, mine.departure_reason) == (4, 0)
    assert f"{mine.rank}. me: {mine.score} VP" in output


async def test_a_session_and_a_stream_start_again_after_a_restore(programs, server, tmp_path):
    file = tmp_path / "receipts.jsonl"
    async with node(programs / "restore.js", server.stack.http_url, file) as process:
        for step in (server.take_copy, server.go_back):
            await read_to(process, step.__name__)
            await step()
            process.stdin.write(b"done\n")
        await read_to_end(process)
    joining, latest = read_receipts(file)
    async with server.stack.client() as client:
        log = (await client.game.list_entries(game_id=latest.receipt.game_id)).entries
    assert log[joining.receipt.version - 1].content.join.entropy == joining.entropy
    assert log[-1].hash == latest.receipt.hash
