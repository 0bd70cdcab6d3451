"""What a real API server, and a careful reader, make of each overlay."""

import json
import shutil
import subprocess

import pytest
import yaml

from brewhouse_cli.stack.secret_files import format_variables, new_secrets
from tests.deploy.manifests import OVERLAYS, build, resources
from tests.support.tools import ROOT, tool

pytestmark = pytest.mark.deploy


@pytest.fixture(scope="module")
def cluster(api_server):
    namespace = (ROOT / "deploy/k8s/base/namespace.yaml").read_text()
    assert api_server.apply(namespace).returncode == 0
    return api_server


def pods(overlay):
    workloads = resources(overlay, "Deployment", "StatefulSet")
    return {name: workload["spec"]["template"] for name, workload in workloads.items()}


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_passes_strictly_in_a_restricted_namespace(cluster, overlay):
    applied = cluster.apply(build(f"deploy/k8s/overlays/{overlay}"), "--dry-run=server")
    assert (applied.returncode, applied.stderr) == (0, "")
    assert "deployment.apps/gateway created" in applied.stdout


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [({"hostNetwork": True}, "violate PodSecurity"), ({"hostNetwrk": True}, "unknown field")],
)
def test_that_check_fails_a_faulty_manifest(cluster, fault, complaint):
    engine = resources("dev", "Deployment")["engine"]
    engine["spec"]["template"]["spec"] |= fault
    applied = cluster.apply(json.dumps(engine), "--dry-run=server")
    assert applied.returncode != 0
    assert complaint in applied.stderr


def test_the_generated_secrets_are_the_ones_that_pods_ask_for(cluster, tmp_path):
    file = tmp_path / "secrets.env"
    file.write_text(format_variables(new_secrets()))
    create = ("create", "secret", "generic", "brewhouse-secrets", f"--from-env-file={file}")
    made = json.loads(cluster.kubectl("-n", "brewhouse", *create, "-o", "json").stdout)
    asked = {
        reference["key"]
        for pod in pods("production").values()
        for container in pod["spec"]["containers"]
        for variable in container["env"]
        if (reference := variable.get("valueFrom", {}).get("secretKeyRef"))
        and reference["name"] == made["metadata"]["name"]
    }
    assert asked == made["data"].keys()


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_holds_no_secret_and_bounds_and_probes_every_container(overlay):
    assert not resources(overlay, "Secret")
    for pod in pods(overlay).values():
        for container in pod["spec"]["containers"]:
            assert {"startupProbe", "readinessProbe", "livenessProbe"} <= container.keys()
            for kind in ("requests", "limits"):
                assert container["resources"][kind].keys() == {"cpu", "memory"}


def test_only_the_gateways_two_ports_are_open_to_everyone():
    policies = resources("production", "NetworkPolicy")
    closed = policies["closed-by-default"]["spec"]["podSelector"]["matchLabels"]
    for pod in pods("production").values():
        assert closed.items() <= pod["metadata"]["labels"].items()
    public = [
        (policy["spec"]["podSelector"], rule["ports"])
        for policy in policies.values()
        for rule in policy["spec"].get("ingress", [])
        if "from" not in rule
    ]
    gateway = {"matchLabels": {"app.kubernetes.io/name": "gateway"}}
    assert public == [(gateway, [{"port": 8080}, {"port": 50051}])]


def test_production_has_spare_replicas_and_a_budget_for_everything():
    assert resources("production", "PodDisruptionBudget").keys() == pods("production").keys()
    autoscalers = resources("production", "HorizontalPodAutoscaler")
    assert autoscalers.keys() == resources("production", "Deployment").keys()
    assert min(scaler["spec"]["minReplicas"] for scaler in autoscalers.values()) >= 2


def test_production_can_roll_on_three_nodes_of_two_cpus():
    def millicores(pod):
        requests = (each["resources"]["requests"]["cpu"] for each in pod["spec"]["containers"])
        return sum(int(request.removesuffix("m")) for request in requests)

    # A rollout adds a pod, and the one that it last replaced may still be draining.
    autoscalers = resources("production", "HorizontalPodAutoscaler")
    counts = {name: each["spec"]["minReplicas"] + 2 for name, each in autoscalers.items()}
    needed = sum(counts.get(name, 3) * millicores(pod) for name, pod in pods("production").items())
    left_by_the_system = 1600
    assert needed <= 3 * left_by_the_system


def test_the_operators_monitor_selects_the_three_services():
    built = {each["kind"]: each for each in yaml.safe_load_all(build("deploy/monitoring"))}
    monitor = built["PodMonitor"]["spec"]
    selected = {
        name: [port["name"] for port in pod["spec"]["containers"][0]["ports"]]
        for name, pod in pods("production").items()
        if monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    }
    assert selected.keys() == {"engine", "matchmaking", "gateway"}
    assert all(monitor["podMetricsEndpoints"][0]["port"] in ports for ports in selected.values())


def test_compose_needs_the_secrets_and_mounts_only_what_exists(tmp_path):
    file = tmp_path / ".env"
    command = [tool("docker-compose"), "--env-file", file, "config", "--format=json"]
    file.write_text("")
    refused = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert refused.returncode != 0
    assert "brewhouse secrets" in refused.stderr

    file.write_text(format_variables(new_secrets()))
    services = json.loads(subprocess.check_output(command, cwd=ROOT))["services"]
    mounts = [mount for service in services.values() for mount in service.get("volumes", [])]
    sources = [ROOT / mount["source"] for mount in mounts if mount["type"] == "bind"]
    assert sources
    assert all(source.exists() for source in sources)


def test_the_manuals_overlay_gives_ruleset_files_to_engines_and_backups(tmp_path):
    manual = (ROOT / "docs/rulesets.md").read_text("utf-8")
    added = yaml.safe_load(manual.split("```yaml")[1].split("```")[0])
    folder = shutil.copytree(ROOT / "deploy/k8s", tmp_path / "k8s") / "overlays/production"
    overlay = yaml.safe_load((folder / "kustomization.yaml").read_text())
    overlay = {key: overlay[key] + added[key] if key in added else overlay[key] for key in overlay}
    (folder / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    for name in ("house.toml", "club.toml"):
        (folder / name).touch()

    built = {(r["kind"], r["metadata"]["name"]): r for r in yaml.safe_load_all(build(folder))}
    (files,) = [name for _, name in built if name.startswith("brewhouse-rulesets-")]
    for workload in (
        built["Deployment", "engine"],
        built["CronJob", "backup"]["spec"]["jobTemplate"],
    ):
        pod = workload["spec"]["template"]["spec"]
        assert {"name": "rulesets", "configMap": {"name": files}} in pod["volumes"]
        assert pod["containers"][0]["volumeMounts"][-1]["mountPath"] == "/rulesets"
