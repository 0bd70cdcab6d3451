"""Adds what only the gateway knows to the calls that run a tournament."""

from dataclasses import dataclass
from typing import cast

from brewhouse.methods import method_for
from brewhouse.v1.player_pb2 import ROLE_ORGANISER
from brewhouse.v1.tournament_pb2 import EnterPlayerRequest, EnterPlayerResponse
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.rpc.service_client import ServiceClient


@dataclass(frozen=True)
class TournamentRoutes:
    accounts: Accounts
    apps: Apps
    matchmaking: ServiceClient
    invite_only: bool

    def routes(self) -> list[Route]:
        return [Route(method_for(EnterPlayerRequest()), self._enter_player)]

    def guard(self, route: Route) -> Route:
        """An app has the standing of its owner."""

        async def guarded(call: Call) -> None:
            if cast("AdmittedCall", call).credential.is_app:
                call.caller.organiser = await self._is_an_organisers(call.caller.app_id)
            await route.handler(call)

        return Route(route.method, guarded) if route.method.open_to_apps else route

    async def _is_an_organisers(self, app_id: str) -> bool:
        if objection := await self.apps.objection(app_id):
            raise AdmissionReason.ACCOUNT_BANNED.error(objection)
        owner = await self.accounts.get((await self.apps.get(app_id)).owner_id)
        # A roster makes accounts.
        if self.invite_only and owner.role < ROLE_ORGANISER:
            raise AdmissionReason.ROLE_REQUIRED.error(
                "This server is for invited members, so only an organiser's app runs tournaments."
            )
        return owner.role >= ROLE_ORGANISER

    async def _enter_player(self, call: Call) -> None:
        request = parse_request(EnterPlayerRequest, await call.receive())
        account = await self.accounts.get(request.player_id)
        request.name, request.app_id = request.name or account.display_name, account.app_id
        await call.reply(await self.matchmaking.ask(request, EnterPlayerResponse, call.caller))
