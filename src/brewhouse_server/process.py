"""The life of a service's process: start, readiness, background work and draining."""

import asyncio
import gc
import signal
import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from functools import partial
from typing import TypeVar

import grpc
import structlog
import uvloop

from brewhouse.errors import BrewhouseError
from brewhouse_server import open_files, scheduling
from brewhouse_server.journal.rewinds import RewoundError, refuse_if_rewound
from brewhouse_server.link import GATEWAY_LINK, PEER_LINK
from brewhouse_server.link.lines import Switchboard
from brewhouse_server.link.server import Links
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.balancer import address_route
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.grpc_server import LARGEST_INTERNAL_MESSAGE, GrpcServer
from brewhouse_server.rpc.service_client import trust_services
from brewhouse_server.settings import Address, ServiceSettings, load_settings
from brewhouse_server.shared_clock import SYNC_SECONDS, SharedClock
from brewhouse_server.store import Store
from brewhouse_server.store.checks import wait_until_fit
from brewhouse_server.tasks import Step, rest, start_loop, stop_task, time_to_rest
from brewhouse_server.telemetry import metrics
from brewhouse_server.telemetry.logging import configure_logging
from brewhouse_server.telemetry.ops import serve_ops

_T = TypeVar("_T")
_S = TypeVar("_S", bound=ServiceSettings)

_LAG_PROBE_SECONDS = 0.4
_READINESS_SECONDS, _UNREADY_SECONDS = 1.2, 0.1
_LAST_WORK_SECONDS = 3.0
_REWIND_SECONDS = 1.2
_HUNG_SECONDS = 20.0
_HUNG_REDIS_TIMEOUTS = 10
_OBJECTS_BETWEEN_COLLECTIONS = 10_000

_log = structlog.get_logger()


