"""Builds notices and webhooks from their parts."""

from brewhouse.v1 import notice_pb2, webhook_pb2
from brewhouse_gateway.auth.addresses import parse_networks
from brewhouse_gateway.notices.fanout import NoticeFanout
from brewhouse_gateway.notices.handlers import NoticeHandlers, WebhookHandlers
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_gateway.webhooks.delivery import DeliveryWorker
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.sender import Sender
from brewhouse_gateway.webhooks.standing import AppStanding
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import system_clock as clock
from brewhouse_server.outbox import ENGINE_OUTBOX, MATCHMAKING_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.store import Store


def start_notices(
    process: Process, settings: GatewaySettings, store: Store, accounts: Accounts
) -> tuple[NoticeFanout, list[Route]]:
    inboxes, webhooks = Inboxes(store, clock), Webhooks(store, clock)
    standing = AppStanding(store, accounts)
    fanout = NoticeFanout(accounts, inboxes, webhooks, standing)
    for outbox, take in (
        (ENGINE_OUTBOX, fanout.take_game_news),
        (MATCHMAKING_OUTBOX, fanout.take_matchmaking_news),
    ):
        process.spawn(f"{outbox.name} notices", Consumer(store, outbox, "notices", take).run)

    networks = parse_networks(settings.webhook_networks)
    destinations = Destinations(settings.webhook_allow_http, networks)

    async def deliver_webhooks() -> None:
        async with Sender(destinations, clock) as sender:
            await DeliveryWorker(store, webhooks, standing, sender, clock).run()

    process.spawn("webhooks", deliver_webhooks)

    notice_service = notice_pb2.DESCRIPTOR.services_by_name["NoticeService"]
    webhook_service = webhook_pb2.DESCRIPTOR.services_by_name["WebhookService"]
    return fanout, [
        *bind(notice_service, NoticeHandlers(inboxes)),
        *bind(webhook_service, WebhookHandlers(webhooks, standing, destinations)),
    ]
