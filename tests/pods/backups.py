"""The CronJob's backup, and a restore of it after every volume is lost, as the docs describe."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import fsspec
import pytest

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from tests.pods.cluster import PATIENCE, REDIS_PODS, SERVICES
from tests.support.s3 import s3_prefix
from tests.support.waiting import block_until

_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
_SETTINGS = (
    "AWS_ENDPOINT_URL",
    "AWS_DEFAULT_REGION",
    "AWS_EC2_METADATA_DISABLED",
    "BREWHOUSE_JOURNAL_URL",
)


@contextmanager
def set_up_backups(cluster, host):
    """`host` is an address of this machine that pods can reach."""
    with (
        tempfile.TemporaryDirectory() as folder,
        pytest.MonkeyPatch.context() as environment,
        s3_prefix(Path(folder), environment, host) as prefix,
    ):
        environment.setenv("BREWHOUSE_JOURNAL_URL", f"{prefix}/journal")
        yield Backups(cluster, Path(folder), f"{prefix}/backups/")


class Backups:
    def __init__(self, cluster, folder, destination):
        self._cluster, self._folder, self._destination = cluster, folder, destination
        self._identity = folder / "backup.key"
        keys = {name: os.environ[name] for name in _KEYS}
        name, recipient = self._brewhouse("backup-key", self._identity).strip().split("=")
        backup = keys | {"DESTINATION": destination, name: recipient}
        cluster.create_secret("brewhouse-backup", backup)
        cluster.create_secret("brewhouse-archive", keys)
        cluster.settings |= {name: os.environ[name] for name in _SETTINGS}

    def take(self):
        self._cluster.kubectl("create", "job", "backup", "--from=cronjob/backup")
        self._cluster.kubectl("wait", "job/backup", "--for=condition=Complete", "--timeout=120s")
        print(self._cluster.kubectl("logs", "job/backup"), end="")
        self._cluster.kubectl("delete", "job/backup", "--cascade=foreground")
        files = fsspec.filesystem("s3", skip_instance_cache=True)
        (path,) = files.ls(self._destination)
        assert files.cat_file(path).startswith(b"age-encryption.org/")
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
