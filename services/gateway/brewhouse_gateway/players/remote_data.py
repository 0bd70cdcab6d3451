"""What the engine and matchmaking hold about a player."""

from brewhouse.internal.v1 import matchmaking_pb2 as internal
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1 import game_pb2
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_gateway.players.personal_data import as_json
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.service_client import ServiceClient


class RemotePlayerData:
    def __init__(self, engines: EngineRouter, matchmaking: ServiceClient) -> None:
        self._engines = engines
        self._matchmaking = matchmaking

    async def export(self, player_id: str) -> object:
        request = internal.ExportPlayerDataRequest(player_id=player_id)
        whole = internal.ExportPlayerDataResponse()
        while True:
            page = await self._matchmaking.ask(request, internal.ExportPlayerDataResponse)
            request.page_token = page.next_page_token
            whole.MergeFrom(page)
            if not request.page_token:
                break
        whole.ClearField("next_page_token")
        unfinished = await self._unfinished_games(player_id)
        return {**as_json(whole), "unfinished_games": [as_json(game) for game in unfinished]}

    async def has_taken_part(self, player_id: str) -> bool:
        """Whether the player has a game, a tournament or a friend, or is waiting for a game."""
        request = internal.ExportPlayerDataRequest(player_id=player_id)
        page = await self._matchmaking.ask(request, internal.ExportPlayerDataResponse)
        waits = page.friend_ids or page.tables or page.HasField("ticket")
        has_history = page.games or page.tournaments or page.next_page_token
        return bool(waits or has_history or await self._unfinished_games(player_id))

    async def withdraw(self, player_id: str) -> None:
        """Leaves nobody waiting for a banned player, and nobody ranked below them."""
        request = internal.WithdrawPlayerRequest(player_id=player_id)
        await self._matchmaking.ask(request, internal.WithdrawPlayerResponse)
        await self._resign_games(player_id)

    async def readmit(self, player_id: str) -> None:
        request = internal.ReadmitPlayerRequest(player_id=player_id)
        await self._matchmaking.ask(request, internal.ReadmitPlayerResponse)

    async def erase(self, player_id: str) -> None:
        request = internal.ErasePlayerDataRequest(player_id=player_id)
        await self._matchmaking.ask(request, internal.ErasePlayerDataResponse)
        await self._resign_games(player_id)

    async def _resign_games(self, player_id: str) -> None:
        for game in await self._unfinished_games(player_id):
            try:
                await self._engines.ask(
                    game_pb2.ResignGameRequest(game_id=game.id),
                    game_pb2.ResignGameResponse,
                    Caller(player_id=player_id),
                )
            except ApiError as error:
                # The game may have ended since it was listed.
                if error.code != Code.FAILED_PRECONDITION:
                    raise

    async def _unfinished_games(self, player_id: str) -> list[game_pb2.GameSummary]:
        response = await self._engines.ask(
            game_pb2.ListMyGamesRequest(), game_pb2.ListMyGamesResponse, Caller(player_id=player_id)
        )
        return list(response.games)
