"""Builds the gateway's objects. It does no I/O."""

from dataclasses import dataclass

from brewhouse.v1 import admin_pb2, app_pb2, notice_pb2, player_pb2, webhook_pb2
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.admin.handlers import AdminHandlers
from brewhouse_gateway.admin.members import Members
from brewhouse_gateway.admin.reports import Reports
from brewhouse_gateway.admin.revocations import Revocations
from brewhouse_gateway.admin.roles import Roles
from brewhouse_gateway.apps.apple_keys import operators_key
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.apps.handlers import AppHandlers
from brewhouse_gateway.apps.owned_apps import OwnedApps
from brewhouse_gateway.apps.tournaments import TournamentRoutes
from brewhouse_gateway.auth.addresses import parse_networks
from brewhouse_gateway.auth.admission import Admission
from brewhouse_gateway.auth.credentials import Credentials
from brewhouse_gateway.auth.forbidden_words import ForbiddenWords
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
from brewhouse_gateway.players.apple import AppleGrants
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.players.entry_codes import EntryCodes
from brewhouse_gateway.players.friends import FriendRoutes
from brewhouse_gateway.players.handlers import PlayerHandlers
from brewhouse_gateway.players.handles import Handles
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.players.identities import Identities
from brewhouse_gateway.players.idle_guests import IdleGuests
from brewhouse_gateway.players.personal_data import PersonalData, PlayerDataSource
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_gateway.players.sign_in_codes import SignInCodes
from brewhouse_gateway.players.sign_in_options import SignInOptions
from brewhouse_gateway.push.pusher import Pusher
from brewhouse_gateway.push.subscriptions import PushSubscriptions
from brewhouse_gateway.push.vapid import PushKey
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
class Wiring:
    """What `main` serves, and what it keeps running."""

    routes: list[Route]
    admission: Admission
    revocations: Revocations
    personal_data: PersonalData
    members: Members
    idle_guests: IdleGuests
    fanout: NoticeFanout
    delivery: DeliveryWorker
    sender: Sender
    revoker: StreamRevoker
    rates: Rates
    streams: StreamLimit
    work: WorkLimit


def wire(
    settings: GatewaySettings,
    store: Store,
    engines: EngineRouter,
    matchmaking: ServiceClient,
    clock: Clock,
) -> Wiring:
    accounts = Accounts(store)
    access_tokens = AccessTokens(settings.token_keys, settings.access_token_seconds, clock)
    devices = Devices(accounts, access_tokens, clock)
    apps = Apps(store, clock, accounts, settings.oidc_issuers, settings.audiences_without_app)
    id_tokens, apple_issuer = IdTokens(settings.oidc_issuers, clock), settings.apple_issuer
    providers = id_tokens.providers
    apple = AppleGrants(apple_issuer, providers, apps, operators_key(settings), clock)
    identities = Identities(store, accounts, devices, apps, id_tokens, apple)
    options = SignInOptions(settings.invite_only, settings.web_audiences, providers, apple_issuer)
    codes, handles = SignInCodes(store, clock, accounts, devices), Handles(store, accounts)
    entry_codes = EntryCodes(matchmaking, accounts, devices)
    roles, reports = Roles(store, accounts), Reports(store, clock, accounts)
    acts = AdminActs(store, clock)

    inboxes, webhooks = Inboxes(store, clock), Webhooks(store, clock)
    fanout = NoticeFanout(accounts, inboxes, webhooks, apps, clock)
    networks = parse_networks(settings.webhook_networks)
    destinations = Destinations(settings.webhook_allow_http, networks)
    sender = Sender(destinations, clock)
    subscriptions = PushSubscriptions(accounts, destinations)
    push_key = PushKey(store, clock, settings.push_contact)
    pusher = Pusher(accounts, subscriptions, inboxes, push_key, sender, clock)

    remote_data = RemotePlayerData(engines, matchmaking)
    sources: dict[str, PlayerDataSource] = {
        "apps": OwnedApps(apps, webhooks),
        "reports": reports,
        "play": remote_data,
        "notices": fanout,
        "push_endpoints": subscriptions,
    }
    # Apple comes last, so that its being away holds nothing else up.
    parts = identities, handles, codes, apple
    personal_data = PersonalData(store, clock, accounts, parts, sources)
    members = Members(clock, accounts, handles, codes, remote_data, fanout)

    credentials = Credentials(access_tokens, devices, apps)
    revoker = StreamRevoker(store, clock, credentials)
    rates, streams = Rates(store, clock, settings), StreamLimit(store, clock)
    work = WorkLimit(settings.costly_work_per_second)
    limits = CallLimits(settings, rates, streams, work)
    proxies = parse_networks(settings.trusted_proxies)
    admission = Admission(proxies, credentials, TournamentScope(engines), limits, revoker, acts)

    handlers = {
        player_pb2: PlayerHandlers(
            accounts,
            devices,
            identities,
            entry_codes,
            codes,
            options,
            handles,
            personal_data,
            reports,
            apps,
            rates,
        ),
        app_pb2: AppHandlers(apps, acts),
        admin_pb2: AdminHandlers(
            store, accounts, roles, reports, acts, members, personal_data, apps
        ),
        notice_pb2: NoticeHandlers(store, inboxes, subscriptions, push_key),
        webhook_pb2: WebhookHandlers(webhooks, apps, destinations),
    }
    own_routes = [
        route
        for protos, handler in handlers.items()
        for service in protos.DESCRIPTOR.services_by_name.values()
        for route in bind(service, handler)
    ]
    own_routes += FriendRoutes(store, accounts, matchmaking).routes()
    tournaments = TournamentRoutes(accounts, apps, matchmaking, settings.invite_only)
    routes = public_routes([*own_routes, *tournaments.routes()], engines, matchmaking)
    words = ForbiddenWords(settings.forbidden_name_words)
    return Wiring(
        routes=[admission.guard(words.guard(tournaments.guard(route))) for route in routes],
        admission=admission,
        revocations=Revocations(
            accounts, devices, identities, roles, personal_data, members, codes, apps, webhooks
        ),
        personal_data=personal_data,
        members=members,
        idle_guests=IdleGuests(clock, remote_data, personal_data),
        fanout=fanout,
        delivery=DeliveryWorker(store, webhooks, apps, sender, pusher, clock),
        sender=sender,
        revoker=revoker,
        rates=rates,
        streams=streams,
        work=work,
    )
