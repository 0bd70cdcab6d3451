"""Builds the parts of matchmaking, and hands each what it needs of the others."""

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.queue.matcher import Matcher
from brewhouse_matchmaking.queue.matches import Matches
from brewhouse_matchmaking.queue.tickets import Tickets
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.ratings.rebuilds import Rebuilds
from brewhouse_matchmaking.results.history import History
from brewhouse_matchmaking.results.results import Results
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.tables.directory import Directory
from brewhouse_matchmaking.tables.lobby import Lobby
from brewhouse_matchmaking.tables.tables import Tables
from brewhouse_server.clock import Clock
from brewhouse_server.store import Store


class Parts:
    def __init__(
        self, settings: MatchmakingSettings, store: Store, engine: EngineClient, clock: Clock
    ) -> None:
        self.store = store
        self.engine = engine
        self.clock = clock
        self.blocks = Blocks(store)

        self.results = Results(store)
        self.ratings = Ratings(store)
        self.rebuilds = Rebuilds(store)
        self.history = History(store, self.results, self.ratings)

        self.tickets = Tickets(store, clock, life_ms=settings.ticket_seconds * 1000)
        self.matches = Matches(store, clock, engine)
        self.matcher = Matcher(store, clock, engine, self.blocks, self.tickets, self.matches)

        self.tables = Tables(store, clock, engine, idle_ms=settings.table_idle_seconds * 1000)
        directory = Directory(store, limit_guesses=settings.rate_limits)
        self.lobby = Lobby(clock, engine, self.blocks, self.tables, directory)

    async def on_game_news(self, message: bytes) -> None:
        """Takes one message of the engine's outbox."""
        news = GameNews.FromString(message)
        if news.HasField("ended"):
            await self.results.record(news)
            await self.matches.game_ended(news)
