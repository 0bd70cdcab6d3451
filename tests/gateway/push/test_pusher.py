"""Web Push, against a stand-in for a push service, with a clock that can jump."""

import asyncio
from email.utils import formatdate

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.notice_pb2 import Notice
from brewhouse.v1.webhook_pb2 import DELIVERY_STATE_PENDING
from brewhouse_gateway import keys
from brewhouse_gateway.auth.addresses import parse_networks
from brewhouse_gateway.notices.fanout import NoticeFanout
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.push.pusher import Pusher
from brewhouse_gateway.push.subscriptions import PushSubscriptions, queue_of
from brewhouse_gateway.push.vapid import PushKey
from brewhouse_gateway.webhooks.delivery import DeliveryWorker
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.sender import Sender
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.reasons import ApiError
from brewhouse_server.tasks import stop_task
from tests.gateway.receivers import Clock
from tests.support.push_service import PushService
from tests.support.waiting import wait_until

HOUR_MS = 3_600_000
LOOPBACK = Destinations(allow_http=True, networks=parse_networks(["127.0.0.1"]))


class Ada:
    """A player, and the parts of a gateway that push to her."""

    def __init__(self, store, clock, sender, service):
        self.id, self.store, self.clock, self.service = new_id(), store, clock, service
        self.accounts, self.key = Accounts(store), PushKey(store, clock, None)
        self.subscriptions = PushSubscriptions(self.accounts, LOOPBACK)
        inboxes, self.queues = Inboxes(store, clock), Webhooks(store, clock)
        self.fanout = NoticeFanout(self.accounts, inboxes, self.queues, None, clock)
        pusher = Pusher(self.accounts, self.subscriptions, inboxes, self.key, sender, clock)
        self.worker = DeliveryWorker(store, self.queues, None, sender, pusher, clock)

    async def browser(self, device="phone", only_tournament_id="", **fields):
        def sign_in(account):
            account.devices[device].only_tournament_id = only_tournament_id

        browser = self.service.new_browser(await self.key.public())
        browser.subscription.MergeFrom(type(browser.subscription)(**fields))
        await self.accounts.change(self.id, sign_in)
        await self.subscriptions.set(self.id, device, browser.subscription)
        self.queue = queue_of(browser.subscription)
        return browser

    async def tell(self, game_id="game", **turn):
        """What still waits once each delivery has been tried."""
        self.clock.ahead_ms += 1
        notice = Notice(id=new_id(), player_id=self.id, time_ms=self.clock())
        notice.your_turn.MergeFrom(Notice.YourTurn(game_id=game_id, **turn))
        await self.fanout.post(notice)
        return await self.after_attempts()

    async def later(self, ms):
        self.clock.ahead_ms += ms
        await self.store.publish(keys.WEBHOOK_CHANNEL, self.queue.encode())
        return await self.after_attempts()

    async def after_attempts(self):
        async def waiting():
            return (await self.queues.page(self.queue, DELIVERY_STATE_PENDING, 10, None))[0]

        async def all_tried():
            return all(each.last_attempt_time_ms >= since for each in await waiting())

        since = self.clock() - 60_000
        await wait_until(all_tried)
        return await waiting()


@pytest.fixture
async def ada(store):
    clock = Clock()
    async with Sender(LOOPBACK, clock) as sender, PushService() as service:
        ada = Ada(store, clock, sender, service)
        await ada.accounts.add(StoredAccount(id=ada.id))
        working = asyncio.create_task(ada.worker.run())
        yield ada
        await stop_task(working)