class Process:
    """What a service is wired into. Leaving it closes everything, in reverse order."""

    def __init__(self, name: str, settings: ServiceSettings, exits: AsyncExitStack) -> None:
        self._name = name
        self._settings = settings
        self._exits = exits
        self._checks: dict[str, Step] = {}
        self._before_drains: list[Step] = []
        self._drains: list[Step] = []
        self._after_drains: list[Step] = []
        self._stop = asyncio.Event()
        self._failure: BrewhouseError | None = None
        self._servers: list[GrpcServer] = []
        self._not_serving: str | None = "starting"
        self._checking_since: float | None = None

    async def enter(self, resource: AbstractAsyncContextManager[_T]) -> _T:
        return await self._exits.enter_async_context(resource)

    async def open_store(self, data_format: int) -> Store:
        """Waits for Redis, and refuses one that is unsafe or holds data that is too new."""
        store = await self.enter(Store(self._settings))
        self._not_serving = "starting: waiting for Redis"
        await wait_until_fit(store, self._name, data_format)
        self._not_serving = "starting"
        watch = partial(refuse_if_rewound, store)
        await self.retry_at_start(watch)
        self.repeat("rewinds", self.stopping_on(RewoundError, watch), every=_REWIND_SECONDS)
        self.require("redis", store.check)
        return store

    async def open_clock(self, store: Store) -> SharedClock:
        clock = SharedClock(store)
        await self.retry_at_start(clock.sync)
        self.repeat("clock", clock.sync, every=SYNC_SECONDS)
        return clock

    async def retry_at_start(self, step: Callable[[], Awaitable[_T]]) -> _T:
        """Runs a step of start-up, waiting out any outage."""
        while True:
            try:
                return await step()
            except ApiError as error:
                self._not_serving = f"starting: {error.message}"
            await asyncio.sleep(_READINESS_SECONDS)

    def stopping_on(self, kind: type[BrewhouseError], step: Step) -> Step:
        """Background work whose error of this kind ends the process at once, with no draining."""

        async def guarded() -> object:
            try:
                return await step()
            except kind as failure:
                self._failure = failure
                self._stop.set()
                return None

        return guarded

    def repeat(self, name: str, step: Step, every: float) -> None:
        """Runs `step` in the background, again at once whenever it returns True."""
        self._exits.push_async_callback(stop_task, start_loop(name, step, every))

    def spawn(self, name: str, work: Step) -> None:
        """Runs long `work` in the background, and restarts it when it ends."""
        self._exits.push_async_callback(stop_task, start_loop(name, work, 0.1, lasting=True))

    def stop_with(self, name: str, task: asyncio.Task[None]) -> None:
        """For a task that can't be started again: if it ends by itself, the process fails."""

        def fail(_task: object) -> None:
            if not self._stop.is_set():
                self._failure = BrewhouseError(f"The {name} has stopped.")
                self._stop.set()

        task.add_done_callback(fail)

    def require(self, name: str, check: Step) -> None:
        """Makes readiness depend on `check`, which raises ApiError to say no."""
        self._checks[name] = check

    def before_drain(self, work: Step) -> None:
        """At SIGTERM, runs `work` while the servers are still up."""
        self._before_drains.append(work)

    def on_drain(self, work: Step) -> None:
        self._drains.append(work)

    def after_drain(self, work: Step) -> None:
        """At SIGTERM, runs `work` once the last call has ended."""
        self._after_drains.append(work)

    async def serve(
        self,
        dispatcher: Dispatcher,
        *,
        public: bool = False,
        credentials: grpc.ServerCredentials | None = None,
        max_request_bytes: int = LARGEST_INTERNAL_MESSAGE,
    ) -> None:
        server = GrpcServer(dispatcher, public=public, max_request_bytes=max_request_bytes)
        await server.start(Address(self._settings.host, self._settings.grpc_port), credentials)
        self._servers.append(server)
        self._exits.push_async_callback(server.stop, 0)

    async def serve_services(self, routes: Collection[Route], *more_links: Links) -> None:
        """Serves the other services alone, who may also make their unary calls over a link."""
        links = Links()
        link = links.route(PEER_LINK, [one for one in routes if not one.method.server_streaming])
        settings = self._settings
        listening = Switchboard.listening(Address(settings.host, settings.link_port))
        switchboard = await self.enter(listening)
        for each in (links, *more_links):
            each.switchboard = switchboard
        own = address_route(Address(settings.advertised_host or settings.host, settings.grpc_port))
        dispatcher = Dispatcher([*routes, link, own], admit=trust_services(settings))

        async def drain_all_but_the_links() -> None:
            dispatcher.drain(but=(GATEWAY_LINK, PEER_LINK))
            await links.drain()

        self.before_drain(drain_all_but_the_links)
        await self.serve(dispatcher)

    async def problems(self, exclude: Collection[str] = ()) -> list[str]:
        """Why the service can't do its work right now, leaving out the checks that are named."""
        if self._not_serving:
            return [self._not_serving]
        checks = [(name, check) for name, check in self._checks.items() if name not in exclude]
        found = await asyncio.gather(*(_problem(*check) for check in checks))
        return [problem for problem in found if problem]

    def is_hung(self) -> bool:
        """Whether the readiness checks are stuck.

        They take the same connections as calls do. In an outage they fail within their timeouts,
        so one that neither passes nor fails is a fault of this process, which a restart cures.
        """
        timeout = self._settings.redis_timeout_seconds + self._settings.redis_wait_seconds
        patience = _HUNG_SECONDS + _HUNG_REDIS_TIMEOUTS * timeout
        since = self._checking_since
        return since is not None and time.monotonic() - since > patience

    async def run(self, start: Step, stop: asyncio.Event) -> None:
        settings, self._stop = self._settings, stop
        ops = Address(settings.ops_host or settings.host, settings.ops_port)
        await self.enter(serve_ops(ops, self.problems, self.is_hung))
        self.repeat("event loop lag", _measure_lag, every=0)
        if await _unless_stopped(start, stop):
            self._not_serving = None
            self.repeat("readiness", self._publish_readiness, every=0)
            settle_collector()
            _log.info("started", grpc_port=settings.grpc_port, ops_port=settings.ops_port)
            await stop.wait()
            if not self._failure:
                await self._drain()
        if self._failure:
            raise self._failure

    async def _publish_readiness(self) -> None:
        self._checking_since = time.monotonic()
        try:
            ready = not await self.problems()
        finally:
            self._checking_since = None
        metrics.READY.set(ready)
        for server in self._servers:
            await server.set_serving(ready)
        await rest(_READINESS_SECONDS if ready else _UNREADY_SECONDS)

    async def _drain(self) -> None:
        self._not_serving = "shutting down"
        _log.info("draining")
        deadline = time.monotonic() + self._settings.drain_seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.drain_seconds):
                await asyncio.gather(*(work() for work in self._before_drains))
        await asyncio.gather(
            *(server.stop(max(0, deadline - time.monotonic())) for server in self._servers),
            *(work() for work in self._drains),
        )
        with suppress(TimeoutError, ApiError):
            async with asyncio.timeout(_LAST_WORK_SECONDS):
                await asyncio.gather(*(work() for work in self._after_drains))


def settle_collector() -> None:
    """Sets the garbage collector up for a process that has finished starting."""
    # What start-up built lives for good, so the collector need not walk it again.
    gc.freeze()
    # Nor need it run for each batch of moves, whose objects all die by themselves.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def run_service(
    name: str, settings_type: type[_S], start: Callable[[Process, _S], Awaitable[object]]
) -> None:
    """Runs a service until SIGTERM or SIGINT."""
    settings = load_settings(settings_type)
    output = configure_logging(name, settings.log_level)
    open_files.raise_limit()

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with AsyncExitStack() as exits:
            process = Process(name, settings, exits)
            await process.run(lambda: start(process, settings), stop)
        _log.info("stopped")

    scheduling.wait_for_a_core_when_woken()
    try:
        uvloop.run(main())
    finally:
        output.drain()


async def _unless_stopped(start: Step, stop: asyncio.Event) -> bool:
    """Runs `start`, which may be waiting for Redis, unless a signal comes first."""
    starting, stopping = asyncio.ensure_future(start()), asyncio.ensure_future(stop.wait())
    await asyncio.wait((starting, stopping), return_when=asyncio.FIRST_COMPLETED)
    await stop_task(stopping)
    if not starting.done():
        await stop_task(starting)
        return False
    starting.result()
    return True


async def _problem(name: str, check: Step) -> str | None:
    try:
        await check()
    except ApiError as error:
        return f"{name}: {error.message}"
    return None


async def _measure_lag() -> None:
    due = time.perf_counter() + (seconds := time_to_rest(_LAG_PROBE_SECONDS))
    await asyncio.sleep(seconds)
    metrics.EVENT_LOOP_LAG.observe(max(0, time.perf_counter() - due))
