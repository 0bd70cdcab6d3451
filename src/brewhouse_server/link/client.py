"""The end of a link that makes its calls."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import Any

import grpc
import structlog

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.internal.v1.link_pb2 import Closing, LineOffer, LinkResponse, Opening
from brewhouse.methods import Method
from brewhouse_server.link import pings
from brewhouse_server.link.backlog import Backlog
from brewhouse_server.link.lines import Line, dial
from brewhouse_server.link.queues import BatchWriter, MessageQueue
from brewhouse_server.reasons import ApiError, Code, CommonReason
from brewhouse_server.rpc.calls import Call, Metadata
from brewhouse_server.rpc.grpc_server import STATUS_TRAILER
from brewhouse_server.settings import Address
from brewhouse_server.tasks import rest, until_one_ends
from brewhouse_server.telemetry.logging import TRACE_HEADER, current_trace_id

_MOST_UNREAD_BYTES = 4 << 20
_PINGS_UNTIL_SILENT = 4
_PINGS_UNTIL_DEAD = 40
_LAST_ANSWERS_SECONDS = 0.1

_log = structlog.get_logger()


def away(service: str) -> ApiError:
    return CommonReason.SERVICE_UNAVAILABLE.error(f"The {service} service is away.")


def failure_of(error: grpc.aio.AioRpcError, service: str) -> ApiError:
    """What a failed call to another service means for the caller whom it was made for."""
    status = (error.trailing_metadata() or grpc.aio.Metadata()).get(STATUS_TRAILER)
    if not isinstance(status, bytes):
        return away(service)
    failure = ApiError.from_status(status)
    if failure.reason == CommonReason.NOT_A_SERVICE.name:
        # The caller's own credential is not at fault, so it must not hear UNAUTHENTICATED.
        return CommonReason.SERVICE_UNAVAILABLE.error(
            f"The {service} service has another BREWHOUSE_SERVICE_TOKEN."
        )
    return failure


class OwnCall(Call):
    """A unary call that this process makes, on a caller's behalf or its own."""

    def __init__(self, request: bytes, caller: Caller | None) -> None:
        super().__init__({TRACE_HEADER: current_trace_id.get()})
        self.caller = caller or self.caller
        self.response = b""
        self._request = request

    async def receive(self) -> bytes:
        return self._request

    async def send(self, data: bytes) -> None:
        self.response = data


class RemoteCall:
    """A client's call, as it runs at the other end."""

    def __init__(self, number: int, client: Call, writer: BatchWriter, backlog: Backlog) -> None:
        self.ended = False
        self._number = number
        self._client = client
        self._writer = writer
        self._backlog = backlog
        self._responses = MessageQueue()
        self._error: ApiError | None = None
        self._taken_when_last_seen = -1

    def send_opening(self, request: bytes) -> None:
        """A crowd that arrives at one game waits for that game, and is no sign of overload."""
        self._writer.add_message(self._number, request)

    def send(self, request: bytes) -> None:
        self._writer.add_message(self._number, request)
        self._backlog.unanswered.add(self._number)

    def half_close(self) -> None:
        self._writer.add_closing(Closing(call=self._number, half_close=True))

    async def receive(self) -> bytes | None:
        """The next response, or None after the last. Raises the error that the call ended with."""
        response = await self._responses.take()
        if response is None and self._error:
            raise self._error
        return response

    async def send_first_responses(self) -> None:
        """Waits for a response, and passes responses on until the client has caught up."""
        while (response := await self.receive()) is not None:
            await self._client.send(response)
            if not self._responses:
                return

    async def stream_to_client(self) -> None:
        while (response := await self.receive()) is not None:
            await self._client.send(response)

    def deliver(self, response: bytes) -> None:
        # The link is shared, so it can never wait for one reader.
        if self._responses.held_bytes > _MOST_UNREAD_BYTES:
            self._cut_off()
        else:
            self._responses.put(response)

    def end(self, error: ApiError | None) -> None:
        if not self.ended:
            self.ended, self._error = True, error
            self._responses.close()

    def cut_off_if_stalled(self) -> None:
        """Ends the call if its client has been on the same response since the last time."""
        responses = self._responses
        if not responses.awaited and responses.taken == self._taken_when_last_seen:
            self._cut_off()
        self._taken_when_last_seen = -1 if responses.awaited else responses.taken

    def _cut_off(self) -> None:
        self._client.interrupt(CommonReason.SLOW_READER.error("You have fallen too far behind."))


