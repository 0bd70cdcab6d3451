"""The engine's parts, wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.signing import SigningKey
from brewhouse.ids import new_id
from brewhouse.rules import Ruleset
from brewhouse.v1.log_pb2 import Receipt
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.reading import ArchivedGames
from brewhouse_engine.bots.pool import BotPool
from brewhouse_engine.bots.seats import BotSeats
from brewhouse_engine.clocks.deadlines import Deadlines
from brewhouse_engine.clocks.outages import Schedule
from brewhouse_engine.creation.creator import Creator
from brewhouse_engine.deployment.facts import PlayFacts
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.replay import Replayer
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.play import commands
from brewhouse_engine.play.moves import Moves
from brewhouse_engine.settings import EngineSettings, key_bytes
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.presence import PresenceStore
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_engine.streams.sync import StreamSync
from brewhouse_server.clock import Clock
from brewhouse_server.link.server import Links
from brewhouse_server.store import Store


class Engine:
    def __init__(
        self, settings: EngineSettings, store: Store, offered: dict[str, Ruleset], clock: Clock
    ) -> None:
        engine_id = new_id()
        self.settings = settings
        self.store = store
        self.clock = clock
        self.key = SigningKey(key_bytes(settings.signing_key))
        self.links = Links()

        self.rulesets = rulesets = Rulesets(store, offered)
        self.shelf = ArchiveFiles(settings.archive_url) if settings.archive_url else None
        self.ownership = Ownership(store, self.shelf, settings.journal_url, clock)
        self.play_facts = PlayFacts(store)
        self.archived = ArchivedGames(self.shelf, rulesets)
        self.logs = logs = GameLogs(store, engine_id, self.archived.entries)
        self.indexes = indexes = Indexes(store)
        self.followers = PresenceStore(store, engine_id, clock)
        self.schedule = schedule = Schedule(store, clock, lambda: self.links.count > 0)

        self.cache = cache = Cache(settings.cached_games)
        self.access = Access(indexes)
        self.creator = Creator(settings, logs, rulesets, indexes, clock)
        self.replayer = replayer = Replayer(logs, rulesets, schedule, indexes)
        self.scribe = scribe = GameRepository(
            logs, replayer, schedule, indexes, self.key, self.play_facts
        )
        self.moves = Moves(logs, replayer, scribe)
        self.following = StreamSync(cache, replayer, self.followers, store.signals)
        self.thinkers = BotPool(settings.search_bot_processes, settings.search_bot_seconds)
        self.bots = BotSeats(cache, scribe, self.thinkers)
        self.deadlines = Deadlines(cache, replayer, scribe, schedule, self.bots)
        scribe.on_server_to_move = self.bots.wake
        scribe.on_doubt = self.following.doubt

    @asynccontextmanager
    async def current(self, game_id: str) -> AsyncIterator[CachedGame]:
        """Holds a game, level with its log."""
        async with self.cache.hold(game_id) as live:
            await self.replayer.catch_up(live)
            yield live

    async def join(self, live: CachedGame, seat: int, entropy: bytes, commitment: bytes) -> Receipt:
        """Takes a seat in a held game. A repeat gets the receipt for the first time."""
        entry = await self.scribe.write(live, commands.join(seat, entropy, commitment))
        if entry is None:
            version = live.game.seats[seat].join_version
            (entry,) = await self.logs.read(live.id, version, version)
        return self.key.receipt(live.id, entry.version, entry.hash)

    async def moment(self, game: Game) -> EntryTime:
        return await self.schedule.moment(game.id, game.time_ms)
