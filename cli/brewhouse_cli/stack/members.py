"""The processes of a local stack: Redis, and replicas of the three services."""

import http.client
import sys
from collections.abc import Mapping

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.ports import LOOPBACK, free_port, join_address
from brewhouse_cli.stack.redis_install import ensure_redis
from brewhouse_cli.stack.secret_files import write_privately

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
            self.environment["BREWHOUSE_JOURNAL_URL"] = str(folder.path / "journal")

    def inherit(self, variables: Mapping[str, str]) -> None:
        self.environment = {**variables, **self.environment}

    def problem(self) -> str | None:
        """Why it is not ready, or None if it is."""
        connection = http.client.HTTPConnection(LOOPBACK, self.ops_port, timeout=10)
        try:
            connection.request("GET", "/readyz")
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


class LocalRedis(Child):
    def __init__(self, folder: DataFolder, password: str, lock: int) -> None:
        self.port = free_port()
        config = {
            "bind": LOOPBACK,
            "port": str(self.port),
            "requirepass": password,
            "dir": str(folder.redis),
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        # A file keeps the password out of the process list.
        config_file = folder.path / "redis.conf"
        lines = (f"{name} {_quoted(value)}\n" for name, value in config.items())
        write_privately(config_file, "".join(lines))
        command = [ensure_redis(), config_file]
        super().__init__("redis", command, folder.logs / "redis.log", pass_fds=[lock])


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
