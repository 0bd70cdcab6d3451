"""Starts the gateway: opens Redis, starts the loops, and serves."""

from functools import partial

from brewhouse_gateway import keys
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_gateway.backends.move_meter import metered
from brewhouse_gateway.facts import GATEWAY
from brewhouse_gateway.http.application import Application
from brewhouse_gateway.http.server import HttpServer
from brewhouse_gateway.http.tls import grpc_credentials
from brewhouse_gateway.limits.sizes import LARGEST_REQUEST
from brewhouse_gateway.limits.stream_limit import RENEW_SECONDS
from brewhouse_gateway.players import sweep
from brewhouse_gateway.players.redis_files import LOOK_SECONDS, RedisFiles
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_gateway.wiring import Wiring, wire
from brewhouse_server.journal import Journal
from brewhouse_server.journal.secrets import note_secrets
from brewhouse_server.outbox import ENGINE_OUTBOX, MATCHMAKING_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient, service_metadata
from brewhouse_server.store import Store
from brewhouse_server.tasks import rest

_SERVING_SECONDS, _NOT_SERVING_SECONDS = 0.4, 0.1


async def start(process: Process, settings: GatewaySettings) -> None:
    tls = grpc_credentials(settings)
    store = await process.open_store(keys.DATA_FORMAT)
    engines = await process.enter(
        EngineRouter(settings.engine_addresses, settings, balancer=settings.engine_balancer)
    )
    _report_serving(process, engines)
    replicas = Replicas(
        settings.matchmaking_addresses,
        "matchmaking",
        settings.matchmaking_balancer,
        service_metadata(settings),
    )
    matchmaking = ServiceClient(await process.enter(replicas), settings)
    process.require("engine", engines.check)
    process.require("matchmaking", matchmaking.check)

    parts = wire(settings, store, engines, matchmaking, await process.open_clock(store))
    await process.enter(parts.sender)
    # Before any call is served, and any webhook is sent.
    appliers = parts.revocations.appliers()
    await process.retry_at_start(lambda: Journal(store).replay(GATEWAY, appliers))
    await process.retry_at_start(
        lambda: note_secrets(store, "BREWHOUSE_TOKEN_KEYS", settings.token_keys)
    )
    _start_loops(process, settings, store, parts)

    dispatcher = Dispatcher(map(metered, parts.routes), answers_late_calls=True)
    await process.serve(dispatcher, public=True, credentials=tls, max_request_bytes=LARGEST_REQUEST)
    application = Application(
        dispatcher, process.problems, settings.cors_origins, parts.admission.charge_address
    )
    http = await process.enter(HttpServer(application, settings))
    process.stop_with("HTTP server", http.serving)
    process.on_drain(http.stop)


def _report_serving(process: Process, engines: EngineRouter) -> None:
    """Engines stop the clocks of games while no gateway could take a move."""

    async def look() -> None:
        engines.serving = not await process.problems(exclude=("engine", "matchmaking"))
        await rest(_SERVING_SECONDS if engines.serving else _NOT_SERVING_SECONDS)

    engines.serving = False
    process.repeat("serving", look, every=0)


def _start_loops(process: Process, settings: GatewaySettings, store: Store, parts: Wiring) -> None:
    for outbox, take in (
        (ENGINE_OUTBOX, parts.fanout.take_game_news),
        (MATCHMAKING_OUTBOX, parts.fanout.take_matchmaking_news),
    ):
        process.spawn(f"{outbox.name} notices", Consumer(store, outbox, "notices", take).run)
    process.spawn("webhooks", parts.delivery.run)
    process.spawn("stream watch", parts.revoker.run)
    process.repeat("stream places", parts.streams.renew, every=RENEW_SECONDS)
    process.repeat("tidy rates", parts.rates.tidy, every=30)
    process.repeat("tidy work", parts.work.forget_idle_callers, every=30)
    process.repeat("erasures", parts.personal_data.sweep, every=5)
    process.repeat("redis files", RedisFiles(store).rewrite, every=LOOK_SECONDS)
    visits = {"mend accounts": parts.members.mend}
    if days := settings.idle_guest_days:
        visits["idle guests"] = partial(parts.idle_guests.expire, days)
    for name, visit in visits.items():
        step = partial(sweep.sweep_accounts, store, name, visit)
        process.repeat(name, step, every=sweep.LOOK_SECONDS)
