"""Runs a whole Brewhouse on one machine."""

import asyncio
import os
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self, TypeVar

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.disks import blame_full_disks, places
from brewhouse_cli.stack.ports import LOOPBACK, require_free
from brewhouse_cli.stack.redis_files import diagnose
from brewhouse_cli.stack.restarter import Restarter
from brewhouse_cli.stack.secret_files import SECRET_NAMES, format_variables, write_privately
from brewhouse_cli.stack.services import Gateway, LocalRedis, Service
from brewhouse_cli.stack.watchdog import DiskWatch, LivenessWatch
from brewhouse_server.settings import RedisSettings, SettingsError

_Settings = TypeVar("_Settings", bound=RedisSettings)

_START_SECONDS = 170.0

# A shell that is set up for a deployment must not lead a local stack to its Redis or services,
# nor lend a throwaway one its keys or its archive.
WIRING = (
    "BREWHOUSE_REDIS_",
    "BREWHOUSE_ENGINE_ADDRESSES",
    "BREWHOUSE_MATCHMAKING_ADDRESSES",
    "BREWHOUSE_OPS_",
    "BREWHOUSE_LINK_PORT",
)
_LASTING = (*SECRET_NAMES, "BREWHOUSE_ARCHIVE", "BREWHOUSE_TLS")


