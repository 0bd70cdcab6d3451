"""`brewhouse up` as its user runs it, and the stack behind it."""

import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
import redis

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.ports import free_port
from brewhouse_cli.stack.supervisor import Stack
from tests.support.waiting import block_until

UP = [sys.executable, "-m", "brewhouse_cli", "up", "--grpc-port", "0"]


def ready(url):
    try:
        return httpx.get(f"{url}/readyz", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def find_engine(parent):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,pid=,args="], text=True)
    found = re.search(rf"^ *{parent.pid} +(\d+) .* engine$", listing, re.MULTILINE)
    return found and int(found[1])


async def test_up_outlasts_a_killed_engine_and_keeps_games_and_tokens_for_next_time(tmp_path):
    data, port = tmp_path / "my 'gämes\"", free_port()
    url = f"http://127.0.0.1:{port}"
    up = Child("up", [*UP, "--data-dir", data, "--http-port", str(port)], tmp_path / "up.log")
    try:
        up.start()
        block_until(lambda: f"Open {url} to play" in up.log() or not up.running)
        assert ready(url), up.log()
        assert (data / "secrets.env").stat().st_mode & 0o077 == data.stat().st_mode & 0o077 == 0
        settings = DataFolder(data).running_settings()
        host, redis_port = settings["BREWHOUSE_REDIS_ADDRESSES"].split(":")
        with redis.Redis(host, redis_port, password=settings["BREWHOUSE_REDIS_PASSWORD"]) as node:
            assert node.config_get("appendfsync") == {"appendfsync": "always"}

        async with Client(url) as ada, Client(url) as bo:
            for client in (ada, bo):
                await client.sign_in_as_guest("Player")
                ticket = (await client.matchmaking.create_ticket(player_counts=[2])).ticket
            game_id = await bo.wait_for_match(ticket)
            joined = await bo.game.join_game(game_id=game_id, entropy=bytes(16))

            os.kill(find_engine(up), signal.SIGKILL)
            assert (await bo.game.get_game(game_id=game_id)).game.version == joined.game.version
            assert "engine-1 was killed by signal 9" in up.log()

            up.stop()
            assert (up.exit_status, ready(url)) == (0, False)
            up.start()
            receipt = await bo.game.get_receipt(game_id=game_id, version=joined.game.version)
            assert receipt.receipt == joined.receipt
    finally:
        up.kill()
    block_until(lambda: not ready(url), "the gateway to go with its parent")


def test_a_bad_setting_gets_one_sentence(tmp_path):
    environment = {**os.environ, "BREWHOUSE_JOIN_SECONDS": "soon"}
    command = [*UP, "--data-dir", tmp_path, "--http-port", "0"]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert re.fullmatch(r"brewhouse: BREWHOUSE_JOIN_SECONDS is wrong: .*\.\n", ran.stderr)


def refusal(*folder, **options):
    with pytest.raises(BrewhouseError) as raised, Stack(*folder, **options):
        pass
    return str(raised.value)


def test_a_port_in_use_names_its_flag():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert re.fullmatch(f"Port {port} is in use; .* --http-port.", refusal(http_port=port))
    assert "must differ" in refusal(http_port=port, grpc_port=port)


def test_a_folder_in_use_is_refused_and_left_alone(tmp_path):
    folder = DataFolder(tmp_path)
    with folder.claim():
        folder.running_file.write_text("A=b")
        assert refusal(tmp_path).startswith(f"Another Brewhouse is running on {tmp_path}")
        assert folder.running_settings() == {"A": "b"}


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert refusal(tmp_path / "file").startswith("Can't keep data in")


@pytest.mark.slow
def test_a_temporary_stack_takes_no_redis_or_key_from_the_shell_and_leaves_nothing(monkeypatch):
    for name in ("REDIS_MODE", "SIGNING_KEY", "ENGINE_ADDRESSES"):
        monkeypatch.setenv(f"BREWHOUSE_{name}", "meant for production")
    monkeypatch.setenv("BREWHOUSE_JOIN_SECONDS", "77")
    with Stack(replicas={"gateway": 2}) as stack:
        assert [ready(gateway.http_url) for gateway in stack.gateways] == [True, True]
        assert "meant for production" not in stack.settings.values()
        assert stack.settings["BREWHOUSE_JOIN_SECONDS"] == "77"
    assert not any(child.running for child in stack.children)
    assert not stack.folder.path.exists()
