"""Files that must not keep a secret or a deleted name."""

import asyncio
import os
import sys
from functools import partial
from unittest.mock import ANY

import pytest

from brewhouse.ids import new_id
from brewhouse_server.journal import keys as journal_keys
from tests.cli.backups.commands import SECRETS, brewhouse
from tests.support.redis_servers import SENTINEL_GROUP, RedisNode, SentinelGroup
from tests.support.stacks import metric
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

LAST_BACKUP = "brewhouse_last_backup_timestamp_seconds"


@pytest.mark.parametrize("command", ["backup", "restore"])
async def test_sigterm_leaves_no_draft_or_scratch_folder(tmp_path, command):
    scratch, file = tmp_path / "scratch", tmp_path / "backup.zip"
    scratch.mkdir()
    with RedisNode(tmp_path) as redis:
        variables = redis.variables | SECRETS
        await brewhouse("backup", file, **variables)
        redis.client.config_set("repl-diskless-sync-delay", 100)
        if command == "restore":
            redis.pause()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "brewhouse_cli", command),
            scratch / "backup.zip" if command == "backup" else file,
            env=os.environ
            | variables
            | {"TMPDIR": str(scratch), "BREWHOUSE_REDIS_TIMEOUT_SECONDS": "600"},
        )
        await wait_until(lambda: any(scratch.glob(".b*")), "the draft or the scratch folder")
        process.terminate()
        assert await process.wait() != 0
        redis.resume()
    assert not list(scratch.iterdir())


async def test_a_redis_that_syncs_by_disk_is_left_with_no_dump_and_as_it_was(tmp_path):
    with RedisNode(tmp_path, "repl-diskless-sync no") as redis:
        await brewhouse("backup", tmp_path / "backup.zip", **redis.variables, **SECRETS)

        assert not list(redis.folder.glob("*.rdb"))
        assert redis.client.config_get("repl-diskless-sync") == {"repl-diskless-sync": "no"}


async def test_a_backup_is_no_replica_to_the_gauges_the_doctor_or_the_sentinels(
    start_stack, tmp_path
):
    with SentinelGroup(tmp_path, sentinels=1, password="secret") as group:
        stack, primary, sentinel = start_stack(redis=group), group.primary, group.sentinels[0]
        primary.client.config_set("repl-diskless-sync-delay", 100)
        backing_up = asyncio.create_task(brewhouse("backup", tmp_path / "b.zip", **stack.settings))
        await wait_until(lambda: primary.client.info()["connected_slaves"] == 2, "the backup")
        # It finds the replicas again from one INFO, which has the backup too.
        sentinel.client.execute_command("SENTINEL", "RESET", SENTINEL_GROUP)
        known = await wait_until(lambda: sentinel.client.sentinel_slaves(SENTINEL_GROUP), "INFO")
        primary.client.hset(journal_keys.DEPLOYMENT, "last_backup_ms", 1000)
        gauge = partial(metric, stack.engines[0])
        await wait_until(lambda: gauge(LAST_BACKUP) == 1, "the gauges")
        primary.client.hset(journal_keys.DEPLOYMENT, "last_backup_ms", 2000)
        await wait_until(lambda: gauge(LAST_BACKUP) == 2, "a whole round of the gauges")

        assert [one["port"] for one in known] == [group.replicas[0].port]
        assert gauge("brewhouse_redis_replicas") == 1
        assert "has 1 replica," in await brewhouse("doctor", status=ANY, **stack.settings)
        primary.client.config_set("repl-diskless-sync-delay", 0)
        await backing_up
        await wait_until(lambda: gauge(LAST_BACKUP) > 1e9, "the backup's time")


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
