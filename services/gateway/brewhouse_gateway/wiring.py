"""Builds the gateway from its parts."""

from brewhouse.v1 import admin_pb2, app_pb2, player_pb2
from brewhouse_gateway import keys
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.admin.handlers import AdminHandlers
from brewhouse_gateway.admin.reports import Reports
from brewhouse_gateway.admin.revocations import Revocations
from brewhouse_gateway.admin.roles import Roles
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.apps.handlers import AppHandlers, OwnedApps
from brewhouse_gateway.auth.addresses import parse_networks
from brewhouse_gateway.auth.admission import Admission
from brewhouse_gateway.auth.credentials import Credentials
from brewhouse_gateway.auth.stream_revoker import StreamRevoker
from brewhouse_gateway.auth.tournament_scope import TournamentScope
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_gateway.backends.routes import public_routes
from brewhouse_gateway.facts import GATEWAY
from brewhouse_gateway.http.application import Application
from brewhouse_gateway.http.server import HttpServer
from brewhouse_gateway.http.tls import grpc_credentials
from brewhouse_gateway.limits.call_limits import CallLimits
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.limits.sizes import LARGEST_REQUEST
from brewhouse_gateway.limits.stream_limit import RENEW_SECONDS, StreamLimit
from brewhouse_gateway.limits.work import WorkLimit
from brewhouse_gateway.notices.wiring import start_notices
from brewhouse_gateway.players.access_tokens import AccessTokens
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.players.entry_codes import EntryCodes
from brewhouse_gateway.players.handlers import PlayerHandlers
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.players.identities import Identities
from brewhouse_gateway.players.personal_data import PersonalData, PlayerDataSource
from brewhouse_gateway.players.redis_files import LOOK_SECONDS, RedisFiles
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_gateway.webhooks.facts import WebhookFacts
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import system_clock as clock
from brewhouse_server.journal.secrets import note_secrets
from brewhouse_server.process import Process
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store


async def start(process: Process, settings: GatewaySettings) -> None:
    tls = grpc_credentials(settings)
    store = await process.open_store(keys.DATA_FORMAT)
    engines = await process.enter(EngineRouter(settings.engine_addresses, settings))
    replicas = await process.enter(Replicas(settings.matchmaking_addresses, "matchmaking"))
    matchmaking = ServiceClient(replicas, settings)
    process.require("engine", engines.check)
    process.require("matchmaking", matchmaking.check)

    dispatcher = Dispatcher(await _routes(process, settings, store, engines, matchmaking))
    await process.serve(dispatcher, public=True, credentials=tls, max_request_bytes=LARGEST_REQUEST)
    application = Application(dispatcher, process.problems, settings.cors_origins)
    http = await process.enter(HttpServer(application, settings))
    process.stop_with("HTTP server", http.serving)
    process.on_drain(http.stop)


async def _routes(
    process: Process,
    settings: GatewaySettings,
    store: Store,
    engines: EngineRouter,
    matchmaking: ServiceClient,
) -> list[Route]:
    accounts = Accounts(store)
    access_tokens = AccessTokens(settings.token_keys, settings.access_token_seconds, clock)
    devices = Devices(accounts, access_tokens, clock)
    apps = Apps(store, clock, accounts, settings.oidc_issuers, settings.oidc_audiences)
    identities = Identities(store, accounts, devices, apps, IdTokens(settings.oidc_issuers, clock))
    entry_codes = EntryCodes(matchmaking, accounts, devices)
    reports = Reports(store, clock, accounts)
    elsewhere = RemotePlayerData(engines, matchmaking)
    acts = AdminActs(store, clock)
    rates = Rates(store, clock, settings)
    process.repeat("tidy rates", rates.tidy, every=30)

    webhooks = Webhooks(store, clock)
    owned_apps, webhook_facts = OwnedApps(apps, webhooks), WebhookFacts(webhooks, accounts.journal)
    holders: dict[str, PlayerDataSource] = {
        "apps": owned_apps,
        "reports": reports,
        "play": elsewhere,
    }

    # Before any webhook is sent. A deleted account's notices are left to the sweep.
    roles = Roles(store, accounts)
    erasing = PersonalData(store, clock, accounts, identities, holders)
    revocations = Revocations(
        accounts, devices, identities, roles, erasing, elsewhere, apps, webhook_facts
    )
    await process.retry_at_start(lambda: accounts.journal.replay(GATEWAY, revocations.appliers()))
    await process.retry_at_start(
        lambda: note_secrets(store, "BREWHOUSE_TOKEN_KEYS", settings.token_keys)
    )

    holders["notices"], notice_routes = start_notices(process, settings, store, accounts)
    personal_data = PersonalData(store, clock, accounts, identities, holders)
    process.repeat("erasures", personal_data.sweep, every=5)
    process.repeat("redis files", RedisFiles(store).rewrite, every=LOOK_SECONDS)

    players = PlayerHandlers(
        accounts, devices, identities, entry_codes, personal_data, reports, apps, rates
    )
    admin = AdminHandlers(store, accounts, roles, reports, acts, elsewhere)
    own = [
        *bind(player_pb2.DESCRIPTOR.services_by_name["PlayerService"], players),
        *bind(app_pb2.DESCRIPTOR.services_by_name["AppService"], AppHandlers(apps, acts)),
        *bind(admin_pb2.DESCRIPTOR.services_by_name["AdminService"], admin),
        *map(webhook_facts.journalled, notice_routes),
    ]

    credentials = Credentials(access_tokens, devices, apps)
    watch = StreamRevoker(store, clock, credentials)
    process.spawn("stream watch", watch.run)
    places = StreamLimit(store, clock)
    process.repeat("stream places", places.renew, every=RENEW_SECONDS)
    work = WorkLimit(settings.costly_work_per_second)
    process.repeat("tidy work", work.forget_idle_callers, every=30)
    limits, proxies = (
        CallLimits(settings, rates, places, work),
        parse_networks(settings.trusted_proxies),
    )
    door = Admission(proxies, credentials, TournamentScope(engines), limits, watch, acts)
    routes = public_routes(own, engines, matchmaking)
    return [door.guard(route) for route in routes]
