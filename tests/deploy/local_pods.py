"""Runs an overlay's pods as local processes, with the manifests' commands, settings and probes.

A pod gets a loopback address of its own, in place of 0.0.0.0, so it keeps its real ports. The
cluster's names are in a hosts file, which only these processes see. Volumes are folders.
"""

import itertools
import os
import random
import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.redis_install import ensure_redis
from brewhouse_cli.stack.secret_files import new_secrets
from tests.deploy.manifests import resources
from tests.support.waiting import block_until

_NAMESPACE = "brewhouse"
_ENTER = """
mount --bind "$1/hosts" /etc/hosts && mount --bind "$1/nsswitch.conf" /etc/nsswitch.conf &&
cd "$2" && shift 2 && exec "$@"
"""


class LocalCluster:
    def __init__(self, overlay, folder):
        self.folder = folder
        self.secrets = new_secrets()
        self.config_maps = resources(overlay, "ConfigMap")
        self.pods = {}
        self._workloads = resources(overlay, "Deployment", "StatefulSet")
        self._services = resources(overlay, "Service")
        network = f"127.{random.randint(100, 250)}.{random.randint(0, 250)}"
        self._addresses = (f"{network}.{n}" for n in itertools.count(1))
        (folder / "hosts").write_text("127.0.0.1 localhost\n")
        (folder / "nsswitch.conf").write_text("passwd: files\nhosts: files\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for pod in self.pods.values():
            pod.kill()

    def apply(self):
        """Starts every workload, and waits until each pod passes its probes."""
        for name, workload in self._workloads.items():
            for _ in range(workload["spec"].get("replicas", 1)):
                self._schedule(name)
        for pod in self.pods.values():
            pod.start()
        block_until(self._all_ready, "every pod to be ready", timeout=120)

    def scale_up(self, workload):
        pod = self._schedule(workload)
        pod.start()
        block_until(self._all_ready, f"{pod.name} to be ready", timeout=120)
        return pod

    def replicas(self, workload):
        return [pod for name, pod in self.pods.items() if name.startswith(f"{workload}-")]

    def _schedule(self, workload):
        name = f"{workload}-{len(self.replicas(workload))}"
        template = self._workloads[workload]["spec"]["template"]
        pod = self.pods[name] = Pod(self, name, next(self._addresses), template)
        self._publish(pod, ready=False)
        return pod

    def _all_ready(self):
        ready = [pod for pod in self.pods.values() if pod.passes("readinessProbe")]
        for pod in ready:
            self._publish(pod, ready=True)
        for pod in self.pods.values():
            for container in pod.containers.values():
                assert container.running, container.log()
        return len(ready) == len(self.pods)

    def _publish(self, pod, *, ready):
        """Adds a cluster's records for this pod. A Service's own address is that of its pods."""
        for name, service in self._services.items():
            spec = service["spec"]
            selected = spec["selector"].items() <= pod.labels
            if selected and (ready or spec.get("publishNotReadyAddresses")):
                short = [f"{pod.name}.{name}", name]
                full = [f"{each}.{_NAMESPACE}.svc.cluster.local" for each in short]
                line = " ".join([pod.ip, *full, *short]) + "\n"
                with (self.folder / "hosts").open("r+") as hosts:
                    if line not in hosts.readlines():
                        hosts.write(line)


class Pod:
    def __init__(self, cluster, name, ip, template):
        self.cluster = cluster
        self.name = name
        self.ip = ip
        labels = template["metadata"]["labels"] | {"statefulset.kubernetes.io/pod-name": name}
        self.labels = labels.items()
        self.folder = cluster.folder / name
        for volume in template["spec"]["volumes"]:
            if "configMap" in volume:
                files = cluster.config_maps[volume["configMap"]["name"]]["data"]
                for file, text in files.items():
                    (self.volume(volume["name"]) / file).write_text(text)
        self.containers = {c["name"]: Container(self, c) for c in template["spec"]["containers"]}

    @property
    def ops_url(self):
        return self.url("ops")

    def url(self, port_name):
        return f"http://{self.ip}:{self.containers['brewhouse'].port(port_name)}"

    def volume(self, name):
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def start(self):
        for container in self.containers.values():
            container.start()

    def kill(self):
        for container in self.containers.values():
            container.kill()

    def stop(self):
        for container in self.containers.values():
            container.ask_to_stop()
        for container in self.containers.values():
            container.stop()

    def passes(self, probe):
        return all(container.passes(probe) for container in self.containers.values())


class Container(Child):
    def __init__(self, pod, spec):
        self._pod = pod
        self._spec = spec
        self._mounts = {m["mountPath"]: pod.volume(m["name"]) for m in spec["volumeMounts"]}
        command = self._inside(*spec["command"], *spec.get("args", []))
        log_file = pod.folder / f"{spec['name']}.log"
        super().__init__(f"{pod.name}/{spec['name']}", command, log_file, self._environment())

    def port(self, name):
        return next(p["containerPort"] for p in self._spec["ports"] if p["name"] == name)

    def run(self, *command):
        """`kubectl exec`."""
        return subprocess.run(
            self._inside(*command), env=self.environment, capture_output=True, text=True
        )

    def passes(self, name):
        probe = self._spec[name]
        if "exec" in probe:
            return self.run(*probe["exec"]["command"]).returncode == 0
        try:
            if get := probe.get("httpGet"):
                url = self._pod.url(get["port"]) + get["path"]
                return httpx.get(url, verify=False, trust_env=False).is_success
            address = self._pod.ip, self.port(probe["tcpSocket"]["port"])
            socket.create_connection(address, timeout=5).close()
        except (OSError, httpx.TransportError):
            return False
        return True

    def _inside(self, *command):
        folder = self._mounts.get(self._spec.get("workingDir"), self._pod.folder)
        isolate = ["unshare", "--mount", "--map-root-user", "sh", "-c", _ENTER, "sh"]
        return [*isolate, self._pod.cluster.folder, folder, *map(self._mounted, command)]

    def _mounted(self, argument):
        folder, _, file = argument.rpartition("/")
        return self._mounts[folder] / file if folder in self._mounts else argument

    def _environment(self):
        pod, variables = self._pod, {}
        for source in self._spec.get("envFrom", []):
            variables |= pod.cluster.config_maps[source["configMapRef"]["name"]]["data"]
        fields = {"metadata.name": pod.name, "metadata.namespace": _NAMESPACE}
        fields["status.podIP"] = pod.ip
        for variable in self._spec["env"]:
            match variable:
                case {"value": text}:
                    value = re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]], text)
                case {"valueFrom": {"fieldRef": {"fieldPath": path}}}:
                    value = fields[path]
                case {"valueFrom": {"secretKeyRef": {"name": "brewhouse-secrets", "key": key}}}:
                    value = pod.cluster.secrets[key]
                case _:
                    assert variable["valueFrom"]["secretKeyRef"]["optional"]
                    continue
            variables[variable["name"]] = value
        path = [Path(sys.executable).parent, ensure_redis().parent, os.environ["PATH"]]
        image = {"PATH": os.pathsep.join(map(str, path)), "RESOLV_MULTI": "on"}
        return image | {k: pod.ip if v == "0.0.0.0" else v for k, v in variables.items()}
