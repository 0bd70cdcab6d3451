"""The manifests' own commands, settings, scripts and probes, run as local processes."""

import asyncio
import os
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest
import redis

from brewhouse.client import Client
from tests.deploy.local_pods import LocalCluster
from tests.support.crowd import Crowd
from tests.support.stacks import metric
from tests.support.waiting import block_until, wait_until

pytestmark = pytest.mark.deploy

SERVICES = ("engine", "matchmaking", "gateway")


@pytest.fixture(scope="module")
def running_production(tmp_path_factory):
    with LocalCluster("production", tmp_path_factory.mktemp("production")) as cluster:
        cluster.apply()
        yield cluster


@pytest.fixture
def production(running_production):
    """Healthy again, whatever the last test did, and known to be by every Sentinel."""
    cluster = running_production
    for pod in cluster.pods.values():
        pod.start()
    block_until(lambda: settled(cluster), "the cluster to settle", ignoring=redis.RedisError)
    return cluster


def settled(cluster):
    for pod in cluster.replicas("redis"):
        watcher = sentinel(pod)
        # A backup shows as a replica with no port.
        replicas = [one for one in watcher.sentinel_slaves("brewhouse") if one["port"]]
        peers = watcher.sentinel_sentinels("brewhouse")
        if [r.get("master-link-status") for r in replicas] != ["ok", "ok"] or len(peers) != 2:
            return False
        if watcher.sentinel_master("brewhouse")["quorum"] != 2:
            return False
        if not all(replica["slave-priority"] for replica in replicas):
            return False
        if any(each["is_sdown"] or each["is_disconnected"] for each in replicas + peers):
            return False
    return all(pod.passes("readinessProbe") for pod in cluster.pods.values()) and all(
        map(finds_every_service, cluster.replicas("gateway"))
    )


def finds_every_service(gateway):
    """Its probe leaves matchmaking out, whose name it may not have looked up again yet."""
    return httpx.get(f"{gateway.ops_url}/readyz", trust_env=False).is_success


def node(pod):
    return redis.Redis(pod.ip, password=pod.cluster.secrets["BREWHOUSE_REDIS_PASSWORD"], retry=None)


def sentinel(pod):
    password = pod.cluster.secrets["BREWHOUSE_REDIS_SENTINEL_PASSWORD"]
    return redis.Redis(pod.ip, 26379, password=password, retry=None, decode_responses=True)


def primary(cluster):
    up = [pod for pod in cluster.replicas("redis") if pod.passes("readinessProbe")]
    return next((pod for pod in up if node(pod).info()["role"] == "master"), None)


def crowd(cluster):
    gateway = cluster.pods["gateway-0"]
    grpc_address = gateway.url("grpc").removeprefix("http://")
    return Crowd(lambda: Client(gateway.url("http"), grpc_address=grpc_address))


async def test_dev_passes_its_probes_and_plays_a_game(tmp_path):
    with LocalCluster("dev", tmp_path) as cluster:
        cluster.apply()
        for pod in cluster.pods.values():
            assert pod.passes("startupProbe")
            assert pod.passes("livenessProbe")
        async with crowd(cluster) as players:
            pass
        assert len(players.finished[0].result.standings) == 2


def test_doctor_passes_inside_a_production_pod(production):
    gateway = production.pods["gateway-0"]
    command = ("brewhouse", "doctor", "gateway", "--server", gateway.url("http"))
    doctor = gateway.containers["brewhouse"].run(*command)
    assert doctor.returncode == 0, doctor.stdout + doctor.stderr
    assert "2 replicas" in doctor.stdout


def test_a_backup_needs_only_the_secrets_and_the_primarys_port(production, tmp_path):
    variables = production.secrets | {"BREWHOUSE_REDIS_ADDRESSES": f"{primary(production).ip}:6379"}
    command = [sys.executable, "-m", "brewhouse_cli", "backup", tmp_path / "backup.zip"]
    subprocess.run(command, env=os.environ | variables, check=True)
    assert "manifest.json" in zipfile.ZipFile(tmp_path / "backup.zip").namelist()


async def test_play_goes_on_without_the_primarys_pod_which_returns_as_a_replica(production):
    old = primary(production)
    async with crowd(production) as players:
        await players.plays_on()
        await asyncio.to_thread(old.kill)
        await players.plays_on()
        old.start()
        await wait_until(lambda: old.passes("readinessProbe"), "the pod to return")
    assert node(old).info()["role"] == "slave"
    assert players.rewinds == 0
    assert len(players.finished[0].result.standings) == 2


@pytest.mark.parametrize("volume", ["empty", "stale"])
async def test_a_primary_that_returns_without_its_data_erases_nothing(production, tmp_path, volume):
    old = primary(production)
    if volume == "stale":
        shutil.copytree(old.volume("data") / "appendonlydir", tmp_path / "appendonlydir")
    async with Client(production.pods["gateway-0"].url("http")) as client:
        await client.sign_in_as_guest("Kept")
        old.kill()
        shutil.rmtree(old.volume("data"))
        shutil.copytree(tmp_path, old.volume("data"), dirs_exist_ok=True)
        old.start()
        await wait_until(lambda: old.passes("readinessProbe"), "the pod to return")

        assert node(old).info()["role"] == "slave"
        assert (await client.player.get_account()).account.player.display_name == "Kept"


def test_a_redis_outage_fails_readiness_but_not_liveness_and_keeps_the_primary(production):
    before = primary(production)
    services = [pod for name in SERVICES for pod in production.replicas(name)]
    for pod in production.replicas("redis"):
        pod.kill()
    block_until(lambda: not any(pod.passes("readinessProbe") for pod in services))
    assert all(pod.passes("livenessProbe") and pod.passes("startupProbe") for pod in services)

    for pod in production.replicas("redis"):
        pod.start()
    block_until(lambda: all(pod.passes("readinessProbe") for pod in services))
    assert block_until(lambda: primary(production), "the primary to be ready") is before


def test_a_matchmaking_outage_leaves_the_gateway_in_rotation(production):
    gateway = production.pods["gateway-0"]
    for pod in production.replicas("matchmaking"):
        pod.kill()
    block_until(lambda: not finds_every_service(gateway))
    assert gateway.passes("readinessProbe")


async def test_new_replicas_behind_a_headless_service_get_traffic(production):
    engine, matchmaker = production.scale_up("engine"), production.scale_up("matchmaking")
    url = production.pods["gateway-0"].url("http")
    async with Client(url) as ada, Client(url) as bo:

        async def both_are_used():
            for client in (ada, bo):
                await client.sign_in_as_guest("Player")
                ticket = (await client.matchmaking.create_ticket(player_counts=[2])).ticket
            await bo.game.get_game(game_id=await bo.wait_for_match(ticket))
            looked = served(engine, "GameService/GetGame")
            return looked and served(matchmaker, "MatchmakingService/CreateTicket")

        await wait_until(both_are_used, "calls to reach the new pods")


def served(pod, method):
    return metric(pod, "brewhouse_calls_total", method=f"/brewhouse.v1.{method}", code="OK")
