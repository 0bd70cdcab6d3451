"""Applies the limits that depend on who calls, and on what they ask for."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from google.protobuf.message import Message

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.limits.costs import cost_of, roster_rows_in
from brewhouse_gateway.limits.guesses import guessing
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.limits.stream_limit import StreamLimit
from brewhouse_gateway.limits.work import WorkLimit
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.rpc.dispatch import MOVES

_Handler = Callable[[AdmittedCall], Awaitable[None]]

_PLAYER_COST_IN_FLIGHT = 300
_ADDRESS_COST_IN_FLIGHT = 1000
_CREATIONS = frozenset(
    {
        "AddFriend",
        "ChallengePlayer",
        "CreateBotGame",
        "CreateSandboxGame",
        "CreateTable",
        "CreateTicket",
        "CreateTournament",
        "Rematch",
        "UpdateTournament",
    }
)


class CallLimits:
    def __init__(
        self, settings: GatewaySettings, rates: Rates, streams: StreamLimit, work: WorkLimit
    ) -> None:
        self._settings = settings
        self._rates = rates
        self._streams = streams
        self._work = work

    async def charge(self, caller: Caller, address: str, cost: int = 1) -> None:
        # Narrowest first, so that one runaway client can't use up its hall's or its app's share.
        if caller.player_id:
            await self._rates.player_calls.charge(caller.player_id, cost)
        await self._rates.address_calls.charge(address, cost)
        if caller.app_id:
            await self._rates.app_calls.charge(caller.app_id, cost)

    def stream_place(self, call: AdmittedCall) -> AbstractAsyncContextManager[None]:
        settings = self._settings
        most = settings.player_streams if call.caller.player_id else settings.address_streams
        return self._streams.hold(_holder(call), most) if settings.rate_limits else nullcontext()

    async def serve(self, call: AdmittedCall, handler: _Handler) -> None:
        """Runs `handler` within the limits. Admission has charged the first unit of the cost."""
        if not self._settings.rate_limits:
            await handler(call)
            return
        method, request = call.method, await call.first_request()
        cost = cost_of(request)
        # Any other stream mostly waits, and may do so for hours.
        if method.server_streaming and method.descriptor.name != "ExportGame":
            await self._charge_and_run(call, request, cost, handler)
            return
        # Moves are counted apart, so that they never wait behind the player's own reads.
        queue = f"{_holder(call)} moves" if method.path in MOVES else _holder(call)
        most = _PLAYER_COST_IN_FLIGHT if call.caller.player_id else _ADDRESS_COST_IN_FLIGHT
        work = partial(self._charge_and_run, call, request, cost, handler)
        await self._work.run(queue, cost, most, work)

    async def _charge_and_run(
        self, call: AdmittedCall, request: Message, cost: int, handler: _Handler
    ) -> None:
        if cost > 1:
            await self.charge(call.caller, call.address, cost - 1)
        if call.method.descriptor.name in _CREATIONS:
            await self._rates.player_creations.charge(_holder(call))
            await self._rates.address_creations.charge(call.address)
        if rows := roster_rows_in(request):
            await self._rates.roster_rows.charge(call.address, rows)
        if getattr(request, "invite_code", ""):
            async with guessing(self._rates.guesses, call.address):
                await handler(call)
        else:
            await handler(call)


def _holder(call: AdmittedCall) -> str:
    return call.credential.holder or call.address
