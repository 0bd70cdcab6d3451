"""A plain Redis for tests that don't break it: a container where Docker runs, else a process."""

import contextlib
import functools
import os
from pathlib import Path

from tests.support.redis_servers import Reachable, RedisNode

_IMAGE = "redis:8"
# The official image has protected mode off already, and other builds need not.
_COMMAND = "redis-server --appendonly yes --protected-mode no"


class _Container(Reachable):
    def __init__(self, container):
        self.client = container.get_client(decode_responses=True)
        self.port = int(container.get_exposed_port(container.port))
        self.address = f"{container.get_container_host_ip()}:{self.port}"

    def _fields(self):
        return {"redis_addresses": self.address}


@contextlib.contextmanager
def any_redis(folder):
    """Yields a server with `settings`, `variables`, `address`, `port` and a blocking `client`."""
    if not _docker_answers():
        with RedisNode(folder, "appendfsync no") as node:
            yield node
        return
    from testcontainers.community.redis import RedisContainer

    with RedisContainer(_IMAGE).with_command(_COMMAND) as container:
        yield _Container(container)


@functools.cache
def _docker_answers():
    # Importing the client is slow, so first see whether there is anything for it to talk to.
    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return False
    import docker
    import requests

    try:
        with contextlib.closing(docker.from_env(timeout=5)) as engine:
            return engine.ping()
    except (docker.errors.DockerException, requests.RequestException):
        return False
