"""Who may see a game. Views, entries, streams, receipts and exports all ask here."""

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.log_pb2 import Create
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.reasons import GameReason, game_not_found
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_server.accounts import apps_of
from brewhouse_server.store import Store


class Access:
    def __init__(self, store: Store, indexes: Indexes) -> None:
        self._store = store
        self._indexes = indexes

    async def seat_or_spectator(self, cached: CachedGame, caller: Caller) -> int | None:
        """The caller's seat, or None for a spectator. To anyone else the game does not exist."""
        create = cached.create
        if create is None:
            # Not even the first entry can be read, so only the failure can be shown.
            raise cached.problem or game_not_found()
        for seat, occupant in enumerate(create.occupants):
            if caller.player_id and occupant.player_id == caller.player_id:
                return seat
        if create.settings.private and not (
            await self.is_official(cached, caller) or await self._is_their_app(create, caller)
        ):
            raise game_not_found()
        return None

    async def seat(self, cached: CachedGame, caller: Caller) -> int:
        seat = await self.seat_or_spectator(cached, caller)
        if seat is None:
            raise GameReason.NOT_SEATED.error("You have no seat in this game.")
        return seat

    async def _is_their_app(self, create: Create, caller: Caller) -> bool:
        if caller.player_id or not caller.app_id:
            return False
        apps = await apps_of(self._store, (one.player_id for one in create.occupants))
        return caller.app_id in apps.values()

    async def is_official(self, cached: CachedGame, caller: Caller) -> bool:
        """Whether the caller is an admin, or a person or an app that runs the game's tournament."""
        if caller.admin:
            return True
        # An app's players carry its id too, so only its key stands for it.
        caller_id = caller.player_id or caller.app_id
        if not (cached.create and cached.create.tournament_id and caller_id):
            return False
        return await self._indexes.is_judge(cached.create.tournament_id, caller_id)
