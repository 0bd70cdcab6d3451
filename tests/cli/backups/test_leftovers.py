"""Files that must not keep a secret or a deleted name."""

import asyncio
import os
import sys

import pytest

from brewhouse.ids import new_id
from tests.cli.backups.commands import brewhouse
from tests.support.redis_servers import RedisNode, SentinelGroup
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

_SECRETS = {
    "BREWHOUSE_SERVICE_TOKEN": "t" * 32,
    "BREWHOUSE_SIGNING_KEY": "k" * 43,
    "BREWHOUSE_TOKEN_KEYS": "k" * 32,
}


@pytest.mark.parametrize("command", ["backup", "restore"])
async def test_sigterm_leaves_no_scratch_folder(tmp_path, command):
    scratch, file = tmp_path / "scratch", tmp_path / "backup.zip"
    scratch.mkdir()
    with RedisNode(tmp_path, "repl-diskless-sync-delay 0") as redis:
        variables = redis.variables | _SECRETS
        await brewhouse("backup", file, **variables)
        assert not list(redis.folder.glob("*.rdb"))
        redis.pause()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "brewhouse_cli", command),
            scratch / "backup.zip" if command == "backup" else file,
            env=os.environ
            | variables
            | {"TMPDIR": str(scratch), "BREWHOUSE_REDIS_TIMEOUT_SECONDS": "600"},
        )
        await wait_until(lambda: any(scratch.glob("*brewhouse-*")), "the scratch folder")
        process.terminate()
        assert await process.wait() != 0
        redis.resume()
    assert not list(scratch.iterdir())


async def test_a_deleted_name_leaves_the_files_of_every_redis_node(start_stack, tmp_path):
    name = new_id()

    def files_with_the_name():
        files = [file for file in tmp_path.rglob("*") if file.suffix in (".aof", ".rdb")]
        return [file for file in files if name.encode() in file.read_bytes()]

    with SentinelGroup(tmp_path, sentinels=1) as group:
        for node in group.nodes:
            node.client.config_set("rdbcompression", "no")
        async with start_stack(redis=group).client() as client:
            await client.sign_in_as_guest(name)
            for node in group.nodes:
                node.client.save()
            assert len(files_with_the_name()) == 2 * len(group.nodes)
            await client.player.delete_account()

        await wait_until(lambda: not files_with_the_name(), "the rewrites", ignoring=OSError)
