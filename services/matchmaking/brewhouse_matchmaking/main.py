"""Opens Redis, starts matchmaking's loops, and serves its calls."""

from brewhouse_matchmaking.results.voiding import GAMES_VOIDED
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.tournaments.codes import CODE_ENDED
from brewhouse_matchmaking.tournaments.runner import LOOP_NAME
from brewhouse_matchmaking.wiring import Matchmaking
from brewhouse_server.journal import Applier, Journal
from brewhouse_server.outbox import ENGINE_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient, service_metadata

_DATA_FORMAT = 1
_LOOK_SECONDS = 1.2


async def start(process: Process, settings: MatchmakingSettings) -> None:
    store = await process.open_store(_DATA_FORMAT)
    replicas = Replicas(
        settings.engine_addresses, "engine", settings.engine_balancer, service_metadata(settings)
    )
    engines = ServiceClient(await process.enter(replicas), settings)
    process.require("engine", engines.check)
    service = Matchmaking(settings, store, engines, await process.open_clock(store))
    appliers: dict[str, Applier] = {
        CODE_ENDED: service.entry_codes.end_again,
        GAMES_VOIDED: service.ratings.void,
    }
    await process.retry_at_start(lambda: Journal(store).replay("matchmaking", appliers))

    process.repeat("match", service.matcher.sweep, every=_LOOK_SECONDS)
    process.repeat("start matches", service.matches.start_overdue, every=_LOOK_SECONDS)
    process.repeat("start tables", service.tables.start_overdue, every=_LOOK_SECONDS)
    process.repeat("expire tables", service.tables.close_idle, every=5)
    process.spawn(
        "results", Consumer(store, ENGINE_OUTBOX, "matchmaking", service.on_game_news).run
    )
    process.spawn("ratings", service.ratings.follow_results)
    process.spawn("feed", service.topics.follow_ratings)
    process.repeat("rebuild ratings", service.rebuilds.step, every=_LOOK_SECONDS)
    process.repeat("upgrade tournaments", service.upgrade_tournament, every=60)
    recorder = Consumer(store, ENGINE_OUTBOX, "tournaments", service.recorder.on_game_news)
    process.spawn("tournament results", recorder.run)
    process.spawn(LOOP_NAME, service.runner.run)

    await process.serve_services(service.routes)