class Stack:
    """Redis and the three services. Enter it, with `with` or `async with`, to have it ready.

    With no `data_dir` it is temporary, and a port of 0 is picked free. `replicas` is a number for
    every service, or one by service name. `settings` are BREWHOUSE_* variables that override the
    environment's; if they name BREWHOUSE_REDIS_ADDRESSES, that Redis is used and none is started.
    A child that dies or hangs is started again, unless its own `kill` or `stop` ended it.
    """

    def __init__(
        self,
        data_dir: Path | None = None,
        *,
        host: str = LOOPBACK,
        grpc_port: int = 0,
        http_port: int = 0,
        replicas: int | Mapping[str, int] = 1,
        sandbox: bool = False,
        settings: Mapping[str, str] | None = None,
        report: Callable[[str], None] = lambda _sentence: None,
    ) -> None:
        self._data_dir = data_dir
        self._host = host
        self._ports = {"--grpc-port": grpc_port, "--http-port": http_port}
        self._replicas = replicas
        self._overrides = {**({"BREWHOUSE_SANDBOX": "on"} if sandbox else {}), **(settings or {})}
        self._report = report
        self._stopping = threading.Event()
        self._exits = ExitStack()
        self._restarter: threading.Thread | None = None
        self.settings: dict[str, str] = {}
        """The BREWHOUSE_* variables that every service has, secrets included."""
        self.redis: LocalRedis | None = None
        self.engines: list[Service] = []
        self.matchmakers: list[Service] = []
        self.gateways: list[Gateway] = []

    @property
    def http_url(self) -> str:
        return self.gateways[0].http_url

    @property
    def grpc_address(self) -> str:
        return self.gateways[0].grpc_address

    @property
    def services(self) -> list[Service]:
        return [*self.engines, *self.matchmakers, *self.gateways]

    @property
    def children(self) -> list[Child]:
        return [*filter(None, [self.redis]), *self.services]

    def settings_for(self, kind: type[_Settings]) -> _Settings:
        """As its services have them, such as RedisSettings for a Store on its Redis."""
        given = {name.removeprefix("BREWHOUSE_").lower(): v for name, v in self.settings.items()}
        return kind.model_validate({name: given[name] for name in given.keys() & kind.model_fields})

    def __enter__(self) -> Self:
        with ExitStack() as on_failure:
            on_failure.callback(self.stop)
            self._launch()
            self._settle()
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> Self:
        with ExitStack() as on_failure:
            on_failure.callback(self.stop)
            self._launch()
            await asyncio.to_thread(self._settle)
            on_failure.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.stop)

    def wait_ready(self, seconds: float = _START_SECONDS) -> None:
        """Waits for every service that is meant to be running."""
        deadline = time.monotonic() + seconds
        while waiting := self._first_problem():
            if time.monotonic() > deadline:
                raise BrewhouseError(f"After {seconds:g} seconds, {waiting}.")
            if self._stopping.wait(0.05):
                raise BrewhouseError("Brewhouse was stopped before it was ready.")
            if self._restarter is None:
                self._check_launch()

    def stop(self) -> None:
        """Drains from the outside in. A temporary stack has nothing to save, so it is killed."""
        self._stopping.set()
        if self._restarter:
            self._restarter.join()
        with self._exits:
            if self._data_dir:
                for tier in (self.gateways, self.matchmakers, self.engines):
                    for service in tier:
                        service.ask_to_stop()
                    for service in tier:
                        service.stop()
                if self.redis:
                    self.redis.stop()

    def _launch(self) -> None:
        path = self._data_dir or Path(
            self._exits.enter_context(tempfile.TemporaryDirectory(prefix="brewhouse-"))
        )
        self.folder = DataFolder(path)
        try:
            lock = self._exits.enter_context(self.folder.claim())
            self._check_ports()
            self._plan(lock)
        except OSError as error:
            raise BrewhouseError(
                f"Can't keep data in {self.folder.path}: {error.strerror}."
            ) from None
        for child in self.children:
            self._exits.callback(child.kill)
            child.start()

    def _check_ports(self) -> None:
        chosen = [port for port in self._ports.values() if port]
        if len(set(chosen)) < len(chosen):
            raise SettingsError("--grpc-port and --http-port must differ.")
        for flag, port in self._ports.items():
            require_free(self._host, port, flag)

    def _plan(self, lock: int) -> None:
        folder = self.folder
        self.engines = [Service("engine", n, folder) for n in self._numbers("engine")]
        self.matchmakers = [Service("matchmaking", n, folder) for n in self._numbers("matchmaking")]
        self.gateways = [Gateway(1, folder, self._host, *self._ports.values())]
        self.gateways += [Gateway(n, folder, LOOPBACK) for n in self._numbers("gateway")[1:]]

        ignored = WIRING if self._data_dir else WIRING + _LASTING
        inherited = {k: v for k, v in os.environ.items() if v and not k.upper().startswith(ignored)}
        wiring = {
            "BREWHOUSE_ENGINE_ADDRESSES": ",".join(e.grpc_address for e in self.engines),
            "BREWHOUSE_MATCHMAKING_ADDRESSES": ",".join(m.grpc_address for m in self.matchmakers),
        }
        secrets = folder.secrets()
        for name, value in inherited.items():
            if name.upper() in SECRET_NAMES and value != secrets[name.upper()]:
                raise SettingsError(
                    f"{name} differs from the one in {folder.secrets_file}; unset it, or if this "
                    "folder is meant to use it, put it in that file."
                )
        if "BREWHOUSE_REDIS_ADDRESSES" in self._overrides:
            secrets = {k: v for k, v in secrets.items() if not k.startswith("BREWHOUSE_REDIS_")}
        else:
            self.redis = LocalRedis(folder, secrets["BREWHOUSE_REDIS_PASSWORD"], lock)
            wiring["BREWHOUSE_REDIS_ADDRESSES"] = f"{LOOPBACK}:{self.redis.port}"

        variables = secrets | inherited | wiring | self._overrides
        for service in self.services:
            service.inherit(variables)
        self.settings = {k: v for k, v in variables.items() if k.startswith("BREWHOUSE_")}
        gateway = {"BREWHOUSE_SERVER": self.http_url}
        write_privately(folder.running_file, format_variables(self.settings | gateway))

    def _numbers(self, service: str) -> range:
        counts = self._replicas
        return range(1, 1 + (counts if isinstance(counts, int) else counts.get(service, 1)))

    def _settle(self) -> None:
        folders = places(self.folder, self.settings)
        self._keep_running(DiskWatch(folders, self._report).run)
        try:
            self.wait_ready()
        except BrewhouseError as failure:
            raise type(failure)(blame_full_disks(str(failure), folders)) from None
        restarter = Restarter(
            self.children, lambda news: self._report(blame_full_disks(news, folders))
        )
        self._restarter = self._keep_running(restarter.run)
        self._keep_running(LivenessWatch(self.services, self._report).run)

    def _keep_running(self, run: Callable[[threading.Event], None]) -> threading.Thread:
        thread = threading.Thread(target=run, args=[self._stopping], daemon=True)
        thread.start()
        return thread

    def _first_problem(self) -> str | None:
        for service in self.services:
            if (service.running or service.died) and (problem := service.problem()):
                return f"{service.name} is not ready ({problem}); see {service.log_file}"
        return None

    def _check_launch(self) -> None:
        """A child that gives up at launch would only do so again, so its reason becomes ours."""
        for child in self.children:
            if not child.died:
                continue
            if (child.exit_status or 0) <= 0:
                child.start()
                continue
            if isinstance(child, LocalRedis) and (why := diagnose(self.folder, child.program)):
                raise BrewhouseError(why)
            words = child.last_words()
            if words.startswith("brewhouse: "):
                bad_setting = child.exit_status == SettingsError.exit_status
                kind = SettingsError if bad_setting else BrewhouseError
                raise kind(words.removeprefix("brewhouse: "))
            if "redis-check-aof" in words:
                raise BrewhouseError(
                    f"The files in {self.folder.redis} are damaged (see {child.log_file}); "
                    "restore a backup into a new folder."
                )
            where = f" (see {child.log_file})" if self._data_dir else ""
            raise BrewhouseError(f"{child.name} could not start{where}: {words}")
