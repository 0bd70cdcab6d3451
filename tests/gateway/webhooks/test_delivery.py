import asyncio
import contextlib
import ssl
from ipaddress import ip_network

import pytest
from standardwebhooks import WebhookVerificationError

from brewhouse.v1.webhook_pb2 import DELIVERY_STATE_DELIVERED as DELIVERED
from brewhouse.v1.webhook_pb2 import DELIVERY_STATE_FAILED as FAILED
from brewhouse.v1.webhook_pb2 import DELIVERY_STATE_PENDING as PENDING
from brewhouse.v1.webhook_pb2 import Delivery
from brewhouse_gateway import keys
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.webhooks import delivery
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.sender import Sender
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.tasks import stop_task
from tests.gateway.receivers import Receiver, notice_for
from tests.support.certificates import self_signed
from tests.support.redis_servers import RedisCluster
from tests.support.waiting import wait_until

APP = "app"
DAY_MS = 24 * 3600 * 1000


class GoodStanding:
    async def objection(self, _app_id):
        return ""


@pytest.fixture
async def start_worker(store, webhooks, clock):
    loopback = Destinations(allow_http=True, networks=[ip_network("127.0.0.1")])
    async with Sender(loopback, clock) as sender, contextlib.AsyncExitStack() as running:

        def start():
            one = delivery.DeliveryWorker(store, webhooks, GoodStanding(), sender, None, clock)
            task = asyncio.create_task(one.run())
            running.push_async_callback(stop_task, task)
            return task

        yield start


async def queue(webhooks, receiver, count=1, app=APP):
    await webhooks.set(app, receiver.url)
    notices = [notice_for("ada") for _ in range(count)]
    await asyncio.gather(*(webhooks.add(app, notice) for notice in notices))
    return notices


async def tried(webhooks, state, count=1):
    async def found():
        deliveries, _ = await webhooks.page(APP, state, 200, None)
        attempted = [delivery for delivery in deliveries if delivery.attempt_count]
        return attempted if len(attempted) == count else None

    return await wait_until(found, f"{count} deliveries in state {state}")


async def test_a_delivery_is_signed_and_shaped_as_the_standard_says(
    webhooks, receiver, start_worker
):
    start_worker()
    [notice] = await queue(webhooks, receiver)
    [delivery] = await tried(webhooks, DELIVERED)
    assert (delivery.notice, delivery.last_status, delivery.last_problem) == (notice, 204, "")
    [event] = receiver.verified((await webhooks.get(APP)).secret)
    assert (event["type"], event["timestamp"]) == ("notice.your_turn", "2027-01-15T08:00:00.000Z")
    assert event["data"]["yourTurn"] == {"gameId": "game", "version": 1}
    assert receiver.ids == [notice.id]


async def test_two_gateways_and_repeated_news_make_one_delivery_each(
    webhooks, receiver, start_worker
):
    start_worker()
    start_worker()
    notices = await queue(webhooks, receiver, 60)
    await tried(webhooks, DELIVERED, 60)
    await webhooks.add(APP, notices[0])
    assert (await webhooks.get(APP)).pending_count == 0
    assert sorted(receiver.ids) == sorted(notice.id for notice in notices)


async def test_a_receiver_that_hangs_delays_nobody_else(webhooks, new_receiver, start_worker):
    dead, alive = await new_receiver(), await new_receiver()
    dead.answering.clear()
    await queue(webhooks, dead, 50, "other")
    start_worker()
    await wait_until(lambda: len(dead.requests) == delivery.ATTEMPTS_AT_ONCE)
    await queue(webhooks, alive, 3)
    await tried(webhooks, DELIVERED, 3)
    # Had the others waited for an attempt to time out, the next ones would have been made.
    assert len(dead.requests) == delivery.ATTEMPTS_AT_ONCE


async def test_an_attempt_cut_short_by_a_stop_is_made_again(
    webhooks, receiver, start_worker, clock
):
    receiver.answering.clear()
    [notice] = await queue(webhooks, receiver)
    first = start_worker()
    await wait_until(lambda: receiver.requests)
    await stop_task(first)
    receiver.answering.set()
    clock.ahead_ms = 60_000
    start_worker()
    await tried(webhooks, DELIVERED)
    assert receiver.ids == [notice.id, notice.id]


async def test_a_redirect_is_not_followed(webhooks, new_receiver, start_worker):
    receiver, elsewhere = await new_receiver(), await new_receiver()
    receiver.status, receiver.headers = 307, {"location": elsewhere.url}
    await queue(webhooks, receiver)
    start_worker()
    [delivery] = await tried(webhooks, PENDING)
    assert "redirects are not followed" in delivery.last_problem
    assert elsewhere.requests == []


async def test_retry_after_is_obeyed_until_the_webhook_is_set_again(
    webhooks, receiver, start_worker
):
    receiver.status, receiver.headers = 429, {"retry-after": "900"}
    await queue(webhooks, receiver)
    start_worker()
    [delivery] = await tried(webhooks, PENDING)
    assert delivery.next_attempt_time_ms - delivery.last_attempt_time_ms > 890_000
    receiver.status = 200
    await webhooks.set(APP, receiver.url)
    assert (await tried(webhooks, DELIVERED))[0].attempt_count == 2


@pytest.mark.parametrize(("status", "age_ms"), [(500, delivery.GIVE_UP_MS), (410, 0)])
async def test_a_delivery_that_was_given_up_can_be_sent_again(
    webhooks, receiver, start_worker, clock, status, age_ms
):
    receiver.status = status
    [notice] = await queue(webhooks, receiver)
    clock.ahead_ms = age_ms
    start_worker()
    assert (await tried(webhooks, FAILED))[0].last_status == status
    receiver.status = 200
    await webhooks.retry(APP, notice.id)
    await tried(webhooks, DELIVERED)
    with pytest.raises(ApiError, match="no such delivery"):
        await webhooks.retry("other", notice.id)


