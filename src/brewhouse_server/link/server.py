"""The end of a link that serves its calls."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Iterable
from contextlib import nullcontext

from brewhouse.internal.v1.link_pb2 import Closing, LinkRequest, LinkResponse, Opening
from brewhouse.methods import Method
from brewhouse_server.clock import Clock, system_clock
from brewhouse_server.link import pings
from brewhouse_server.link.lines import Line, Switchboard
from brewhouse_server.link.queues import BatchWriter, MessageQueue
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.telemetry.logging import TRACE_HEADER

_MOST_UNREAD_REQUESTS = 256
_DRAIN_POLL_SECONDS = 0.02
_LAST_CALL_SECONDS = 0.1
_LONGEST_SILENCE_SECONDS = 1.0


class LinkedCall(Call):
    """A call that never waits for its reader. The other end cuts off one that falls behind."""

    def __init__(self, opening: Opening, writer: BatchWriter) -> None:
        super().__init__({TRACE_HEADER: opening.trace_id})
        self.caller.ParseFromString(opening.caller)
        self.requests = MessageQueue()
        self._arrivals: deque[int] = deque()
        self._number = opening.call
        self._writer = writer

    def take_in(self, request: bytes, arrival_ms: int) -> None:
        if len(self.requests) < _MOST_UNREAD_REQUESTS:
            self.requests.put(request)
            self._arrivals.append(arrival_ms)
        else:
            self.interrupt(CommonReason.OVERLOADED.error("Wait for your answers.", retry_seconds=1))

    async def receive(self) -> bytes | None:
        request = await self.requests.take()
        if request is not None:
            self.arrival_ms = self._arrivals.popleft()
        return request

    async def send(self, data: bytes) -> None:
        self._writer.add_message(self._number, data)

    def push(self, data: bytes) -> None:
        """Sends from outside the call's handler, so a failure ends this call alone."""
        try:
            self._writer.add_message(self._number, data)
        except ApiError as error:
            self.interrupt(error)


class Links:
    def __init__(self, clock: Clock = system_clock) -> None:
        self.switchboard: Switchboard | None = None
        """With one, each link is offered a line."""
        self._clock = clock
        self._dispatcher = Dispatcher(())
        self._links: dict[Call, _Link] = {}
        self._accepting = asyncio.Event()
        self._accepting.set()

    @property
    def count(self) -> int:
        """How many callers are linked."""
        return len(self._links)

    @property
    def caller_is_serving(self) -> bool:
        """Whether any caller has just been heard from, and takes calls itself."""
        lately = time.monotonic() - _LONGEST_SILENCE_SECONDS
        return any(link.serving and link.heard_at > lately for link in self._links.values())

    def route(self, method: Method, carried: Iterable[Route]) -> Route:
        self._dispatcher = Dispatcher(carried)
        return Route(method, self._serve)

    def set_accepting(self, accepting: bool) -> None:
        """A server that can't work lets its callers go, to take their calls elsewhere."""
        if accepting:
            self._accepting.set()
            return
        self._accepting.clear()
        for carrier in self._links:
            carrier.interrupt(
                CommonReason.SERVICE_UNAVAILABLE.error("This server has lost its store.")
            )

    async def drain(self) -> None:
        """Ends the streams that the links carry, and waits until the other calls are answered."""
        self._dispatcher.drain()
        if self._links:
            for link in self._links.values():
                link.say_leaving()
            # A call that is on its way must hear that it did not run, so it can go elsewhere.
            await asyncio.sleep(_LAST_CALL_SECONDS)
        while not all(link.idle for link in self._links.values()):  # noqa: ASYNC110
            await asyncio.sleep(_DRAIN_POLL_SECONDS)

    async def _serve(self, carrier: Call) -> None:
        await self._accepting.wait()
        link = self._links[carrier] = _Link(carrier, self._dispatcher, self._clock)
        try:
            await link.serve(self.switchboard)
        finally:
            del self._links[carrier]


class _Link:
    def __init__(self, carrier: Call, dispatcher: Dispatcher, clock: Clock) -> None:
        self._carrier = carrier
        self._line: Line | None = None
        self._way: Call | Line = carrier
        """The one by which the caller sends."""
        self._clock = clock
        self._dispatcher = dispatcher
        self._writer = BatchWriter()
        self.serving = True
        self.heard_at = -math.inf
        self._calls: dict[int, tuple[LinkedCall, asyncio.Task[None]]] = {}

    @property
    def idle(self) -> bool:
        return self._writer.flushed and not self._calls

    def say_leaving(self) -> None:
        self._writer.add_leaving()

    async def serve(self, switchboard: Switchboard | None) -> None:
        try:
            with switchboard.offer(self._take_line) if switchboard else nullcontext() as offer:
                await self._carrier.reply(LinkResponse(line=offer))
                async with asyncio.TaskGroup() as group:
                    writing = group.create_task(self._writer.run(self._send))
                    while (batch := await self._carrier.receive()) is not None:
                        self._take(batch)
                    writing.cancel()
        finally:
            if self._line:
                self._line.close()
            tasks = [task for _, task in self._calls.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _take_line(self, line: Line) -> None:
        def take(batch: bytes) -> None:
            self._way = line
            self._take(batch)

        self._line, line.take = line, take

    async def _send(self, batch: bytes) -> None:
        await self._way.send(batch)

    def _take(self, encoded: bytes) -> None:
        batch = LinkRequest.FromString(encoded)
        now, self.heard_at = self._clock(), time.monotonic()
        for opening in batch.openings[:]:
            if opening.path in (pings.SERVING, pings.NOT_SERVING):
                self.serving = opening.path == pings.SERVING
                self._writer.add_closing(Closing(call=opening.call, end=b""))
            else:
                self._open(opening)
        for number, request in zip(batch.calls[:], batch.messages[:], strict=True):
            if number in self._calls:
                self._calls[number][0].take_in(request, now)
        for closing in batch.closings[:]:
            if closing.call in self._calls:
                call, task = self._calls[closing.call]
                if closing.half_close:
                    call.requests.close()
                else:
                    task.cancel()

    def _open(self, opening: Opening) -> None:
        number, call = opening.call, LinkedCall(opening, self._writer)
        task = asyncio.create_task(self._run(number, opening.path, call))
        task.add_done_callback(lambda _: self._calls.pop(number))
        self._calls[number] = call, task

    async def _run(self, number: int, path: str, call: LinkedCall) -> None:
        status = b""
        try:
            if path not in self._dispatcher.routes:
                raise CommonReason.UNKNOWN_METHOD.error("There is no such method.")
            await self._dispatcher.run(self._dispatcher.routes[path], call)
        except ApiError as error:
            status = error.status().SerializeToString()
        self._writer.add_closing(Closing(call=number, end=status))
