"""Opens Redis, starts matchmaking's loops, and serves its calls."""

from brewhouse_matchmaking import keys
from brewhouse_matchmaking.facts import MATCHMAKING, Kind
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.tournaments.runner import LOOP_NAME
from brewhouse_matchmaking.wiring import wire
from brewhouse_server.journal import Applier, Journal
from brewhouse_server.outbox import ENGINE_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient, service_metadata

_LOOK_SECONDS = 1.2


async def start(process: Process, settings: MatchmakingSettings) -> None:
    store = await process.open_store(keys.DATA_FORMAT)
    replicas = Replicas(
        settings.engine_addresses, "engine", settings.engine_balancer, service_metadata(settings)
    )
    engines = ServiceClient(await process.enter(replicas), settings)
    process.require("engine", engines.check)
    parts = wire(settings, store, engines, await process.open_clock(store))
    appliers: dict[str, Applier] = {
        Kind.CODE_ENDED: parts.entry_codes.end_again,
        Kind.GAMES_VOIDED: parts.ratings.void,
    }
    await process.retry_at_start(lambda: Journal(store).replay(MATCHMAKING, appliers))

    process.repeat("match", parts.matcher.sweep, every=_LOOK_SECONDS)
    process.repeat("start matches", parts.matches.start_overdue, every=_LOOK_SECONDS)
    process.repeat("start tables", parts.tables.start_overdue, every=_LOOK_SECONDS)
    process.repeat("expire tables", parts.tables.close_idle, every=5)
    process.spawn("results", Consumer(store, ENGINE_OUTBOX, "matchmaking", parts.on_game_news).run)
    process.spawn("ratings", parts.ratings.follow_results)
    process.spawn("feed", parts.topics.follow_ratings)
    process.repeat("rebuild ratings", parts.rebuilds.step, every=_LOOK_SECONDS)
    process.repeat("upgrade tournaments", parts.upgrade_tournament, every=60)
    recorder = Consumer(store, ENGINE_OUTBOX, "tournaments", parts.recorder.on_game_news)
    process.spawn("tournament results", recorder.run)
    process.spawn(LOOP_NAME, parts.runner.run)

    await process.serve_services(parts.routes)
