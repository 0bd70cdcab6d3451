"""One call, as its handler sees it, whichever protocol carries it."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from google.protobuf.message import Message

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import Method, methods_of
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.telemetry.logging import TRACE_HEADER, current_game_id, trace_id_from

Metadata = Sequence[tuple[str, str | bytes]]


class Call(ABC):
    """A transport implements `receive` and `send`."""

    def __init__(self, headers: Mapping[str, Any], address: str = "") -> None:
        self.headers = headers
        """By lower-case name."""
        self.address = address
        """The peer's IP address."""
        self.trace_id = trace_id_from(headers.get(TRACE_HEADER))
        self.caller = Caller()
        self.arrival_ms: int | None = None
        """When the last request that was received reached this process, if that is known."""
        self._scope: asyncio.Timeout | None = None
        self._interruption: ApiError | None = None

    @abstractmethod
    async def receive(self) -> bytes | None:
        """The next request, undecoded, or None when there are no more."""

    @abstractmethod
    async def send(self, data: bytes) -> None:
        """Sends a serialized response. It waits while the reader is behind."""

    async def reply(self, response: Message) -> None:
        await self.send(response.SerializeToString())

    def interrupt(self, error: ApiError) -> None:
        """Ends a stream with `error`, whatever its handler is waiting for."""
        if self._interruption is None:
            self._interruption = error
            if self._scope is not None:
                self._scope.reschedule(0)

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """The span in which `interrupt` has its effect."""
        if self._interruption is not None:
            raise self._interruption
        try:
            async with asyncio.timeout(None) as self._scope:
                yield
        except TimeoutError:
            if self._interruption is None:
                raise
            raise self._interruption from None
        finally:
            self._scope = None


Handler = Callable[[Call], Awaitable[None]]


class Route(NamedTuple):
    method: Method
    handler: Handler


def bind(service: Any, *handlers: object) -> list[Route]:
    """Routes each method of a service's descriptor to its namesake: `GetGame` to `get_game`.

    A handler takes the first request and the call. A unary one returns its response, as a message
    or serialized, and a streaming one sends its own.
    """
    routes = []
    for method in methods_of(service):
        name = _snake_case(method.descriptor.name)
        owner = next((one for one in handlers if hasattr(one, name)), handlers[0])
        routes.append(_route(method, getattr(owner, name)))
    return routes


def _route(method: Method, function: Callable[[Any, Call], Awaitable[Any]]) -> Route:
    async def handle(call: Call) -> None:
        request = parse_request(method.request_type, await call.receive())
        current_game_id.set(getattr(request, "game_id", ""))
        response = await function(request, call)
        if not method.server_streaming:
            await (call.send(response) if isinstance(response, bytes) else call.reply(response))

    return Route(method, handle)


def _snake_case(name: str) -> str:
    return re.sub("(?<!^)(?=[A-Z])", "_", name).lower()
