"""Wires matchmaking into a process: its calls, and its background work."""

from brewhouse.internal.v1 import matchmaking_pb2 as internal_pb2
from brewhouse.v1 import block_pb2, history_pb2, matchmaking_pb2, rating_pb2, table_pb2
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.players.blocks import BlockHandlers
from brewhouse_matchmaking.players.player_data import PlayerDataHandlers
from brewhouse_matchmaking.queue.handlers import QueueHandlers
from brewhouse_matchmaking.ratings.handlers import RatingHandlers
from brewhouse_matchmaking.results.handlers import HistoryHandlers
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.tables.handlers import TableHandlers
from brewhouse_matchmaking.tournaments.wiring import Tournaments
from brewhouse_matchmaking.wiring import Parts
from brewhouse_server.clock import system_clock
from brewhouse_server.outbox import ENGINE_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient

_DATA_FORMAT = 1


async def start(process: Process, settings: MatchmakingSettings) -> None:
    store = await process.open_store(_DATA_FORMAT)
    engines = ServiceClient(
        await process.enter(Replicas(settings.engine_addresses, "engine")), settings
    )
    process.require("engine", engines.check)
    parts = Parts(settings, store, EngineClient(engines), system_clock)

    process.repeat("match", parts.matcher.sweep, every=1)
    process.repeat("start matches", parts.matches.start_overdue, every=1)
    process.repeat("start tables", parts.tables.start_overdue, every=1)
    process.repeat("expire tables", parts.tables.close_idle, every=5)
    process.spawn("results", Consumer(store, ENGINE_OUTBOX, "matchmaking", parts.on_game_news).run)
    process.spawn("ratings", parts.ratings.follow_results)
    process.repeat("rebuild ratings", parts.rebuilds.step, every=0.5)

    tournaments = Tournaments(store, engines, parts.ratings, parts.clock)
    await tournaments.start(process)

    await process.serve_services([*routes(parts), *tournaments.routes()])


def routes(parts: Parts) -> list[Route]:
    queue = QueueHandlers(
        parts.store,
        parts.clock,
        parts.engine,
        parts.ratings,
        parts.tickets,
        parts.matches,
        parts.matcher,
    )
    services = [
        (matchmaking_pb2, "MatchmakingService", queue),
        (table_pb2, "TableService", TableHandlers(parts.store, parts.lobby)),
        (rating_pb2, "RatingService", RatingHandlers(parts.ratings, parts.rebuilds)),
        (history_pb2, "HistoryService", HistoryHandlers(parts.store, parts.history)),
        (block_pb2, "BlockService", BlockHandlers(parts.blocks)),
        (internal_pb2, "PlayerDataService", PlayerDataHandlers(parts)),
    ]
    return [
        route
        for module, name, handlers in services
        for route in bind(module.DESCRIPTOR.services_by_name[name], handlers)
    ]
