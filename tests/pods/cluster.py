"""The production overlay, made small, in a namespace of its own on a real cluster."""

import json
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
        self._kubectl = ["kubectl", "--context", context, "--namespace", NAMESPACE]

    def kubectl(self, *arguments, stdin=None):
        command = [*self._kubectl, *arguments]
        return subprocess.run(
            command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE
        ).stdout

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "--output=json"))

    def create(self):
        """Fails if the namespace is there already, so that nobody's deployment is touched."""
        self.kubectl("create", "namespace", NAMESPACE, "--save-config")
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "brewhouse-secrets"}}
        self.kubectl("create", "-f-", stdin=json.dumps(secret | {"stringData": new_secrets()}))

    def delete(self):
        self.kubectl("delete", "namespace", NAMESPACE)

    def apply(self, image, source=ROOT):
        overlay = self.kubectl("kustomize", source / "deploy/k8s/overlays/production")
        resources = [each for each in yaml.safe_load_all(overlay) if each["kind"] not in _LEFT_OUT]
        for resource in resources:
            _make_small(resource, image)
        self.kubectl("apply", "-f-", stdin=yaml.safe_dump_all(resources))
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


def _make_small(resource, image):
    metadata, spec = resource["metadata"], resource.get("spec", {})
    metadata["name" if resource["kind"] == "Namespace" else "namespace"] = NAMESPACE
    match resource["kind"]:
        case "ConfigMap" if metadata["name"].startswith("brewhouse-settings"):
            resource["data"]["BREWHOUSE_RATE_LIMITS"] = "off"
        case "Service" if metadata["name"].startswith("gateway"):
            spec["type"] = "NodePort"
        case "Deployment":
            spec["replicas"] = 2
            spec["template"]["spec"]["containers"][0]["image"] = image
    for container in spec.get("template", {}).get("spec", {}).get("containers", []):
        container["resources"]["requests"] = {"cpu": "50m", "memory": "64Mi"}
