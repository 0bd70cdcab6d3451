"""The one place where every public call, in every protocol, is checked."""

from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import Method
from brewhouse.v1.access_pb2 import ACCESS_ADMIN
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.auth.access import IGNORES_AUTHORIZATION, check_access
from brewhouse_gateway.auth.addresses import client_address, parse_networks
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.auth.credentials import Credentials
from brewhouse_gateway.auth.stream_revoker import StreamRevoker
from brewhouse_gateway.auth.tournament_scope import TournamentScope
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.limits.stream_limit import StreamLimit
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.calls import Call, Handler, Route
from brewhouse_server.rpc.requests import parse_request


class Admission:
    def __init__(
        self,
        settings: GatewaySettings,
        credentials: Credentials,
        confinement: TournamentScope,
        rates: Rates,
        places: StreamLimit,
        watch: StreamRevoker,
        acts: AdminActs,
    ) -> None:
        self._settings = settings
        self._proxies = parse_networks(settings.trusted_proxies)
        self._credentials = credentials
        self._confinement = confinement
        self._rates = rates
        self._places = places
        self._watch = watch
        self._acts = acts

    def guard(self, route: Route) -> Route:
        """The same route, whose handler gets only calls that pass, each as an AdmittedCall."""
        method, handler = route
        recorded = method.access == ACCESS_ADMIN and not method.descriptor.name.startswith("List")

        async def guarded(arrival: Call) -> None:
            call = await self._admit(method, arrival)
            if method.server_streaming:
                await self._stream(call, handler)
            elif recorded:
                request = parse_request(method.request_type, await call.peek())
                async with self._acts.recording(call.caller.player_id, request):
                    await handler(call)
            else:
                await self._confinement.serve(call, handler)

        return Route(method, guarded)

    async def _admit(self, method: Method, arrival: Call) -> AdmittedCall:
        headers = arrival.headers
        address = client_address(arrival.address, headers.get("x-forwarded-for", ""), self._proxies)
        ignored = method.path in IGNORES_AUTHORIZATION
        try:
            credential = await self._credentials.check(
                "" if ignored else headers.get("authorization", "")
            )
        except ApiError as error:
            if error.code == Code.UNAUTHENTICATED:
                await self._charge(Caller(), address)
            raise
        arrival.caller = credential.caller
        charge = partial(self._charge, credential.caller, address)
        await charge()
        check_access(method, credential)
        return AdmittedCall(arrival, method, address, credential, charge)

    async def _charge(self, caller: Caller, address: str) -> None:
        # Narrowest first, so that one runaway client can't use up its hall's or its app's share.
        if caller.player_id:
            await self._rates.player_calls.charge(caller.player_id)
        await self._rates.address_calls.charge(address)
        if caller.app_id:
            await self._rates.app_calls.charge(caller.app_id)

    async def _stream(self, call: AdmittedCall, handler: Handler) -> None:
        async with self._watch.watching(call), self._place_for(call):
            await self._confinement.serve(call, handler)

    def _place_for(self, call: AdmittedCall) -> AbstractAsyncContextManager[None]:
        settings = self._settings
        if not settings.rate_limits:
            return nullcontext()
        most = settings.player_streams if call.caller.player_id else settings.address_streams
        return self._places.hold(call.credential.holder or call.address, most)
