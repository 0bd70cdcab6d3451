import asyncio
import os
import signal
import sys

import fsspec
import pytest

from brewhouse.record import verify
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from tests.engine.archive import dying_archiver
from tests.engine.archive.test_archive import DAY, archive, finished_game
from tests.support.engines import signing_key
from tests.support.tools import tool
from tests.support.waiting import block_until


@pytest.fixture
def folder_url(tmp_path):
    return str(tmp_path / "archive")


@pytest.fixture
def s3_url(tmp_path, monkeypatch):
    """A bucket on a real S3-compatible server, on loopback."""
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": LOOPBACK,
    }.items():
        monkeypatch.setenv(name, value)
    command = [tool("weed"), "server", "-s3", f"-dir={tmp_path}", f"-ip={LOOPBACK}"]
    command += [f"-ip.bind={LOOPBACK}", "-master.telemetry=false", "-master.volumeSizeLimitMB=16"]
    command += ["-volume.minFreeSpace=0", "-s3.port.iceberg=0"]
    command += [f"-{flag}={port}" for flag, port in ports.items()]
    server = Child("weed", command, tmp_path / "weed.log")
    server.start()
    files = fsspec.filesystem("s3", skip_instance_cache=True)

    def takes_writes():
        assert server.running, server.log()
        files.makedirs("games", exist_ok=True)
        files.pipe_file("games/probe", b"probe")
        return True

    try:
        block_until(takes_writes, "the S3 server", ignoring=(OSError, ValueError))
        yield "s3://games/brewhouse"
    finally:
        server.kill()


@pytest.mark.parametrize(
    "place",
    [
        pytest.param("folder_url", marks=pytest.mark.slow),
        pytest.param("s3_url", marks=pytest.mark.deploy),
    ],
)
async def test_no_game_is_lost_when_the_archiver_is_killed_at_any_step(
    request, place, start_node, store, redis_server, clock
):
    url = request.getfixturevalue(place)
    node = await start_node(archive_url=url)
    variables = {
        **os.environ,
        **redis_server.variables,
        "BREWHOUSE_ARCHIVE_URL": url,
        "BREWHOUSE_SERVICE_TOKEN": "t" * 32,
        "BREWHOUSE_SIGNING_KEY": signing_key(b"k"),
    }
    for step in dying_archiver.STEPS:
        game_id = await finished_game(node)
        record = await node.export(game_id)
        command = sys.executable, dying_archiver.__file__, step, str(clock.now + DAY * 1000)
        archiver = await asyncio.create_subprocess_exec(*command, env=variables)

        assert await archiver.wait() == -signal.SIGKILL, step
        assert await node.export(game_id) == record, step

        clock.jump(2 * DAY)
        await archive(node, store, game_id)
        assert await node.export(game_id) == record, step
        assert verify(await node.engine.archiver.archive.read(game_id)).sound
