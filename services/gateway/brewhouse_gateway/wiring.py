"""Builds the gateway's objects. It does no I/O."""

from dataclasses import dataclass

from brewhouse.v1 import admin_pb2, app_pb2, notice_pb2, player_pb2, webhook_pb2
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
from brewhouse_gateway.limits.call_limits import CallLimits
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.limits.stream_limit import StreamLimit
from brewhouse_gateway.limits.work import WorkLimit
from brewhouse_gateway.notices.fanout import NoticeFanout
from brewhouse_gateway.notices.handlers import NoticeHandlers
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.players.access_tokens import AccessTokens
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.players.entry_codes import EntryCodes
from brewhouse_gateway.players.handlers import PlayerHandlers
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.players.identities import Identities
from brewhouse_gateway.players.idle_guests import IdleGuests
from brewhouse_gateway.players.personal_data import PersonalData, PlayerDataSource
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_gateway.webhooks.delivery import DeliveryWorker
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.handlers import WebhookHandlers
from brewhouse_gateway.webhooks.sender import Sender
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store


@dataclass(frozen=True)
class Gateway:
    """What `main` serves, and what it keeps running."""

    routes: list[Route]
    revocations: Revocations
    personal_data: PersonalData
    idle_guests: IdleGuests
    fanout: NoticeFanout
    delivery: DeliveryWorker
    sender: Sender
    revoker: StreamRevoker
    rates: Rates
    streams: StreamLimit
    work: WorkLimit


def build(
    settings: GatewaySettings,
    store: Store,
    engines: EngineRouter,
    matchmaking: ServiceClient,
    clock: Clock,
) -> Gateway:
    accounts = Accounts(store)
    access_tokens = AccessTokens(settings.token_keys, settings.access_token_seconds, clock)
    devices = Devices(accounts, access_tokens, clock)
    apps = Apps(store, clock, accounts, settings.oidc_issuers, settings.oidc_audiences)
    identities = Identities(store, accounts, devices, apps, IdTokens(settings.oidc_issuers, clock))
    entry_codes = EntryCodes(matchmaking, accounts, devices)
    roles, reports = Roles(store, accounts), Reports(store, clock, accounts)
    acts = AdminActs(store, clock)

    inboxes, webhooks = Inboxes(store, clock), Webhooks(store, clock)
    fanout = NoticeFanout(accounts, inboxes, webhooks, apps)
    networks = parse_networks(settings.webhook_networks)
    destinations = Destinations(settings.webhook_allow_http, networks)
    sender = Sender(destinations, clock)

    remote_data = RemotePlayerData(engines, matchmaking)
    sources: dict[str, PlayerDataSource] = {
        "apps": OwnedApps(apps, webhooks),
        "reports": reports,
        "play": remote_data,
        "notices": fanout,
    }
    personal_data = PersonalData(store, clock, accounts, identities, sources)

    credentials = Credentials(access_tokens, devices, apps)
    revoker = StreamRevoker(store, clock, credentials)
    rates, streams = Rates(store, clock, settings), StreamLimit(store, clock)
    work = WorkLimit(settings.costly_work_per_second)
    limits = CallLimits(settings, rates, streams, work)
    proxies = parse_networks(settings.trusted_proxies)
    admission = Admission(proxies, credentials, TournamentScope(engines), limits, revoker, acts)

    handlers = {
        player_pb2: PlayerHandlers(
            accounts, devices, identities, entry_codes, personal_data, reports, apps, rates
        ),
        app_pb2: AppHandlers(apps, acts),
        admin_pb2: AdminHandlers(store, accounts, roles, reports, acts, remote_data),
        notice_pb2: NoticeHandlers(inboxes),
        webhook_pb2: WebhookHandlers(webhooks, apps, destinations),
    }
    own_routes = [
        route
        for protos, handler in handlers.items()
        for service in protos.DESCRIPTOR.services_by_name.values()
        for route in bind(service, handler)
    ]
    return Gateway(
        routes=list(map(admission.guard, public_routes(own_routes, engines, matchmaking))),
        revocations=Revocations(
            accounts, devices, identities, roles, personal_data, remote_data, apps, webhooks
        ),
        personal_data=personal_data,
        idle_guests=IdleGuests(store, clock, accounts, remote_data, personal_data),
        fanout=fanout,
        delivery=DeliveryWorker(store, webhooks, apps, sender, clock),
        sender=sender,
        revoker=revoker,
        rates=rates,
        streams=streams,
        work=work,
    )
