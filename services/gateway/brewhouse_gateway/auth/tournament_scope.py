"""Keeps a device that an entry code let in to that code's tournament.

A judge can issue such a code for any entrant, and must gain nothing by it beyond that seat.
"""

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.access_pb2 import ACCESS_ANYONE
from brewhouse.v1.game_pb2 import (
    GetGameRequest,
    GetGameResponse,
    ListMyGamesRequest,
    ListMyGamesResponse,
)
from brewhouse_gateway.auth.access import paths
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.rpc.calls import Handler
from brewhouse_server.rpc.requests import parse_request

# Their handlers read `only_tournament_id`, and hold back what lies outside it.
_KEEP_TO_THE_SCOPE_THEMSELVES = {
    *paths("PlayerService", "GetAccount", "SignOut"),
    *paths("NoticeService", "WatchNotices", "SetPushSubscription"),
}
_IN_ITS_TOURNAMENT = paths(
    "TournamentService",
    "GetTournament",
    "WatchTournament",
    "GetTournamentRound",
    "GetBracket",
    "ListRulings",
    "ExportTournamentCsv",
    "CheckIn",
    "WithdrawFromTournament",
) | paths("HistoryService", "ListChanges", "WatchChanges")


class TournamentScope:
    def __init__(self, engines: EngineRouter) -> None:
        self._engines = engines

    async def serve(self, call: AdmittedCall, handler: Handler) -> None:
        """Any other device's call goes straight to `handler`."""
        if (
            not call.credential.only_tournament_id
            or call.method.path in _KEEP_TO_THE_SCOPE_THEMSELVES
        ):
            await handler(call)
        elif call.method.request_type is ListMyGamesRequest:
            await self._list_its_games(call)
        else:
            await self._keep_to_scope(call)
            await handler(call)

    async def _list_its_games(self, call: AdmittedCall) -> None:
        request = parse_request(ListMyGamesRequest, await call.receive())
        reply = await self._engines.ask(request, ListMyGamesResponse, call.caller)
        tournament_id = call.credential.only_tournament_id
        its = [game for game in reply.games if game.tournament_id == tournament_id]
        await call.reply(ListMyGamesResponse(games=its, server_time_ms=reply.server_time_ms))

    async def _keep_to_scope(self, call: AdmittedCall) -> None:
        """Outside its tournament the caller is a stranger, or where none may call, is refused."""
        if await self._tournament_of(call) == call.credential.only_tournament_id:
            return
        if call.method.access != ACCESS_ANYONE:
            raise AdmissionReason.TOURNAMENT_ONLY.error(
                "This device came in with an entry code, so it can only play in that tournament."
            )
        call.caller = Caller()

    async def _tournament_of(self, call: AdmittedCall) -> str:
        request = await call.first_request()
        if call.method.path in _IN_ITS_TOURNAMENT:
            return getattr(request, "tournament_id", "")
        game_id = getattr(request, "game_id", "")
        if not game_id or call.method.descriptor.containing_service.name != "GameService":
            return ""
        view = await self._engines.ask(
            GetGameRequest(game_id=game_id), GetGameResponse, call.caller
        )
        return view.game.tournament_id
