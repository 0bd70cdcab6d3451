import os

import pytest
from typer.testing import CliRunner

from brewhouse.errors import BrewhouseError
from brewhouse_cli.doctor.findings import Verdict
from brewhouse_cli.doctor.redis_checks import check_redis
from brewhouse_cli.doctor.setting_checks import check_settings
from brewhouse_cli.main import app
from brewhouse_cli.stack.ports import free_port
from brewhouse_cli.stack.secret_files import new_secrets
from tests.support.redis_servers import RedisNode


@pytest.fixture
def environment(monkeypatch):
    """A copy, which the command may change."""
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return os.environ


async def complaints(environment, node, **more):
    environment.update(node.variables | more)
    return [finding async for finding in check_redis() if finding.verdict is not Verdict.OK]


async def test_a_sound_redis_passes(environment, tmp_path):
    with RedisNode(tmp_path, password="open", tls=True) as node:
        assert await complaints(environment, node) == []


@pytest.mark.parametrize(
    ("config", "variables", "verdict", "advice"),
    [
        ("appendonly no", {}, Verdict.FAIL, "set appendonly yes"),
        ("appendfsync everysec", {}, Verdict.FAIL, "has appendfsync everysec"),
        ("maxmemory-policy allkeys-lru", {}, Verdict.FAIL, "set it to noeviction"),
        ("maxmemory 1", {}, Verdict.FAIL, "raise maxmemory"),
        ('rename-command CONFIG ""', {}, Verdict.WARN, "hides its configuration"),
        ("", {"BREWHOUSE_REDIS_MIN_REPLICAS": "1"}, Verdict.FAIL, "has 0 replicas"),
        ("", {"BREWHOUSE_REDIS_PASSWORD": "wrong"}, Verdict.FAIL, "refused the password"),
    ],
)
async def test_each_fault_of_redis_gets_its_advice(
    environment, tmp_path, config, variables, verdict, advice
):
    with RedisNode(tmp_path, config, password="open") as node:
        (finding,) = await complaints(environment, node, **variables)
    assert finding.verdict is verdict
    assert advice in finding.sentence


async def test_a_replica_must_be_waited_for_and_as_safe_as_its_primary(environment, tmp_path):
    with (
        RedisNode(tmp_path) as primary,
        RedisNode(tmp_path, f"replicaof 127.0.0.1 {primary.port}", "appendonly no") as replica,
    ):
        primary.wait_for_replicas(1)
        unwaited, unsafe = await complaints(environment, primary, BREWHOUSE_REDIS_MIN_REPLICAS="0")
    assert "a failover loses moves" in unwaited.sentence
    assert f"{replica.address} would lose moves" in unsafe.sentence


def test_it_finds_a_missing_secret_a_missing_ruleset_and_a_misspelling(environment, tmp_path):
    environment.update(new_secrets(), BREWHOUSE_RATE_LIMIT="off")
    environment["BREWHOUSE_RULESET_FILES"] = str(tmp_path / "gone.toml")
    del environment["BREWHOUSE_TOKEN_KEYS"]
    engine, gateway, typo = (f.sentence for f in check_settings(["engine", "gateway"]))
    assert "gone.toml" in engine
    assert "BREWHOUSE_TOKEN_KEYS is not set" in gateway
    assert typo.endswith("did you mean BREWHOUSE_RATE_LIMITS?")


def doctor(*arguments):
    return CliRunner().invoke(app, ["doctor", *arguments], catch_exceptions=False)


def test_it_reaches_every_service_of_a_running_stack_and_shows_no_secret(environment, stack):
    said = doctor("--data-dir", str(stack.folder.path)).stdout
    assert said.count(" is ready.") == 3
    assert "Rate limits are off" in said
    assert not any(stack.settings.get(name, "unset!") in said for name in new_secrets())


def test_it_tells_another_token_from_a_service_that_is_down(environment, stack):
    nowhere = f"127.0.0.1:{free_port()}"
    environment.update(stack.settings, BREWHOUSE_SERVICE_TOKEN="x" * 32)
    environment["BREWHOUSE_MATCHMAKING_ADDRESSES"] = nowhere
    ran = doctor("--server", nowhere)
    assert ran.exit_code == 1
    assert "has another BREWHOUSE_SERVICE_TOKEN" in ran.stdout
    assert ran.stdout.count(f"{nowhere} doesn't answer") == 2


def test_with_nothing_set_and_nothing_running_it_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BrewhouseError, match="No Brewhouse is running"):
        doctor()
