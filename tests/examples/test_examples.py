"""Each example plays a whole game, run as its instructions say."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.examples.conftest import RELEASES

# `make test` needs only Python and Redis, so what needs more runs with the Node tests.
needs_tools = pytest.mark.node


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def assert_it_finished_a_game(stack, output):
    [game_id] = re.findall(r"Game (\w+) is over", output)
    async with stack.client() as client:
        game = (await client.game.get_game(game_id=game_id)).game
    assert game.board.turn.round == 4
    [mine] = [standing for standing in game.result.standings if standing.player_id]
    assert not mine.departure_reason
    assert f"{mine.rank}. me: {mine.score} VP" in output


async def test_the_python_bot(stack, root):
    output = run(sys.executable, root / "examples/bot.py", stack.http_url)
    await assert_it_finished_a_game(stack, output)


@needs_tools
async def test_the_curl_script(stack, root):
    await assert_it_finished_a_game(stack, run(root / "examples/play.sh", stack.http_url))


@needs_tools
@pytest.mark.timeout(600)
@pytest.mark.parametrize("root", RELEASES, ids=lambda release: release.name, indirect=True)
async def test_a_released_typescript_client(stack, root, tmp_path):
    """Today's is on the SDK, and is run with its tests."""
    folder = tmp_path / "examples/typescript"
    leave_out = shutil.ignore_patterns("node_modules", "gen")
    shutil.copytree(root / "examples/typescript", folder, ignore=leave_out)
    shutil.copytree(root / "protos", tmp_path / "protos")
    shutil.copy(root / "buf.yaml", tmp_path)
    run("npm", "install", "--no-audit", "--no-fund", cwd=folder)
    run("npm", "run", "generate", cwd=folder)
    run("npm", "run", "check", cwd=folder)
    output = run("npm", "run", "play", "--", stack.http_url, cwd=folder)
    await assert_it_finished_a_game(stack, output)
