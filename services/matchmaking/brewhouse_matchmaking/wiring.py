"""Builds matchmaking's objects, and gives each the others that it uses. It does no I/O."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from brewhouse.internal.v1 import matchmaking_pb2 as internal_pb2
from brewhouse.internal.v1 import tournament_codes_pb2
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
from brewhouse_matchmaking.results.recording import on_game_news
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
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store


@dataclass(frozen=True)
class Wiring:
    """What `main.py` starts, and what tests look into. Nothing else is given this."""

    routes: list[Route]
    blocks: Blocks
    tickets: Tickets
    matches: Matches
    matcher: Matcher
    tables: Tables
    results: Results
    on_game_news: Callable[[bytes], Awaitable[None]]
    topics: TopicIndex
    ratings: Ratings
    rebuilds: Rebuilds
    recorder: ResultRecorder
    runner: TournamentRunner
    entry_codes: EntryCodes
    upgrade_tournament: Callable[[], Awaitable[bool]]


def wire(
    settings: MatchmakingSettings, store: Store, engines: ServiceClient, clock: Clock
) -> Wiring:
    engine = EngineClient(engines)
    blocks = Blocks(store)
    offers = Offers(store, limited=settings.rate_limits)
    friends = Friends(store, clock, offers)

    results = Results(store)
    ratings = Ratings(store, clock)
    rebuilds = Rebuilds(store)
    history = History(store, results, ratings)
    voiding = Voiding(store, results, ratings)
    feed, topics = Feed(store, results), TopicIndex(store, ratings, clock)
    past = HistoryHandlers(store, history, voiding, feed, results, ratings)

    tickets = Tickets(store, clock, life_ms=settings.ticket_seconds * 1000)
    matches = Matches(store, clock, engine)
    matcher = Matcher(store, clock, engine, blocks, tickets, matches)
    queue = QueueHandlers(store, clock, engine, ratings, tickets, matches, matcher)

    tables = Tables(store, clock, engine, idle_ms=settings.table_idle_seconds * 1000)
    directory = Directory(store, limit_guesses=settings.rate_limits)
    lobby = Lobby(store, clock, engine, blocks, offers, tables, directory)

    tournaments = TournamentRepository(store, clock)
    recorder = ResultRecorder(tournaments)
    consent = Consent(blocks, offers)
    effects = Effects(store, engines, ratings, recorder, consent)
    runner = TournamentRunner(store, tournaments, effects, clock)
    entry_codes = EntryCodes(store, tournaments)
    tournament_handlers = TournamentHandlers(
        tournaments,
        Editing(tournaments, engine, clock),
        Organising(tournaments, consent),
        Entrants(store, tournaments, ratings, consent),
        entry_codes,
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
        (rating_pb2, "RatingService", RatingHandlers(ratings, rebuilds)),
        (history_pb2, "HistoryService", past),
        (block_pb2, "BlockService", BlockHandlers(blocks, friends, lobby)),
        (friend_pb2, "FriendService", FriendHandlers(friends, offers)),
        (internal_pb2, "PlayerDataService", player_data),
        (tournament_pb2, "TournamentService", tournament_handlers),
        (tournament_codes_pb2, "EntryCodeService", tournament_handlers),
    ]
    routes = [
        route
        for module, name, handlers in services
        for route in bind(module.DESCRIPTOR.services_by_name[name], handlers)
    ]
    return Wiring(
        routes,
        blocks,
        tickets,
        matches,
        matcher,
        tables,
        results,
        partial(on_game_news, store, matches),
        topics,
        ratings,
        rebuilds,
        recorder,
        runner,
        entry_codes,
        partial(upgrade_next, store, tournaments, ratings),
    )