async def test_a_certificate_that_nobody_vouches_for_gets_nothing(webhooks, start_worker, tmp_path):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(*self_signed(tmp_path))
    async with Receiver(tls) as receiver:
        await queue(webhooks, receiver)
        start_worker()
        [delivery] = await tried(webhooks, PENDING)
    assert "certificate" in delivery.last_problem
    assert receiver.requests == []


@pytest.mark.slow
async def test_notices_and_deliveries_work_on_a_cluster(tmp_path, clock, receiver):
    with RedisCluster(tmp_path, replicas=1) as cluster:
        async with Store(cluster.settings) as store:
            webhooks, inboxes = Webhooks(store, clock), Inboxes(store, clock)
            [notice] = await queue(webhooks, receiver)
            await inboxes.add(notice, APP)
            [leased], _ = await webhooks.take(APP, 5, 1000)
            await webhooks.save_attempt(APP, Delivery(notice=leased.delivery.notice, state=FAILED))
            assert (await webhooks.retry(APP, notice.id)).state == PENDING
            assert await inboxes.traces("ada") == ({APP}, [notice.id])
            await inboxes.erase("ada")
            await webhooks.delete(APP)
            assert await webhooks.backlogs() == {}


def test_the_delay_doubles_up_to_an_hour():
    for attempts, most in [(1, 1), (2, 2), (5, 16), (13, 3600), (500, 3600)]:
        assert 0.75 * most <= delivery.retry_delay_seconds(attempts) <= most
    assert delivery.retry_delay_seconds(1, asked=10**9) == 3600


async def test_an_old_secret_signs_too_for_one_day(webhooks, receiver, start_worker, clock):
    await queue(webhooks, receiver)
    old = (await webhooks.get(APP)).secret
    await webhooks.rotate_secret(APP, "first")
    new = (await webhooks.get(APP)).secret
    await webhooks.rotate_secret(APP, "first")
    assert (await webhooks.get(APP)).secret == new != old
    start_worker()
    await tried(webhooks, DELIVERED)
    assert receiver.verified(old) == receiver.verified(new)

    clock.ahead_ms = -DAY_MS
    await webhooks.rotate_secret(APP, "second")
    clock.ahead_ms = 1000
    await queue(webhooks, receiver)
    await tried(webhooks, DELIVERED, 2)
    with pytest.raises(WebhookVerificationError):
        receiver.verified(new)


async def test_pages_hold_each_delivery_once_even_from_one_millisecond(store, receiver):
    webhooks = Webhooks(store, lambda: 1000)
    notices = await queue(webhooks, receiver, 7)
    listed, after = await webhooks.page(APP, PENDING, 3, None)
    while after:
        more, after = await webhooks.page(APP, PENDING, 3, after)
        listed += more
    assert sorted(each.notice.id for each in listed) == sorted(notice.id for notice in notices)


async def test_deleting_a_webhook_leaves_nothing_of_it(webhooks, receiver, redis_server):
    await queue(webhooks, receiver, 3)
    await webhooks.delete(APP)
    await webhooks.add(APP, notice_for("ada"))
    assert redis_server.client.keys(f"*{{{APP}}}*") == []


async def test_a_large_backlog_is_hurried_at_most_once_a_minute(webhooks, receiver, clock):
    await queue(webhooks, receiver, 1001)

    async def due_after_setting():
        await webhooks.set(APP, receiver.url)
        deliveries, _ = await webhooks.take(APP, 2000, DAY_MS)
        return len(deliveries)

    assert [await due_after_setting() for _ in range(2)] == [1001, 0]
    clock.ahead_ms = 60_000
    assert await due_after_setting() == 1001


async def test_sweeps_forget_an_idle_app_but_never_one_with_a_backlog(
    store, webhooks, receiver, clock
):
    [notice] = await queue(webhooks, receiver, app="idle")
    await webhooks.save_attempt("idle", Delivery(notice=notice, state=DELIVERED))
    await queue(webhooks, receiver)
    for _ in range(2):
        clock.ahead_ms += DAY_MS
        assert list(await webhooks.backlogs()) == [APP]
    assert await store.call("ZRANGE", keys.BUSY_QUEUES, 0, -1) == [APP.encode()]

    await webhooks.retry("idle", notice.id)
    assert set(await webhooks.backlogs()) == {APP, "idle"}


async def test_many_slow_receivers_share_a_bound_and_leave_room_for_a_quick_one(
    webhooks, new_receiver, start_worker, monkeypatch
):
    monkeypatch.setattr(delivery, "_MOST_ATTEMPTS", 12)
    slow, quick = [await new_receiver() for _ in range(4)], await new_receiver()
    for number, receiver in enumerate(slow):
        receiver.answering.clear()
        await queue(webhooks, receiver, 20, f"slow {number}")
    start_worker()
    await wait_until(lambda: all(receiver.requests for receiver in slow))
    await queue(webhooks, quick, 5)
    await tried(webhooks, DELIVERED, 5)
    assert sum(len(receiver.requests) for receiver in slow) < 12


async def test_more_apps_than_attempts_take_turns(webhooks, receiver, start_worker, monkeypatch):
    monkeypatch.setattr(delivery, "_MOST_ATTEMPTS", 2)
    receiver.answering.clear()
    for number in range(6):
        await queue(webhooks, receiver, 3, f"app {number}")
    start_worker()
    await wait_until(lambda: len(receiver.requests) >= 2)
    await webhooks.backlogs()
    assert len(receiver.requests) == 2
    receiver.answering.set()
    await wait_until(lambda: len(set(receiver.ids)) == 18)
