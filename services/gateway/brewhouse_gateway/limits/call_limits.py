"""Applies the limits that depend on who calls, and on what they ask for."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.limits.costs import cost_of, roster_rows_in
from brewhouse_gateway.limits.guesses import guessing
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.limits.stream_limit import StreamLimit
from brewhouse_gateway.limits.work import WorkLimit
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.rpc.dispatch import MOVES
from brewhouse_server.rpc.requests import parse_request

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

    async def serve(
        self, call: AdmittedCall, handler: Callable[[AdmittedCall], Awaitable[None]]
    ) -> None:
        """Runs `handler` within the limits. Admission has charged the first unit of the cost."""
        settings, method, player_id = self._settings, call.method, call.caller.player_id
        if not settings.rate_limits:
            await handler(call)
            return
        holder = call.credential.holder or call.address
        async with AsyncExitStack() as held:
            if method.server_streaming:
                most = settings.player_streams if player_id else settings.address_streams
                await held.enter_async_context(self._streams.hold(holder, most))
            request = parse_request(method.request_type, await call.peek())
            cost = cost_of(request)
            # Any other stream mostly waits, and may do so for hours.
            if not method.server_streaming or method.descriptor.name == "ExportGame":
                # Moves are counted apart, so that they never wait behind the player's own reads.
                queue = f"{holder} moves" if method.path in MOVES else holder
                most = _PLAYER_COST_IN_FLIGHT if player_id else _ADDRESS_COST_IN_FLIGHT
                await held.enter_async_context(self._work.hold(queue, cost, most))
            if cost > 1:
                await self.charge(call.caller, call.address, cost - 1)
            if method.descriptor.name in _CREATIONS:
                await self._rates.player_creations.charge(holder)
                await self._rates.address_creations.charge(call.address)
            if rows := roster_rows_in(request):
                await self._rates.roster_rows.charge(call.address, rows)
            if getattr(request, "invite_code", ""):
                await held.enter_async_context(guessing(self._rates.guesses, call.address))
            await handler(call)
