"""Builds matchmaking's objects, and gives each the others that it uses. It does no I/O."""

import asyncio
from functools import partial

from brewhouse.internal.v1 import matchmaking_pb2 as internal_pb2
from brewhouse.internal.v1 import tournament_codes_pb2
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import (
    block_pb2,
    friend_pb2,
    history_pb2,
    matchmaking_pb2,
    rating_pb2,
    table_pb2,
    tournament_pb2,
)
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.players.friends import Friends
from brewhouse_matchmaking.players.handlers import BlockHandlers, FriendHandlers
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.players.player_data import PlayerDataHandlers
from brewhouse_matchmaking.queue.handlers import QueueHandlers
from brewhouse_matchmaking.queue.matcher import Matcher
from brewhouse_matchmaking.queue.matches import Matches
from brewhouse_matchmaking.queue.tickets import Tickets
from brewhouse_matchmaking.ratings.handlers import RatingHandlers
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.ratings.rebuilds import Rebuilds
from brewhouse_matchmaking.results.feed import Feed
from brewhouse_matchmaking.results.handlers import HistoryHandlers
from brewhouse_matchmaking.results.history import History
from brewhouse_matchmaking.results.recording import record_news
from brewhouse_matchmaking.results.results import Results
from brewhouse_matchmaking.results.topics import TopicIndex
from brewhouse_matchmaking.results.voiding import Voiding
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.tables.directory import Directory
from brewhouse_matchmaking.tables.handlers import TableHandlers
from brewhouse_matchmaking.tables.lobby import Lobby
from brewhouse_matchmaking.tables.tables import Tables
from brewhouse_matchmaking.tournaments.codes import EntryCodes
from brewhouse_matchmaking.tournaments.consent import Consent
from brewhouse_matchmaking.tournaments.editing import Editing
from brewhouse_matchmaking.tournaments.effects import Effects
from brewhouse_matchmaking.tournaments.entrants import Entrants
from brewhouse_matchmaking.tournaments.handlers import TournamentHandlers
from brewhouse_matchmaking.tournaments.organising import Organising
from brewhouse_matchmaking.tournaments.player_data import TournamentPlayerData
from brewhouse_matchmaking.tournaments.reading import Reading
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_matchmaking.tournaments.results import ResultRecorder
from brewhouse_matchmaking.tournaments.rosters import RosterReader
from brewhouse_matchmaking.tournaments.runner import TournamentRunner
from brewhouse_matchmaking.tournaments.upgrading import upgrade_next
from brewhouse_matchmaking.tournaments.watching import Watching
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.calls import bind
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store
from brewhouse_server.telemetry.logging import current_game_id


class Matchmaking:
    """The routes that `main` serves, and the objects whose loops it starts."""

    def __init__(
        self, settings: MatchmakingSettings, store: Store, engines: ServiceClient, clock: Clock
    ) -> None:
        self._store = store
        engine = EngineClient(engines)
        blocks = self.blocks = Blocks(store)
        offers = Offers(store, limited=settings.rate_limits)
        friends = Friends(store, clock, offers)

        self.results = Results(store)
        ratings = self.ratings = Ratings(store, clock)
        self.rebuilds = Rebuilds(store)
        history = History(store, self.results, ratings)
        voiding = Voiding(store, self.results, ratings)
        feed, self.topics = Feed(store, self.results), TopicIndex(store, ratings, clock)
        past = HistoryHandlers(store, history, voiding, feed, self.results, ratings)

        tickets = self.tickets = Tickets(store, clock, life_ms=settings.ticket_seconds * 1000)
        self.matches = Matches(store, clock, engine)
        self.matcher = Matcher(store, clock, engine, blocks, tickets, self.matches)
        queue = QueueHandlers(store, clock, engine, ratings, tickets, self.matches, self.matcher)

        self.tables = Tables(store, clock, engine, idle_ms=settings.table_idle_seconds * 1000)
        directory = Directory(store, limit_guesses=settings.rate_limits)
        lobby = Lobby(store, clock, engine, blocks, offers, self.tables, directory)

        tournaments = TournamentRepository(store, clock)
        self.recorder = ResultRecorder(tournaments)
        consent = Consent(blocks, offers)
        effects = Effects(store, engines, ratings, self.recorder, consent)
        self.runner = TournamentRunner(store, tournaments, effects, clock)
        self.upgrade_tournament = partial(upgrade_next, store, tournaments, ratings)
        self.entry_codes = EntryCodes(store, tournaments)
        tournament_handlers = TournamentHandlers(
            tournaments,
            Editing(tournaments, engine, clock),
            Organising(tournaments, consent),
            Entrants(store, tournaments, ratings, consent),
            self.entry_codes,
            Reading(store, tournaments, engines),
            Watching(store, tournaments),
            RosterReader(),
        )

        entered = TournamentPlayerData(store, tournaments)
        player_data = PlayerDataHandlers(
            store, clock, blocks, friends, offers, history, lobby, ratings, tickets, entered
        )
        services = [
            (matchmaking_pb2, "MatchmakingService", queue),
            (table_pb2, "TableService", TableHandlers(store, lobby)),
            (rating_pb2, "RatingService", RatingHandlers(ratings, self.rebuilds)),
            (history_pb2, "HistoryService", past),
            (block_pb2, "BlockService", BlockHandlers(blocks, friends, lobby)),
            (friend_pb2, "FriendService", FriendHandlers(friends, offers)),
            (internal_pb2, "PlayerDataService", player_data),
            (tournament_pb2, "TournamentService", tournament_handlers),
            (tournament_codes_pb2, "EntryCodeService", tournament_handlers),
        ]
        self.routes = [
            route
            for module, name, handlers in services
            for route in bind(module.DESCRIPTOR.services_by_name[name], handlers)
        ]

    async def on_game_news(self, message: bytes) -> None:
        """Takes one message of the engine's outbox."""
        news = GameNews.FromString(message)
        current_game_id.set(news.game.game_id)
        await asyncio.gather(record_news(self._store, news), self.matches.on_game_news(news))
