"""Runs the TypeScript in this folder, and the example, against a real stack."""

import asyncio
import contextlib
import json
import re
import signal
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path

import pytest

from brewhouse.record import read_receipts, verify
from tests.client.fairness.operators import OPERATORS
from tests.game.games import GAME_ID, KEY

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
    for file in (built / "bundles").iterdir():
        is_current = (
            ROOT / "web/brewhouse_web/vendor" / file.name
        ).read_bytes() == file.read_bytes()
        assert is_current, "Run `make sdk`."


def test_the_example_is_under_60_lines():
    assert len((ROOT / "examples/typescript/play.ts").read_text("utf-8").splitlines()) < 60


@pytest.mark.parametrize("subject", ["transports", "sign-ins", "games"])
async def test_behaviour(programs, server, subject):
    async with node(programs / f"{subject}.test.js", server.stack.http_url) as process:
        assert re.search(r"pass [1-9]", await read_to_end(process))


async def test_its_verifier_passes_the_vectors_and_the_golden_records(programs):
    async with node(programs / "vectors.test.js", ROOT) as process:
        assert re.search(r"pass [1-9]\d", await read_to_end(process))


async def test_it_stands_up_to_every_operator_as_the_python_client_does(programs, tmp_path):
    operators = [kind() for kind in OPERATORS]
    async with contextlib.AsyncExitStack() as servers:
        urls = [await servers.enter_async_context(each.serving()) for each in operators]
        async with node(programs / "victim.js", GAME_ID, *urls) as process:
            outcomes = map(json.loads, (await read_to_end(process)).splitlines())
    found = {}
    for operator, outcome in zip(operators, outcomes, strict=True):
        assert outcome["alarms"] == (outcome["reason"] in ("GAME_CHANGED", "UNKNOWN_KEY"))
        if not (result := outcome["reason"]):
            (file := tmp_path / "receipts.jsonl").write_text(outcome["receipts"])
            report = verify(operator.record(), keys=[KEY.public], receipts=read_receipts(file))
            result = report.chance if report.sound else report.problem
        found[type(operator).__name__] = result
    assert found == {kind.__name__: kind.expected for kind in OPERATORS}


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
    joining, *_, latest = read_receipts(file)
    async with server.stack.client() as client:
        log = (await client.game.list_entries(game_id=latest.receipt.game_id)).entries
    assert log[joining.receipt.version - 1].content.join.entropy == joining.entropy
    assert log[-1].hash == latest.receipt.hash
