"""Runs calls: admits them, counts and logs them, and turns every failure into a status."""

import time
from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import cache

import structlog

from brewhouse.methods import Method
from brewhouse_server.reasons import ApiError, Code, CommonReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.telemetry import metrics
from brewhouse_server.telemetry.logging import current_game_id, current_trace_id

Admit = Callable[[Method, Call], Awaitable[None]]
"""Refuses a call by raising, or says whom it is from by setting its `caller`."""

MOVES = frozenset(
    f"/brewhouse.v1.GameService/{name}"
    for name in (
        "PledgeEntropy",
        "JoinGame",
        "SubmitAction",
        "PreviewActions",
        "SubmitActions",
        "ResignGame",
        "Play",
    )
)
"""The paths of the calls that a player's clock waits for. They go first, and are shed last."""

_MOST_UNARY_CALLS = 2000
_MORE_FOR_MOVES = 500

_log = structlog.get_logger()
_calls, _durations = cache(metrics.CALLS.labels), cache(metrics.CALL_DURATION.labels)


class Dispatcher:
    def __init__(
        self,
        routes: Iterable[Route],
        admit: Admit | None = None,
        *,
        answers_late_calls: bool = False,
    ) -> None:
        """With `answers_late_calls`, a drain refuses no unary call. An app may not retry."""
        self._answers_late_calls = answers_late_calls
        self.routes = {route.method.path: route for route in routes}
        self._admit = admit
        self._streams: dict[Call, Method] = {}
        self._unary_calls = 0
        self._draining = False

    async def run(self, route: Route, call: Call) -> None:
        """Serves `call` to its end. It raises only ApiError, or is cancelled."""
        method = route.method
        current_trace_id.set(call.trace_id)
        current_game_id.set("")
        started = time.perf_counter()
        code, reason = Code.CANCELLED, None
        try:
            await (self._serve_stream if method.server_streaming else self._serve_unary)(
                route, call
            )
            code = Code.OK
        except ApiError as error:
            code, reason = error.code, error.reason
            raise
        except Exception as error:
            code = Code.INTERNAL
            _log.exception("handler failed", method=method.path)
            raise CommonReason.INTERNAL.error(
                f"The server failed on request {call.trace_id}."
            ) from error
        finally:
            seconds = time.perf_counter() - started
            _calls(method.path, code.name).inc()
            if not method.server_streaming:
                _durations(method.path).observe(seconds)
            _log.info(
                "call",
                method=method.path,
                code=code.name,
                reason=reason,
                player_id=call.caller.player_id or None,
                ms=round(seconds * 1000, 1),
            )

    def drain(self, but: Collection[Method] = ()) -> None:
        """Refuses new calls, and ends streams, which would otherwise never finish."""
        self._draining = True
        for call, method in self._streams.items():
            if method not in but:
                call.interrupt(_shutting_down())

    async def _serve_unary(self, route: Route, call: Call) -> None:
        self._check_room(route.method)
        self._unary_calls += 1
        try:
            if self._admit is not None:
                await self._admit(route.method, call)
            await route.handler(call)
        finally:
            self._unary_calls -= 1

    async def _serve_stream(self, route: Route, call: Call) -> None:
        self._check_room(route.method)
        self._streams[call] = route.method
        try:
            with metrics.OPEN_STREAMS.labels(route.method.path).track_inprogress():
                async with call.interruptible():
                    if self._admit is not None:
                        await self._admit(route.method, call)
                    await route.handler(call)
        finally:
            del self._streams[call]

    def _check_room(self, method: Method) -> None:
        if self._draining and (method.server_streaming or not self._answers_late_calls):
            raise _shutting_down()
        most = _MOST_UNARY_CALLS + (_MORE_FOR_MOVES if method.path in MOVES else 0)
        if self._unary_calls >= most:
            raise CommonReason.OVERLOADED.error("The server has too much to do.", retry_seconds=1)


def _shutting_down() -> ApiError:
    return CommonReason.SHUTTING_DOWN.error("This server is shutting down.")
