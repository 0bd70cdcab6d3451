"""Redis behind an ACL, or behind TLS with a certificate for its name alone."""

import re
from functools import partial

import pytest
from structlog.testing import capture_logs

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.ports import free_port
from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store
from brewhouse_server.store.checks import wait_until_fit
from brewhouse_server.tasks import start_loop, stop_task
from tests.cli.backups.commands import SECRETS, brewhouse, start_game
from tests.support.certificates import self_signed
from tests.support.redis_servers import RedisNode
from tests.support.tools import ROOT
from tests.support.waiting import wait_until

USER = {"BREWHOUSE_REDIS_USERNAME": "brewhouse", "BREWHOUSE_REDIS_PASSWORD": "PASSWORD"}


def documented_users():
    return re.findall(r"^user .*", (ROOT / "docs/redis-access.md").read_text(), re.MULTILINE)


@pytest.mark.slow
async def test_the_documented_acl_is_enough_and_one_without_channels_is_refused(
    start_stack, tmp_path
):
    with RedisNode(tmp_path, *documented_users()) as redis:
        stack = start_stack(redis=redis, settings=USER)
        async with stack.client() as client:
            await client.sign_in_as_guest("Ada")
            await client.game.resign_game(game_id=await start_game(client))
            await client.player.delete_account()
        await wait_until(lambda: redis.client.info()["aof_rewrites"], "the deletion's rewrite")
        stack.stop()
        operator = stack.settings | {"BREWHOUSE_REDIS_USERNAME": "brewhouse-backup"}
        await brewhouse("backup", tmp_path / "backup.zip", **operator)
        redis.client.flushall()
        await brewhouse("restore", tmp_path / "backup.zip", **operator)
        assert redis.client.acl_log() == []

        redis.client.execute_command("ACL", "SETUSER", "brewhouse", "resetchannels")
        assert "&*" in await brewhouse("doctor", status=1, **stack.settings)
        assert "&*" in await brewhouse("engine", status=1, **stack.settings)


@pytest.mark.parametrize("rule", ["resetchannels", "-subscribe", "-publish"])
async def test_a_user_who_cannot_signal_is_refused_at_start(tmp_path, rule):
    with RedisNode(tmp_path, f"user brewhouse on >secret ~* &* +@all {rule}") as redis:
        user = {"redis_username": "brewhouse", "redis_password": "secret"}
        async with Store(RedisSettings(redis_addresses=redis.address, **user)) as store:
            with pytest.raises(BrewhouseError, match=r"&\*"):
                await wait_until_fit(store, "engine", 1)


async def test_a_failure_is_logged_with_its_reason():
    async with Store(RedisSettings(redis_addresses=f"127.0.0.1:{free_port()}")) as store:
        with capture_logs() as logs:
            loops = [
                start_loop("start", lambda: wait_until_fit(store, "engine", 1), 1),
                start_loop("work", store.check, 1),
            ]
            await wait_until(lambda: len(logs) >= 3, "each to be logged")
            for loop in loops:
                await stop_task(loop)

    assert all("Connect call failed" in line.get("error", "") for line in logs), logs


async def is_refused_as_another(store):
    with pytest.raises(ApiError) as refusal:
        await store.call("PING")
    return "mismatch" in describe(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["localhost", "elsewhere.test"])
async def test_a_cluster_node_known_by_ip_must_prove_a_configured_name(tmp_path, name):
    certificate, key = self_signed(tmp_path, only_name=name)
    port = free_port()
    config = [f"tls-port {port}", f'tls-cert-file "{certificate}"', f'tls-key-file "{key}"']
    config += ["tls-auth-clients no", "tls-cluster yes", f'tls-ca-cert-file "{certificate}"']
    config += ["cluster-enabled yes", f"cluster-port {free_port()}"]
    with RedisNode(tmp_path, *config, "cluster-announce-ip 127.0.0.1") as redis:
        redis.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        given = {"mode": "cluster", "addresses": f"localhost:{port}", "tls": "on"}
        given |= {"ca_file": str(certificate), "min_replicas": "0"}
        async with Store(RedisSettings(**{f"redis_{k}": v for k, v in given.items()})) as store:
            if name != "localhost":
                await wait_until(partial(is_refused_as_another, store), "the refusal")
                return
            await wait_until(lambda: store.call("PING"), "an answer", ignoring=ApiError)
            assert await store.primaries() == [("127.0.0.1", port)]
            await wait_until(lambda: store.call("SET", "a", 1), "the slots", ignoring=ApiError)
        variables = {f"BREWHOUSE_REDIS_{k.upper()}": v for k, v in given.items()}
        await brewhouse("backup", tmp_path / "backup.zip", **variables, **SECRETS)
