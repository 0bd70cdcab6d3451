"""A real Prometheus, set up by the shipped files, finds the services and watches them play."""

import functools
import json
import re
import subprocess

import httpx
import pytest
import yaml

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import free_port
from tests.deploy.manifests import resources
from tests.support.crowd import Crowd
from tests.support.stacks import InspectableStack
from tests.support.tools import ROOT, tool
from tests.support.waiting import block_until, wait_until

pytestmark = pytest.mark.deploy

FILES = ROOT / "deploy/monitoring/prometheus"
JOBS = ["brewhouse-engine", "brewhouse-gateway", "brewhouse-matchmaking"]


def alert_queries():
    groups = yaml.safe_load((FILES / "alerts.yml").read_text())["groups"]
    return [rule["expr"] for group in groups for rule in group["rules"]]


def dashboard_queries():
    panels = json.loads((FILES.parent / "grafana/brewhouse.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel.get("targets", [])]
    return [query.replace("$__rate_interval", "1m") for query in queries]


@pytest.fixture(scope="module")
def services():
    with InspectableStack() as stack:
        yield stack


def register_pod(api_server, service):
    """Tells the API server of a pod, made from the real template, at the service's own port."""
    pod = resources("production", "Deployment")[service.name.split("-")[0]]["spec"]["template"]
    pod["metadata"] |= {"name": service.name, "namespace": "brewhouse"}
    for port in pod["spec"]["containers"][0]["ports"]:
        if port["name"] == "ops":
            port["containerPort"] = service.ops_port
    api_server.apply(json.dumps({"apiVersion": "v1", "kind": "Pod", **pod})).check_returncode()
    status = json.dumps({"status": {"podIP": "127.0.0.1"}})
    patch = ("patch", "pod", service.name, "--subresource=status", "-p", status)
    api_server.kubectl("-n", "brewhouse", *patch).check_returncode()


@pytest.fixture(scope="module")
def prometheus(api_server, services, tmp_path_factory):
    """Asks Prometheus's API, and gives the reply's data."""
    api_server.apply((ROOT / "deploy/k8s/base/namespace.yaml").read_text()).check_returncode()
    for service in services.services:
        register_pod(api_server, service)

    config = yaml.safe_load((FILES / "kubernetes.yml").read_text())
    config["global"] = {"evaluation_interval": "1s"}
    config["rule_files"] = [str(FILES / name) for name in config["rule_files"]]
    (scrape,) = config["scrape_configs"]
    scrape["scrape_interval"] = "2s"
    scrape["kubernetes_sd_configs"][0] |= {
        "api_server": api_server.url,
        "authorization": {"credentials": api_server.token},
        "tls_config": {"ca_file": str(api_server.certificate)},
    }
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    command = [
        tool("prometheus"),
        f"--config.file={folder / 'config.yml'}",
        f"--storage.tsdb.path={folder / 'data'}",
        f"--web.listen-address={address}",
    ]
    server = Child("prometheus", command, folder / "log")
    server.start()
    with httpx.Client(base_url=f"http://{address}/api/v1/", trust_env=False) as api:

        def ask(path, **parameters):
            return api.get(path, params=parameters).raise_for_status().json()["data"]

        def jobs():
            return sorted(s["metric"]["job"] for s in ask("query", query="up == 1")["result"])

        try:
            block_until(lambda: jobs() == JOBS, "three targets", ignoring=httpx.HTTPError)
            yield ask
        finally:
            server.kill()


async def test_every_query_runs_and_names_only_metrics_that_exist(prometheus, services):
    async with Crowd(functools.partial(services.client, grpc=True)) as players:
        await players.plays_on()

    def empty_graphs():
        return [q for q in dashboard_queries() if not prometheus("query", query=q)["result"]]

    await wait_until(lambda: not empty_graphs(), f"data for {empty_graphs()}", timeout=30)
    # A counter with labels has no sample until it counts, but its metadata is scraped.
    known = {*prometheus("label/__name__/values"), *prometheus("metadata")}
    for query in alert_queries() + dashboard_queries():
        prometheus("query", query=query)
        assert set(re.findall(r"(?<![\w:])(?:brewhouse|process)_\w+", query)) <= known, query
    assert not [alert for alert in prometheus("alerts")["alerts"] if alert["state"] == "firing"]


def test_metrics_follow_prometheus_conventions(services):
    for service in services.services:
        text = httpx.get(f"{service.ops_url}/metrics", trust_env=False).text
        command = [tool("promtool"), "check", "metrics"]
        lint = subprocess.run(command, input=text, capture_output=True, text=True)
        assert lint.returncode == 0, lint.stdout + lint.stderr


def test_killing_an_engine_fires_its_alert(prometheus, services):
    services.engines[0].kill()

    def firing():
        alerts = prometheus("alerts")["alerts"]
        return [a["labels"] for a in alerts if a["state"] == "firing"]

    (labels,) = block_until(firing, "an alert", timeout=90)
    assert (labels["alertname"], labels["instance"]) == ("BrewhouseReplicaDown", "engine-1")


@pytest.mark.parametrize("command", ["test rules alerts.test.yml", "check config prometheus.yml"])
def test_promtool_passes(command):
    ran = subprocess.run(
        [tool("promtool"), *command.split()], cwd=FILES, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
