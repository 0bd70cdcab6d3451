"""The processes of a local stack: Redis, and replicas of the three services."""

import http.client
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.ports import LOOPBACK, free_port, join_address
from brewhouse_cli.stack.redis_files import written_by
from brewhouse_cli.stack.redis_install import Release, ensure_redis

_WILDCARDS = {"0.0.0.0": LOOPBACK, "::": "::1"}


class Service(Child):
    """One replica. It keeps its ports when it is started again."""

    def __init__(
        self, kind: str, number: int, folder: DataFolder, host: str = LOOPBACK, grpc_port: int = 0
    ) -> None:
        name = f"{kind}-{number}"
        # -P keeps a stray module in the working directory from shadowing one of ours.
        command = [sys.executable, "-P", "-m", "brewhouse_cli", kind]
        super().__init__(name, command, folder.logs / f"{name}.log", {})
        self.host = _WILDCARDS.get(host, host)
        self.grpc_port = grpc_port or free_port()
        self.grpc_address = join_address(self.host, self.grpc_port)
        self.ops_port = free_port()
        self.ops_url = f"http://{LOOPBACK}:{self.ops_port}"
        self.environment = {
            "BREWHOUSE_HOST": host,
            "BREWHOUSE_GRPC_PORT": str(self.grpc_port),
            "BREWHOUSE_OPS_HOST": LOOPBACK,
            "BREWHOUSE_OPS_PORT": str(self.ops_port),
        }
        if kind == "engine":
            self.environment["BREWHOUSE_JOURNAL_URL"] = str(folder.journal)

    def inherit(self, variables: Mapping[str, str]) -> None:
        self.environment = {**variables, **self.environment}

    def problem(self, probe: str = "/readyz") -> str | None:
        """Why it fails the probe, or None if it passes."""
        connection = http.client.HTTPConnection(LOOPBACK, self.ops_port, timeout=10)
        try:
            connection.request("GET", probe)
            reply = connection.getresponse()
            return None if reply.status == 200 else " ".join(reply.read().decode().split())
        except (OSError, http.client.HTTPException):
            return "it doesn't answer"
        finally:
            connection.close()


class Gateway(Service):
    def __init__(
        self, number: int, folder: DataFolder, host: str, grpc_port: int = 0, http_port: int = 0
    ) -> None:
        super().__init__("gateway", number, folder, host, grpc_port)
        self.http_port = http_port or free_port()
        self.environment["BREWHOUSE_HTTP_PORT"] = str(self.http_port)

    @property
    def http_url(self) -> str:
        scheme = "https" if self.environment.get("BREWHOUSE_TLS_CERT_FILE") else "http"
        return f"{scheme}://{join_address(self.host, self.http_port)}"


class RedisServer(Child):
    """A Redis on loopback, behind a password, with these further settings.

    It has no configuration file. Redis takes that file's path for a pattern, and when the pattern
    matches nothing, as with brackets in a folder's name, it starts with no settings at all.
    """

    def __init__(
        self,
        name: str,
        password: str,
        settings: Mapping[str, str],
        log_file: Path,
        pass_fds: Sequence[int] = (),
        writer: Release | None = None,
    ) -> None:
        self.program = ensure_redis(writer)
        self.port = free_port()
        options = {"save": "", **settings, "bind": LOOPBACK, "port": str(self.port)}
        words = [word for option, value in options.items() for word in (f"--{option}", value)]
        # Standard input, which is `-`, keeps the password out of the process list.
        escaped = "".join(f"\\x{byte:02x}" for byte in os.fsencode(password))
        super().__init__(
            name,
            [self.program, "-", *words],
            log_file,
            pass_fds=pass_fds,
            standard_input=f'requirepass "{escaped}"\n'.encode(),
        )


class LocalRedis(RedisServer):
    def __init__(self, folder: DataFolder, password: str, lock: int) -> None:
        settings = {
            "dir": str(folder.redis),
            "appendonly": "yes",
            "appendfsync": "always",
            "maxmemory-policy": "noeviction",
            "repl-diskless-sync-delay": "0",
        }
        log_file = folder.logs / "redis.log"
        super().__init__("redis", password, settings, log_file, [lock], written_by(folder))
        self._folder = folder

    def start(self) -> None:
        if not self.running:
            self._folder.check_redis_files()
        super().start()
