import asyncio
import json
import signal
import subprocess
import sys
from unittest.mock import AsyncMock, Mock

import pytest
from grpc import StatusCode
from grpc.aio import AioRpcError, Metadata

from brewhouse.client import CallError
from brewhouse_cli.load.display import report
from brewhouse_cli.load.games import Games, Via
from brewhouse_cli.load.pace import UNPACED
from brewhouse_cli.load.seat import Target
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from tests.support.proxy import Proxy
from tests.support.rewinding import Rewinder
from tests.support.stacks import metric
from tests.support.waiting import wait_until


def target(stack):
    return Target(stack.http_url, stack.grpc_address)


def load(server, grpc_address, *more):
    command = [sys.executable, "-m", "brewhouse_cli", "load", "--server", server]
    command += ["--grpc-address", grpc_address, "--games", "2", *more]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("via", Via)
async def test_a_pair_plays_game_after_game_and_its_guests_are_then_deleted(stack, via):
    async with Games(target(stack), 1, via) as games:
        await games.sit_down()
        (pair,) = games._pairs
        host, first_game = pair._seats[0], pair._game_id
        games.pace.set(UNPACED)
        await wait_until(lambda: games.tally.moves >= 5, "some moves")
        if via is not Via.PLAY:
            await host.api.game.resign_game(game_id=first_game)
        await wait_until(lambda: pair._connected and pair._game_id != first_game, "another game")
        summary = games.tally.summary()

        played = (await host.api.game.get_game(game_id=first_game)).game
        assert played.settings.private
        if via is Via.PLAY:
            # Three entries open a game, and the next game may have begun.
            assert summary.moves >= played.version - 3 > 50
            assert (summary.finished_games >= 1, summary.failures) == (True, {})
        assert await games.stop_and_check() == []
        assert await games.leave() == 0
        with pytest.raises(CallError, match=r"(?i)token|sign"):
            await host.api.player.get_account()


async def test_a_write_that_crosses_its_streams_end_fails_for_the_servers_reason(stack):
    async with Games(target(stack), 1) as games:
        await games.sit_down()
        seat = games._pairs[0]._seats[0]
        await seat.api.player.delete_account()
        seat._hang_up()
        forgotten = AioRpcError(StatusCode.INTERNAL, Metadata(), Metadata())
        seat._call = Mock(
            write=AsyncMock(side_effect=forgotten),
            read=AsyncMock(side_effect=forgotten),
            code=AsyncMock(return_value=forgotten.code()),
        )
        with pytest.raises(CallError) as failure:
            await seat.act(0)
    assert failure.value.reason == "TOKEN_REVOKED"


def test_the_command_prints_a_summary_and_keeps_to_its_rate(stack):
    done = load(*target(stack), "--seconds", "1", "--rate", "20", "--json")

    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert 1 <= summary["moves"] <= 20 * summary["seconds"] + 1
    assert summary["latency_ms"]["p50"] > 0
    assert summary["bytes_per_client_move"] > 100


def test_an_address_where_nothing_listens_gets_one_sentence(stack):
    done = load(stack.http_url, f"{LOOPBACK}:{free_port()}")

    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("Check --server and --grpc-address.")
    assert "Traceback" not in done.stderr


@pytest.mark.slow
async def test_failures_are_counted_and_play_goes_on_after_them(start_stack):
    stack = start_stack(settings={"BREWHOUSE_ACCESS_TOKEN_SECONDS": "3"})
    async with Games(target(stack), 3) as games:
        await games.sit_down()
        games.pace.set(50)
        await wait_until(lambda: games.tally.moves > 250, "play to outlast the tokens")
        assert not games.tally.failures
        await stack.restart(stack.engines[0])
        moves = games.tally.moves
        await wait_until(lambda: games.tally.moves > moves + 20, "play to go on")

        assert "SERVICE_UNAVAILABLE" in "\n".join(report(games.tally.summary(), 50))


@pytest.mark.slow
async def test_play_goes_on_after_its_connections_die_with_no_reset(stack):
    with Proxy(int(stack.grpc_address.rpartition(":")[2])) as proxy:
        async with Games(Target(stack.http_url, proxy.address), 1) as games:
            await games.sit_down()
            proxy.lose_connections()
            games.pace.set(50)
            await wait_until(lambda: games.tally.moves >= 5, "play to go on")

            assert await games.stop_and_check() == []


@pytest.mark.slow
async def test_the_command_finds_moves_that_were_acknowledged_and_then_lost(start_stack, tmp_path):
    server = Rewinder(start_stack, tmp_path)
    stack = server.stack

    def moves_made():
        return metric(stack.engines[0], "brewhouse_move_duration_seconds_count")

    command = ["-m", "brewhouse_cli", "load", "--games", "1", "--rate", "10", "--seconds", "300"]
    command += ["--server", stack.http_url, "--grpc-address", stack.grpc_address, "--json"]
    running = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=subprocess.PIPE)
    try:
        await wait_until(moves_made, "play to begin")
        await server.take_copy()
        await wait_until(lambda: moves_made() > 3, "moves that the copy lacks")
        await server.go_back(marked=False)
        await wait_until(lambda: moves_made() > 10, "other moves to take their versions")
    finally:
        running.send_signal(signal.SIGTERM)
        output, _ = await running.communicate()

    assert json.loads(output)["failures"]["GAME_LOST_MOVES"] == 1