class Link:
    def __init__(self, service: str, host: str) -> None:
        self._service = service
        self._host = host
        self.up = False
        self.leaving = False
        """Whether the other end has said that it is shutting down, and has not been back since."""
        self.refused = False
        """Whether the other end last turned this process's service token away."""
        self._failure: ApiError | None = None
        self.calls: dict[int, RemoteCall] = {}
        self._numbers = count(1)
        self._writer = BatchWriter()
        self.backlog = Backlog()
        self.serving = True
        """Whether this process takes calls itself, which its pings tell the other end."""
        self._unanswered_pings = 0

    @property
    def silent(self) -> bool:
        """Whether the other end seems frozen. It counts pings, as this end may have been too."""
        return self._unanswered_pings > _PINGS_UNTIL_SILENT

    @contextmanager
    def open(self, path: str, client: Call) -> Iterator[RemoteCall]:
        number = next(self._numbers)
        caller = client.caller.SerializeToString()
        opening = Opening(call=number, path=path, caller=caller, trace_id=client.trace_id)
        self._writer.add_opening(opening)
        remote = self.calls[number] = RemoteCall(number, client, self._writer, self.backlog)
        try:
            yield remote
        finally:
            del self.calls[number]
            self.backlog.unanswered.discard(number)
            if not remote.ended:
                self._writer.add_closing(Closing(call=number, cancel=True))

    async def ask(self, path: str, request: bytes, client: Call) -> bytes:
        with self.open(path, client) as remote:
            remote.send(request)
            response = await remote.receive()
            # The call is answered, even if the link fails before its end arrives.
            remote.end(None)
            return response or b""

    async def run(self, channel: grpc.aio.Channel, method: Method, metadata: Metadata) -> None:
        """Connects, and carries calls until the connection ends. It can then be run again."""
        self._writer, self.backlog = BatchWriter(), Backlog()
        start: Any = channel.stream_stream(method.path)
        stream = start(metadata=metadata, wait_for_ready=True)
        try:
            if isinstance(first := await stream.read(), bytes):
                await self._carry(stream, await self._dial(LinkResponse.FromString(first).line))
            if not (self._failure or self.leaving):
                self._note(away(self._service))
        except grpc.aio.AioRpcError as error:
            self.refused = error.code() == Code.UNAUTHENTICATED
            self._note(failure_of(error, self._service))
        except Exception as crash:
            self._note(away(self._service), crash)
        finally:
            self.up = False
            for remote in self.calls.values():
                remote.end(self.error())
            stream.cancel()

    def error(self) -> ApiError:
        """Why the link is down. Its reason never suggests that a call did not run."""
        if self._failure is None or self._failure.reason != CommonReason.SERVICE_UNAVAILABLE.name:
            return away(self._service)
        return CommonReason.SERVICE_UNAVAILABLE.error(self._failure.message)

    def _note(self, failure: ApiError, crash: Exception | None = None) -> None:
        last, self._failure = self._failure, failure
        if crash or last is None or last.message != failure.message:
            _log.warning("link failed", to=self._service, problem=failure.message, exc_info=crash)

    async def _dial(self, offer: LineOffer) -> Line | None:
        try:
            return await dial(self._host, offer) if offer.port else None
        except OSError:
            _log.warning(
                "the link port is out of reach, so calls cost more",
                to=self._service,
                address=str(Address(self._host, offer.port)),
            )
            return None

    async def _carry(self, stream: Any, line: Line | None) -> None:
        """Until the stream or the line ends, or the other end has long been silent."""
        self.up, self.leaving, self.refused, self._failure = True, False, False, None
        self._unanswered_pings = 0
        parts: list[Coroutine[Any, Any, object]] = [
            self._read(stream, line),
            self._writer.run(line.send if line else partial(_write, stream)),
            self._ping(),
        ]
        if line:
            line.take = self._deliver
            parts.append(line.closed.wait())
        try:
            await until_one_ends(*parts)
        finally:
            if line:
                line.close()

    async def _ping(self) -> None:
        while self._unanswered_pings < _PINGS_UNTIL_DEAD:
            path = pings.SERVING if self.serving else pings.NOT_SERVING
            self._writer.add_opening(Opening(call=next(self._numbers), path=path))
            self._unanswered_pings += 1
            await rest(pings.PING_SECONDS)

    async def _read(self, stream: Any, line: Line | None) -> None:
        try:
            while isinstance(batch := await stream.read(), bytes):
                self._deliver(batch)
        except grpc.aio.AioRpcError as error:
            self._note(failure_of(error, self._service))
        if line:
            # The stream's end may have overtaken the last answers.
            self.up = False
            await asyncio.sleep(_LAST_ANSWERS_SECONDS)

    def _deliver(self, encoded: bytes) -> None:
        self._unanswered_pings = 0
        batch = LinkResponse.FromString(encoded)
        self.leaving |= batch.leaving
        answered = batch.calls[:]
        self.backlog.unanswered.difference_update(answered)
        for remote, response in zip(map(self.calls.get, answered), batch.messages[:], strict=True):
            if remote is not None:
                remote.deliver(response)
        for closing in batch.closings[:]:
            self.backlog.unanswered.discard(closing.call)
            if remote := self.calls.get(closing.call):
                remote.end(ApiError.from_status(closing.end) if closing.end else None)


async def _write(stream: Any, batch: bytes) -> None:
    # The stream has ended. The reader takes its last answers, and then learns why.
    with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
        await stream.write(batch)
