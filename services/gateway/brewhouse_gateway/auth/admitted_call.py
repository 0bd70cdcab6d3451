"""A call that has been let in, as the gateway's handlers see it."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from google.protobuf.message import Message

from brewhouse.methods import Method
from brewhouse_gateway.auth.credentials import Credential
from brewhouse_gateway.auth.unknown_values import check_understood, has_values_to_check
from brewhouse_gateway.limits.sizes import check_size
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.telemetry.logging import current_game_id


class AdmittedCall(Call):
    """Its `address` is the client's, even behind proxies, and its requests obey the limits."""

    def __init__(
        self,
        call: Call,
        method: Method,
        address: str,
        credential: Credential,
        charge: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__(call.headers, address)
        self.trace_id = call.trace_id
        self.caller = credential.caller
        self.credential = credential
        self.method = method
        self._call = call
        self._charge = charge
        self._first: Message | None = None
        self._unread: bytes | None = None

    async def first_request(self) -> Message:
        """Parsed once for all the checks. `receive` still gives it to the handler."""
        if self._first is None:
            self._unread = await self._call.receive()
            check_size(self.method, len(self._unread or b""))
            self._first = parse_request(self.method.request_type, self._unread)
            current_game_id.set(getattr(self._first, "game_id", ""))
            check_understood(self._first)
        return self._first

    async def receive(self) -> bytes | None:
        if self._first is None:
            await self.first_request()
        if self._unread is not None:
            first, self._unread = self._unread, None
            return first
        if (request := await self._call.receive()) is not None:
            check_size(self.method, len(request))
            # Admission has paid only for the first.
            await self._charge()
            if has_values_to_check(self.method.request_type):
                check_understood(parse_request(self.method.request_type, request))
        return request

    def send(self, data: bytes) -> Coroutine[Any, Any, None]:
        return self._call.send(data)

    def interrupt(self, error: ApiError) -> None:
        self._call.interrupt(error)
