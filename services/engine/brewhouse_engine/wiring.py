"""Builds the engine's objects, and hands each the ones that it uses."""

from dataclasses import dataclass

from brewhouse.game.signing import SigningKey
from brewhouse.ids import new_id
from brewhouse.internal.v1 import engine_pb2
from brewhouse.rules import Ruleset
from brewhouse.v1 import game_admin_pb2, game_pb2
from brewhouse_engine.admin.gauges import Gauges
from brewhouse_engine.admin.handlers import AdminHandlers
from brewhouse_engine.admin.restore import GameRestorer
from brewhouse_engine.admin.rulings import RulingHandlers
from brewhouse_engine.analysis.handlers import AnalysisHandlers
from brewhouse_engine.analysis.hints import Hints
from brewhouse_engine.analysis.reviews import Reviews
from brewhouse_engine.archive.archiver import Archiver
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.reading import ArchivedGames
from brewhouse_engine.bots.pool import BotPool
from brewhouse_engine.bots.seats import BotSeats
from brewhouse_engine.clocks.deadlines import DueGames
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.creation.creator import Creator
from brewhouse_engine.creation.handlers import CreationHandlers
from brewhouse_engine.deployment.facts import PlayFacts
from brewhouse_engine.deployment.key_rotation import KeyRotation
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_engine.deployment.starting import Deployment
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.append_plan import AppendPlanner
from brewhouse_engine.games.cache import Cache
from brewhouse_engine.games.compactor import Compactor
from brewhouse_engine.games.pacing import Pacer
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.view_reader import ViewReader
from brewhouse_engine.play.handlers import PlayHandlers
from brewhouse_engine.play.moves import Moves
from brewhouse_engine.reading.handlers import ReadingHandlers
from brewhouse_engine.reading.lists import ListHandlers
from brewhouse_engine.settings import EngineSettings, key_bytes
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.presence import PresenceStore
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_engine.storage.reviews import ReviewStore
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_engine.streams.handlers import StreamHandlers
from brewhouse_engine.streams.subscribers import Subscribers
from brewhouse_engine.streams.sync import StreamSync
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.link import GATEWAY_LINK
from brewhouse_server.link.server import Links
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.store import Store


@dataclass(frozen=True)
class Wiring:
    """What `main.py` starts. Nothing else is given this."""

    routes: list[Route]
    links: Links
    games: GameRepository
    subscribers: Subscribers
    sync: StreamSync
    presence: PresenceStore
    outages: Outages
    due_games: DueGames
    bots: BotSeats
    bot_pool: BotPool
    reviews: Reviews
    gauges: Gauges
    deployment: Deployment
    compactor: Compactor
    archiver: Archiver | None
    restorer: GameRestorer


def wire(
    settings: EngineSettings, store: Store, offered: dict[str, Ruleset], clock: Clock
) -> Wiring:
    private_key = key_bytes(settings.signing_key)
    engine_id, key, links = new_id(), SigningKey(private_key), Links(clock)
    idle_ms = settings.idle_game_days * DAY_MS

    def is_reachable() -> bool:
        return links.caller_is_serving

    rulesets, indexes = Rulesets(store, offered), Indexes(store)
    public_keys = PublicKeys(store, settings.revoked_keys)
    archive = ArchiveFiles(settings.archive_url) if settings.archive_url else None
    archived = ArchivedGames(archive, rulesets)
    logs = GameLogs(store, engine_id, archived.entries)
    ownership, facts = Ownership(store, archive, settings.journal_url, clock), PlayFacts(store)
    rotation = KeyRotation(store, public_keys, private_key, settings.service_token, clock)

    cache, subscribers = Cache(settings.cached_games), Subscribers()
    outages = Outages(store, clock, is_reachable)
    planner = AppendPlanner(subscribers.is_connected, idle_ms)
    games = GameRepository(cache, logs, rulesets, indexes, outages, planner, facts, key)

    access, views, pacer = Access(store, indexes), ViewReader(cache, outages), Pacer()
    moves = Moves(games, logs, access, key)
    presence = PresenceStore(store, engine_id, clock)
    sync = StreamSync(games, subscribers, presence, store.signals)
    bot_pool = BotPool(settings.search_bot_processes, settings.search_bot_seconds)
    bots = BotSeats(games, bot_pool)
    kept_reviews = ReviewStore(store, engine_id, forgets=archive is not None)
    reviews = Reviews(kept_reviews, logs, bot_pool.searchers, settings.reviews_per_hour)
    creator = Creator(settings, games, logs, rulesets, indexes, clock)
    archiver = None
    if archive:
        after = settings.archive_after_seconds
        archiver = Archiver(archive, logs, rulesets, public_keys, ownership, clock, after)

    handlers = (
        CreationHandlers(creator, games, views, settings.sandbox),
        PlayHandlers(moves, views, games, access, outages),
        ReadingHandlers(games, logs, access, views, rulesets, public_keys, key, pacer, clock),
        ListHandlers(games, indexes, outages, rulesets, public_keys, key.id, clock),
        StreamHandlers(cache, games, logs, access, outages, moves, subscribers, sync, pacer),
        AnalysisHandlers(games, access, Hints(bot_pool.searchers), reviews),
        AdminHandlers(games, logs, indexes, rulesets, clock),
        RulingHandlers(games, indexes, key, public_keys),
    )
    return Wiring(
        _routes(links, handlers),
        links,
        games,
        subscribers,
        sync,
        presence,
        outages,
        DueGames(store, clock, games, outages, bots, presence, idle_ms, is_reachable),
        bots,
        bot_pool,
        reviews,
        Gauges(store, indexes),
        Deployment(store, ownership, facts, rotation),
        Compactor(logs),
        archiver,
        GameRestorer(games, logs, indexes, rulesets, public_keys, archive, archived),
    )


def _routes(links: Links, handlers: tuple[object, ...]) -> list[Route]:
    """Gateways reach the public methods through their links; matchmaking calls a few directly."""
    public = [
        *bind(game_pb2.DESCRIPTOR.services_by_name["GameService"], *handlers),
        *bind(game_admin_pb2.DESCRIPTOR.services_by_name["GameAdminService"], *handlers),
    ]
    internal = bind(engine_pb2.DESCRIPTOR.services_by_name["EngineService"], *handlers)
    unary = [route for route in public if not route.method.server_streaming]
    return [links.route(GATEWAY_LINK, public), *unary, *internal]