async def test_a_push_lasts_until_its_deadline_and_replaces_the_last_about_its_game(ada):
    phone, laptop = await ada.browser(), await ada.browser("laptop")
    await ada.tell(version=1, deadline_time_ms=ada.clock() + HOUR_MS)
    await ada.tell(version=2)
    await ada.tell("another")
    first, second, other = (push.headers for push in phone.pushes)
    assert [push.event for push in phone.pushes] == [push.event for push in laptop.pushes]
    assert phone.pushes[1].event["data"]["yourTurn"] == {"gameId": "game", "version": 2}
    assert phone.pushes[0].contact == phone.subscription.origin
    assert [round(int(each["ttl"]) / 3600) for each in (first, second)] == [1, 72]
    assert (first["urgency"], second["urgency"]) == ("high", "normal")
    assert first["topic"] == second["topic"] != other["topic"]
    assert first["topic"] != laptop.pushes[0].headers["topic"]


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (400, True), (413, True)])
async def test_a_refusal_is_not_repeated_and_a_dead_subscription_is_dropped(ada, status, kept):
    phone, _ = await ada.browser(), await ada.browser("laptop")
    phone.status = status
    assert not await ada.tell()
    assert len(phone.pushes) == 1
    assert set(await ada.subscriptions.export(ada.id)) == {"laptop", *["phone"] * kept}


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_busy_service_is_tried_again_when_it_says(ada, status):
    phone, date = await ada.browser(), formatdate(ada.clock() / 1000 + 1800, usegmt=True)
    phone.status, phone.headers = status, {"retry-after": date if status == 503 else "1800"}
    [waiting] = await ada.tell()
    assert round((waiting.next_attempt_time_ms - ada.clock()) / 600_000) == 3
    phone.status = 201
    assert not await ada.later(HOUR_MS)
    assert [push.event["data"]["id"] for push in phone.pushes] == [waiting.notice.id] * 2


@pytest.mark.parametrize("cause", ["deadline", "newer notice", "sign-out", "ban", "deletion"])
async def test_a_waiting_push_is_dropped_after_a(ada, cause):
    phone = await ada.browser()
    phone.status, phone.headers = 503, {"retry-after": "1800"}
    assert await ada.tell(deadline_time_ms=ada.clock() + HOUR_MS // 2 if cause == "deadline" else 0)
    phone.status = 201
    if cause == "newer notice":
        await ada.tell(version=2)
    elif cause == "sign-out":
        await ada.accounts.change(ada.id, lambda account: account.devices.clear())
    elif cause == "ban":
        await ada.accounts.set_ban(ada.id, "Rude")
    elif cause == "deletion":
        await PersonalData(ada.store, ada.clock, ada.accounts, (), {"": ada.fanout}).delete(ada.id)
        assert not [key async for key in ada.store.scan(keys.delivery(ada.queue, "?" * 24))]
    phone.pushes.clear()
    assert not await ada.later(HOUR_MS)
    assert not phone.pushes


async def test_an_expired_subscription_is_dropped_unused(ada):
    phone = await ada.browser(expire_time_ms=ada.clock())
    await ada.tell()
    assert (phone.pushes, await ada.subscriptions.export(ada.id)) == ([], {})


async def test_an_entry_codes_device_gets_only_its_tournaments_pushes(ada):
    lent = await ada.browser(only_tournament_id="cup")
    for tournament_id in ("", "league", "cup"):
        await ada.tell(f"in {tournament_id}", tournament_id=tournament_id)
    assert [push.event["data"]["yourTurn"]["gameId"] for push in lent.pushes] == ["in cup"]


async def test_a_browser_that_signs_in_again_is_pushed_to_once(ada):
    phone = await ada.browser()
    await ada.browser("again")
    await ada.subscriptions.set(ada.id, "again", phone.subscription)
    await ada.tell()
    assert len(phone.pushes) == 1
    await ada.subscriptions.set(ada.id, "again", None)
    assert not await ada.subscriptions.export(ada.id)


@pytest.mark.parametrize(
    "fields", [{"auth": b"short"}, {"p256dh": b"\x04" + bytes(64)}, {"origin": "x" * 301}]
)
async def test_a_malformed_subscription_is_refused(ada, fields):
    with pytest.raises(ApiError, match=next(iter(fields))):
        await ada.browser(**fields)


async def test_an_endpoint_that_no_token_could_name_is_refused(ada):
    ada.subscriptions = PushSubscriptions(ada.accounts, Destinations(True, parse_networks(["::1"])))
    with pytest.raises(ApiError, match="IPv6"):
        await ada.browser(endpoint=ada.service.origin.replace("127.0.0.1", "[::1]"))


async def test_gateways_that_start_together_make_one_key(store, clock):
    assert len({*await asyncio.gather(*(PushKey(store, clock, None).public() for _ in "abc"))}) == 1
