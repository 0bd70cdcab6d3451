"""`brewhouse up` as its user runs it, and the stack behind it."""

import os
import re
import shutil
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
from brewhouse_cli.stack.redis_install import release_of
from brewhouse_cli.stack.secret_files import format_variables, new_secrets, write_privately
from brewhouse_cli.stack.services import LocalRedis
from brewhouse_cli.stack.supervisor import Stack
from tests.stored.make_sample import FOLDER as SAMPLES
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
    data, port = tmp_path / "Brew [2026] #1/my 'gämes\"*", free_port()
    url = f"http://127.0.0.1:{port}"
    data.mkdir(mode=0o700, parents=True)
    (data / "settings.env").write_text(f"# Ours\nBREWHOUSE_HTTP_PORT={port}\n")
    up = Child("up", [*UP, "--data-dir", data], tmp_path / "up.log")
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


def run_up(data, **variables):
    command = [*UP, "--data-dir", data, "--http-port", "0"]
    environment = os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


def test_a_bad_setting_gets_one_sentence(tmp_path):
    ran = run_up(tmp_path, BREWHOUSE_JOIN_SECONDS="soon")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert re.fullmatch(r"brewhouse: BREWHOUSE_JOIN_SECONDS is wrong: .*\.\n", ran.stderr)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("BREWHOUSE_JOIN_SECOND=5", "did you mean BREWHOUSE_JOIN_SECONDS?"),
        ("JOIN_SECONDS=5", "settings.env is not a setting"),
        ("BREWHOUSE_JOIN_SECONDS 5", "Line 3 of"),
        ("BREWHOUSE_RULESET_FILES=/a.toml, b.toml", "needs an absolute path"),
    ],
)
def test_what_the_settings_file_gets_wrong_is_refused(tmp_path, line, complaint):
    (tmp_path / "settings.env").write_text(f"AWS_REGION=here\n\n{line}\n")
    ran = run_up(tmp_path)
    assert ran.returncode == 2
    assert complaint in ran.stderr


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


def test_a_folder_in_use_is_refused_though_its_lock_file_is_deleted(tmp_path):
    with DataFolder(tmp_path).claim():
        (tmp_path / "lock").unlink()
        assert "Another Brewhouse is running" in run_up(tmp_path).stderr


@pytest.fixture
def data(tmp_path):
    """A folder that has been played in."""
    shutil.unpack_archive(SAMPLES / "0.1.0/deployment.tar.gz", tmp_path, filter="tar")
    return tmp_path / "data"


@pytest.mark.parametrize("lost", ["appendonlydir/appendonly.aof.manifest", "appendonlydir"])
def test_data_that_redis_would_ignore_is_refused_and_left_alone(data, lost):
    def files():
        return {file: file.read_bytes() for file in (data / "redis").rglob("*.*")}

    (data / "redis" / lost).rename(data / "elsewhere")
    before = files()
    ran = run_up(data)
    assert (ran.returncode, files()) == (1, before)
    assert "appendonly.aof.manifest is missing" in ran.stderr


@pytest.mark.parametrize("name", ["SIGNING_KEY", "TOKEN_KEYS", "SERVICE_TOKEN"])
def test_another_deployments_secret_is_refused_and_not_shown(data, name):
    name = f"BREWHOUSE_{name}"
    foreign = new_secrets()[name]
    ran = run_up(data, **{name: foreign})
    assert ran.returncode == 2
    assert f"{name} differs from the one in {data}/secrets.env" in ran.stderr
    assert foreign not in ran.stderr


@pytest.mark.slow
def test_a_tail_of_zeros_is_repaired_when_asked_and_a_copy_is_kept(data, tmp_path):
    (data / "settings.env").write_text(f"BREWHOUSE_ARCHIVE_URL={tmp_path / 'archive'}\n")
    (tail,) = data.glob("redis/*/*.incr.aof")
    whole = tail.read_bytes()
    tail.write_bytes(damaged := whole + b"*3\r\n$3\r\nSE" + bytes(100_000))
    assert "once with --repair" in run_up(data).stderr
    assert tail.read_bytes() == damaged

    up = Child("up", [*UP, "--data-dir", data, "--http-port", "0", "--repair"], tmp_path / "up.log")
    up.start()
    try:
        block_until(lambda: "is ready" in up.log() or not up.running)
        assert up.running, up.log()
    finally:
        up.kill()
    (copy,) = data.glob(f"redis-before-repair-*/*/{tail.name}")
    assert copy.read_bytes() == damaged
    assert tail.read_bytes().startswith(whole)


@pytest.mark.slow
def test_an_older_redis_on_path_is_passed_over_or_else_named(data, tmp_path, monkeypatch):
    (older := tmp_path / "redis-server").write_text(
        '#!/bin/sh\necho Redis server v=7.0.15\n[ "$1" = --version ]\n'
    )
    older.chmod(0o755)
    folder = DataFolder(data)
    shutil.rmtree(folder.redis)
    with folder.claim() as lock:
        writer = LocalRedis(folder, "password", lock)
        writer.start()
        block_until(lambda: "Ready to accept" in writer.log())
        writer.stop()
        if release_of(writer.program).version == (7, 0):
            pytest.skip("No usable Redis is older than this machine's.")
        monkeypatch.setenv("PATH", f"{tmp_path}:{writer.program.parent}")
        assert LocalRedis(folder, "password", lock).program == writer.program
    ran = run_up(data, PATH=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    assert f"{older} is Redis 7.0; install {release_of(writer.program)} or newer" in ran.stderr


def test_a_copied_folder_is_made_private_again(data):
    secret = [data / "secrets.env", data / "redis"]
    for path in secret:
        path.chmod(0o755)
    with DataFolder(data).claim():
        assert [path.stat().st_mode & 0o077 for path in secret] == [0, 0]


@pytest.mark.parametrize("name", ["a\\b?", "two\nlines", "{a,b} $HOME", " --port 1 ", "\udcff"])
def test_redis_and_the_tools_get_their_settings_in_any_folder(tmp_path, name):
    folder, password = DataFolder(tmp_path / name), 'pass "word\\'
    with folder.claim() as lock:
        variables = {"A": str(folder.path), "B": "plain"}
        write_privately(folder.running_file, format_variables(variables))
        assert folder.running_settings() == variables

        server = LocalRedis(folder, password, lock)
        server.start()
        try:
            block_until(lambda: "Ready to accept" in server.log() or not server.running)
            with redis.Redis(port=server.port, password=password) as node:
                assert node.config_get("bind", "save") == {"bind": "127.0.0.1", "save": ""}
        finally:
            server.kill()
        assert (folder.redis / "appendonlydir").is_dir()


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert refusal(tmp_path / "file").startswith("Can't keep data in")


@pytest.mark.slow
def test_a_temporary_stack_takes_no_redis_or_key_from_the_shell_and_leaves_nothing(monkeypatch):
    for name in ("REDIS_MODE", "SIGNING_KEY", "ENGINE_ADDRESSES", "LINK_PORT"):
        monkeypatch.setenv(f"BREWHOUSE_{name}", "meant for production")
    monkeypatch.setenv("BREWHOUSE_JOIN_SECONDS", "77")
    with Stack(replicas={"gateway": 2}) as stack:
        assert [ready(gateway.http_url) for gateway in stack.gateways] == [True, True]
        assert "meant for production" not in stack.settings.values()
        assert stack.settings["BREWHOUSE_JOIN_SECONDS"] == "77"
    assert not any(child.running for child in stack.children)
    assert not stack.folder.path.exists()
