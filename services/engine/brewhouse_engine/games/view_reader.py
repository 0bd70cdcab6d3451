"""A whole view, as the reply to a call."""

from dataclasses import dataclass

from brewhouse.game.game import Game
from brewhouse.v1.game_pb2 import GetGameResponse
from brewhouse.wire.framing import field
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.games.cache import Cache
from brewhouse_engine.games.views import Views


@dataclass
class ViewReader:
    cache: Cache
    outages: Outages

    async def response(self, game: Game, seat: int | None, with_text: bool) -> bytes:
        """Serialized. Every response that has a view has it as its first field."""
        at = await self.outages.entry_time(game)
        with self.cache.place_of(game.id) as cached:
            view = Views(game, at, cached.view_cache).whole(seat, with_text)
        return field(GetGameResponse.GAME_FIELD_NUMBER, view)
