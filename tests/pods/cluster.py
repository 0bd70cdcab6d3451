"""The production overlay, at its least size, in a namespace of its own on a real cluster."""

import json
import re
import subprocess

import yaml

from brewhouse_cli.stack.secret_files import new_secrets
from tests.support.tools import ROOT
from tests.support.waiting import block_until

NAMESPACE = "brewhouse-trial"
SERVICES = ("engine", "matchmaking", "gateway")
REDIS_PODS = ("redis-0", "redis-1", "redis-2")
PATIENCE = 420

_LEFT_OUT = {"HorizontalPodAutoscaler", "Ingress"}


class Cluster:
    def __init__(self, context):
        self.command = ["kubectl", "--context", context, "--namespace", NAMESPACE]
        self.secrets = new_secrets()
        self.settings = {"BREWHOUSE_RATE_LIMITS": "off"}

    def kubectl(self, *arguments, stdin=None):
        command = [*self.command, *arguments]
        return subprocess.run(
            command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE
        ).stdout

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "--output=json"))

    def create(self):
        """Fails if the namespace is there already, so that nobody's deployment is touched."""
        self.kubectl("create", "namespace", NAMESPACE, "--save-config")
        self.create_secret("brewhouse-secrets", self.secrets)

    def create_secret(self, name, values):
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}
        self.kubectl("create", "-f-", stdin=json.dumps(secret | {"stringData": values}))

    def delete(self):
        self.kubectl("delete", "namespace", NAMESPACE)

    def apply(self, image, source=ROOT):
        overlay = self.kubectl("kustomize", source / "deploy/k8s/overlays/production")
        built = list(yaml.safe_load_all(overlay))
        sizes = {
            each["metadata"]["name"]: each["spec"]["minReplicas"]
            for each in built
            if each["kind"] == "HorizontalPodAutoscaler"
        }
        resources = [each for each in built if each["kind"] not in _LEFT_OUT]
        for resource in resources:
            _adapt(resource, image, sizes, self.settings)
        self.kubectl("apply", "-f-", stdin=yaml.safe_dump_all(resources))
        self.wait_for_rollouts()

    def wait_for_rollouts(self):
        for workload in ("statefulset/redis", *(f"deployment/{name}" for name in SERVICES)):
            self.kubectl("rollout", "status", workload)

    def gateway(self, host=None):
        """Its HTTP and gRPC addresses: the Services' own, or their ports on the node `host`."""
        specs = [self.get("service", name)["spec"] for name in ("gateway", "gateway-grpc")]
        return [
            f"{host}:{spec['ports'][0]['nodePort']}"
            if host
            else f"{spec['clusterIP']}:{spec['ports'][0]['port']}"
            for spec in specs
        ]

    def node_of(self, pod):
        return self.get("pod", pod)["spec"]["nodeName"]

    def redis(self, pod, *command):
        return self.kubectl("exec", pod, "--container=redis", "--", *command)

    def empty(self, pod):
        self.redis(pod, "rm", "-rf", "appendonlydir", "dump.rdb")

    def run_an_admin_command(self):
        """As the runbook says to."""
        pod = self.get("pods", "--selector=app.kubernetes.io/name=gateway")["items"][0]
        brewhouse = ("exec", pod["metadata"]["name"], "--container=brewhouse", "--", "brewhouse")
        signed_in = self.kubectl(*brewhouse, "login", "--name=Operator")
        self.kubectl(*brewhouse, "admin", "appoint", re.search(r"\((\S+)\)", signed_in)[1])
        return self.kubectl(*brewhouse, "admin", "broken-games")

    def wait_until_whole(self):
        """Every pod is ready, and a failover could happen. Returns the primary's pod."""
        return block_until(
            self._primary_if_whole,
            "every pod to be ready, and failover to be released",
            timeout=PATIENCE,
            ignoring=subprocess.CalledProcessError,
        )

    def _primary_if_whole(self):
        pods = self.get("pods")["items"]
        if not all(map(_is_ready, pods)) or len(pods) < len(REDIS_PODS) + 2 * len(SERVICES):
            return None
        ask = "REDISCLI_AUTH=$SENTINEL_PASSWORD redis-cli -p 26379 sentinel master brewhouse"
        views = set()
        for pod in REDIS_PODS:
            words = self.redis(pod, "sh", "-c", ask).splitlines()
            view = dict(zip(words[::2], words[1::2], strict=True))
            views.add((view["ip"].split(".")[0], view["quorum"], view["flags"]))
        (primary, *state), *others = views
        return primary if state == ["2", "master"] and not others else None


def _is_ready(pod):
    conditions = {each["type"]: each["status"] for each in pod["status"].get("conditions", [])}
    return conditions.get("Ready") == "True" and "deletionTimestamp" not in pod["metadata"]


def _adapt(resource, image, sizes, settings):
    """Requests for CPU stay as they are, to show that the nodes have room for a rollout."""
    metadata, spec = resource["metadata"], resource.get("spec", {})
    metadata["name" if resource["kind"] == "Namespace" else "namespace"] = NAMESPACE
    match resource["kind"]:
        case "ConfigMap" if metadata["name"].startswith("brewhouse-settings"):
            resource["data"] |= settings
        case "CronJob":
            spec["suspend"] = True
        case "Service" if metadata["name"].startswith("gateway"):
            spec["type"] = "NodePort"
        case "Deployment":
            spec["replicas"] = sizes[metadata["name"]]
    pod = spec.get("jobTemplate", resource).get("spec", {}).get("template", {}).get("spec", {})
    for container in pod.get("initContainers", []) + pod.get("containers", []):
        container["resources"]["requests"]["memory"] = "32Mi"
        if "brewhouse" in container["image"]:
            container["image"] = image
