"""The one place where every public call, in every protocol, is checked."""

from functools import partial

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import Method
from brewhouse.v1.access_pb2 import ACCESS_ADMIN
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.auth.access import IGNORES_AUTHORIZATION, check_access
from brewhouse_gateway.auth.addresses import Networks, client_address
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.auth.credentials import Credentials
from brewhouse_gateway.auth.stream_revoker import StreamRevoker
from brewhouse_gateway.auth.tournament_scope import TournamentScope
from brewhouse_gateway.limits.call_limits import CallLimits
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.calls import Call, Route


class Admission:
    def __init__(
        self,
        proxies: Networks,
        credentials: Credentials,
        scope: TournamentScope,
        limits: CallLimits,
        revoker: StreamRevoker,
        acts: AdminActs,
    ) -> None:
        self._proxies = proxies
        self._credentials = credentials
        self._scope = scope
        self._limits = limits
        self._revoker = revoker
        self._acts = acts

    def guard(self, route: Route) -> Route:
        """The same route, whose handler gets only calls that pass, each as an AdmittedCall."""
        method, handler = route
        recorded = method.access == ACCESS_ADMIN and not method.descriptor.name.startswith("List")

        async def serve_recorded(call: AdmittedCall) -> None:
            async with self._acts.recording(call.caller.player_id, await call.first_request()):
                await handler(call)

        serve = serve_recorded if recorded else partial(self._scope.serve, handler=handler)

        async def guard_unary(arrival: Call) -> None:
            await self._limits.serve(await self._admit(method, arrival), serve)

        async def guard_stream(arrival: Call) -> None:
            call = await self._admit(method, arrival)
            async with self._revoker.watching(call), self._limits.stream_place(call):
                await self._limits.serve(call, serve)

        return Route(method, guard_stream if method.server_streaming else guard_unary)

    async def charge_address(self, peer: str, forwarded_for: str) -> None:
        """For work that is no call."""
        await self._limits.charge(Caller(), client_address(peer, forwarded_for, self._proxies))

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
                await self._limits.charge(Caller(), address)
            raise
        arrival.caller = credential.caller
        charge = partial(self._limits.charge, credential.caller, address)
        await charge()
        check_access(method, credential)
        return AdmittedCall(arrival, method, address, credential, charge)
