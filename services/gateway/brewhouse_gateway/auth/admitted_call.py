"""A call that has been let in, as the gateway's handlers see it."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from brewhouse.methods import Method
from brewhouse_gateway.auth.credentials import Credential
from brewhouse_gateway.auth.unknown_values import check_understood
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
        self._peeked: bytes | None = None
        self._paid = True
        """Admission pays for the first request."""

    async def receive(self) -> bytes | None:
        if self._peeked is not None:
            request, self._peeked = self._peeked, None
            return request
        received = await self._call.receive()
        if received is not None:
            check_size(self.method, len(received))
            if not self._paid:
                await self._charge()
            elif "game_id" in self.method.request_type.DESCRIPTOR.fields_by_name:
                first: Any = parse_request(self.method.request_type, received)
                current_game_id.set(first.game_id)
            self._paid = False
            check_understood(self.method.request_type, received)
        return received

    async def peek(self) -> bytes | None:
        """The next request, which `receive` will give again."""
        self._peeked = await self.receive()
        return self._peeked

    def send(self, data: bytes) -> Coroutine[Any, Any, None]:
        return self._call.send(data)

    def interrupt(self, error: ApiError) -> None:
        self._call.interrupt(error)
