"""Keeps a device that an entry code let in to that code's tournament.

A judge can issue such a code for any entrant, and must gain nothing by it beyond that seat.
"""

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.runtime.methods import parse_request
from brewhouse.v1.access_pb2 import ACCESS_ANYONE
from brewhouse.v1.game_pb2 import GetGameRequest, GetGameResponse
from brewhouse_gateway.door.access import paths
from brewhouse_gateway.door.admitted_call import AdmittedCall
from brewhouse_gateway.engines import Engines
from brewhouse_gateway.reasons import DoorReason

_ALWAYS = (
    paths("PlayerService", "GetAccount", "SignOut")
    | paths("GameService", "ListMyGames")
    | paths("NoticeService", "WatchNotices")
)
_IN_ITS_TOURNAMENT = paths(
    "TournamentService",
    "GetTournament",
    "WatchTournament",
    "GetTournamentRound",
    "CheckIn",
    "WithdrawFromTournament",
)


class Confinement:
    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    async def apply(self, call: AdmittedCall) -> None:
        """Outside its tournament the caller is a stranger, or where none may call, is refused."""
        if call.method.path in _ALWAYS:
            return
        if await self._tournament_of(call) == call.credential.only_tournament_id:
            return
        if call.method.access != ACCESS_ANYONE:
            raise DoorReason.TOURNAMENT_ONLY.error(
                "This device came in with an entry code, so it can only play in that tournament."
            )
        call.caller = Caller()

    async def _tournament_of(self, call: AdmittedCall) -> str:
        request = parse_request(call.method.request_type, await call.peek())
        if call.method.path in _IN_ITS_TOURNAMENT:
            return getattr(request, "tournament_id", "")
        game_id = getattr(request, "game_id", "")
        if not game_id or call.method.descriptor.containing_service.name != "GameService":
            return ""
        view = await self._engines.ask(
            GetGameRequest(game_id=game_id), GetGameResponse, call.caller
        )
        return view.game.tournament_id
