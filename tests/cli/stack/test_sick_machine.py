"""`brewhouse up` on disks that fill, and with a service that hangs."""

import asyncio
import errno
import subprocess
import sys
from pathlib import Path

import pytest

from brewhouse.client import Client
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import free_port
from tests.support.waiting import block_until, wait_until

pytestmark = pytest.mark.slow

BREWHOUSE = [sys.executable, "-m", "brewhouse_cli"]
DISKS = {"redis": "Redis", "logs": "the logs", "journal": "the journal", "archive": "the archive"}
MOUNT = (
    'for disk in $DISKS; do mkdir -p "$disk" && mount -t tmpfs -o size=16m none "$disk"; done; '
    'exec "$@"'
)


class SmallDisks:
    """An `up` that has a small disk for each of its folders, in a mount namespace of its own."""

    def __init__(self, data):
        self.data, port = data, free_port()
        self.url = f"http://127.0.0.1:{port}"
        variables = [
            f"DISKS={' '.join(DISKS)}",
            f"BREWHOUSE_ARCHIVE_URL={data / 'archive'}",
        ]
        isolate = ["unshare", "--mount", "--map-root-user", f"--wd={data}", "env", *variables]
        up = [*BREWHOUSE, "up", "--data-dir", data, "--grpc-port", "0", "--http-port", str(port)]
        self.up = Child("up", [*isolate, "sh", "-c", MOUNT, "sh", *up], data / "up.log")

    def ballast(self, disk):
        return Path(f"/proc/{self.up.pid}/root{self.data}/{disk}/ballast")

    def fill(self, disk):
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
            self.ballast(disk).write_bytes(bytes(17 << 20))

    def name(self, disk):
        return f"The disk of {DISKS[disk]} ({self.data / disk})"

    async def says(self, words):
        await wait_until(lambda: words in self.up.log(), words)

    async def doctor(self):
        inside = ["nsenter", f"--target={self.up.pid}", "-U", "-m", "--preserve-credentials"]
        command = [*inside, *BREWHOUSE, "doctor", "--data-dir", self.data]
        return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)


@pytest.fixture
def host(tmp_path):
    host = SmallDisks(tmp_path)
    host.up.start()
    try:
        block_until(lambda: "Brewhouse is ready" in host.up.log() or not host.up.running)
        assert host.up.running, host.up.log()
        yield host
    finally:
        host.up.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="needs mount namespaces")
async def test_up_names_each_full_disk_and_plays_on_when_it_is_freed(host):
    async with Client(host.url) as ada, Client(host.url) as bo:
        for client in (ada, bo):
            await client.sign_in_as_guest("Player")
            ticket = (await client.matchmaking.create_ticket(player_counts=[2])).ticket
        game_id = await bo.wait_for_match(ticket)

        for disk in ("logs", "journal", "archive"):
            host.fill(disk)
        joined = await bo.game.join_game(game_id=game_id, entropy=bytes(16))

        host.fill("redis")
        await host.says("redis exited with status 1")
        ran = await host.doctor()
        assert ran.returncode == 1
        for disk in DISKS:
            await host.says(f"{host.name(disk)} is full; free")
            assert f"FAIL {host.name(disk)} is full" in ran.stdout

        for disk in DISKS:
            host.ballast(disk).unlink()
            await host.says(f"{host.name(disk)} has room again")
        later = await ada.game.join_game(game_id=game_id, entropy=bytes(16))
        assert later.game.version > joined.game.version
        receipt = await bo.game.get_receipt(game_id=game_id, version=joined.game.version)
        assert receipt.receipt == joined.receipt


def test_a_service_that_stays_hung_is_replaced_and_the_others_are_not(start_stack, monkeypatch):
    monkeypatch.setattr("brewhouse_cli.stack.watchdog._PROBE_SECONDS", 0.01)
    said = []
    stack = start_stack(report=said.append)
    engine, pids = stack.engines[0], [service.pid for service in stack.services]
    with monkeypatch.context() as patch:
        patch.setattr(engine, "ops_port", free_port())
        block_until(lambda: "engine-1 has hung (it doesn't answer)." in said)
        monkeypatch.setattr("brewhouse_cli.stack.watchdog._PROBE_SECONDS", 600)
    block_until(lambda: engine.pid != pids[0])
    assert [service.pid for service in stack.services[1:]] == pids[1:]
