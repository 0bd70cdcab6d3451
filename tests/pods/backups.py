"""The CronJob's backup, and a restore of it after every volume is lost, as the docs describe."""

import os
import subprocess
import sys
from contextlib import contextmanager

import fsspec

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from tests.pods.cluster import PATIENCE, REDIS_PODS, SERVICES
from tests.support.tools import tool
from tests.support.waiting import block_until

_BUCKET = "s3://trial"
_KEYS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret"}


class Backups:
    def __init__(self, cluster, folder, host):
        """`host` is an address of this machine that pods can reach."""
        self._cluster, self._folder = cluster, folder
        self._identity = folder / "backup.key"
        parts = ("master", "volume", "filer", "s3")
        ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        command = [tool("weed"), "server", "-s3", f"-dir={folder}", f"-ip={host}"]
        command += [f"-ip.bind={host}", "-master.telemetry=false", "-master.volumeSizeLimitMB=16"]
        command += ["-volume.minFreeSpace=0", "-s3.port.iceberg=0"]
        command += [f"-{flag}={port}" for flag, port in ports.items()]
        self._s3 = Child("weed", command, folder / "weed.log", os.environ | _KEYS)
        self.settings = {
            "AWS_ENDPOINT_URL": f"http://{host}:{ports['s3.port']}",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": host,
            "BREWHOUSE_JOURNAL_URL": f"{_BUCKET}/journal",
        }

    def __enter__(self):
        os.environ.update(self.settings | _KEYS)
        self._files = fsspec.filesystem("s3")
        recipient = self._brewhouse("backup-key", self._identity)
        (recipient,) = [word for word in recipient.replace("=", " ").split() if word[:4] == "age1"]
        where = {"DESTINATION": f"{_BUCKET}/backups/", "BREWHOUSE_BACKUP_RECIPIENT": recipient}
        self._cluster.create_secret("brewhouse-backup", _KEYS | where)
        self._cluster.create_secret("brewhouse-archive", _KEYS)
        self._s3.start()
        block_until(self._takes_writes, "the S3 server", ignoring=(OSError, ValueError))
        return self

    def __exit__(self, *_):
        self._s3.kill()

    def take(self):
        self._cluster.kubectl("create", "job", "backup", "--from=cronjob/backup")
        self._cluster.kubectl("wait", "job/backup", "--for=condition=Complete", "--timeout=120s")
        print(self._cluster.kubectl("logs", "job/backup"), end="")
        self._cluster.kubectl("delete", "job/backup", "--cascade=foreground")
        (path,) = self._files.ls(f"{_BUCKET}/backups", refresh=True)
        assert self._files.cat_file(path).startswith(b"age-encryption.org/")
        return f"s3://{path}"

    def lose_everything_and_restore(self, url):
        cluster = self._cluster
        primary = cluster.wait_until_whole()
        cluster.kubectl("scale", "deployment", "--all", "--replicas=0")
        cluster.kubectl("delete", "pods", "--selector=app.kubernetes.io/component=service")
        for pod in REDIS_PODS:
            cluster.empty(pod)
        cluster.kubectl("delete", "pod", *REDIS_PODS)
        block_until(
            lambda: cluster.redis(primary, "redis-cli", "role").count("redis-") == 2,
            "an empty primary and its replicas",
            timeout=PATIENCE,
            ignoring=subprocess.CalledProcessError,
        )
        with self._forwarded(primary) as address:
            reach = cluster.secrets | {"BREWHOUSE_REDIS_ADDRESSES": address}
            print(self._brewhouse("restore", url, "--identity", self._identity, **reach), end="")
        cluster.kubectl("scale", "deployment", *SERVICES, "--replicas=2")
        cluster.wait_until_whole()

    def _takes_writes(self):
        self._files.makedirs(_BUCKET, exist_ok=True)
        self._files.pipe_file(f"{_BUCKET}/probe", b"probe")
        return True

    @contextmanager
    def _forwarded(self, pod):
        port, log = free_port(), self._folder / "forward.log"
        forward = Child(
            "forward", [*self._cluster.command, "port-forward", pod, f"{port}:6379"], log
        )
        forward.start()
        try:
            block_until(lambda: "Forwarding" in forward.log(), "the forwarded port")
            yield f"{LOOPBACK}:{port}"
        finally:
            forward.kill()

    def _brewhouse(self, *arguments, **variables):
        command = [sys.executable, "-m", "brewhouse_cli", *arguments]
        return subprocess.check_output(command, env=os.environ | variables, text=True)
