import asyncio

from prometheus_client import REGISTRY

from brewhouse_server.outbox import (
    ENGINE_OUTBOX,
    Consumer,
    consumer,
    list_set_aside,
    retry_set_aside,
)
from brewhouse_server.reasons import CommonReason
from brewhouse_server.tasks import stop_task
from tests.support.waiting import wait_until

STREAM = ENGINE_OUTBOX.streams[0]


class Reader:
    def __init__(self, store, group, failure=None):
        self.failure = failure
        self.handled = []
        self.consumer = Consumer(store, ENGINE_OUTBOX, group, self._handle, retry_seconds=0)

    async def read(self):
        """Takes what is waiting, and acknowledges it."""
        taken = await self.consumer.step()
        await self.consumer.step(streams=())
        return taken

    async def _handle(self, message):
        if self.failure and message == b"poison":
            raise self.failure
        self.handled.append(message)


async def post(store, *messages):
    for message in messages:
        await ENGINE_OUTBOX.post(store, message)


async def test_a_running_consumer_gets_old_and_new_messages(store):
    await post(store, b"old")
    reader = Reader(store, "notices")
    running = asyncio.create_task(reader.consumer.run())
    await wait_until(lambda: reader.handled)
    await post(store, b"new")
    await wait_until(lambda: len(reader.handled) > 1)
    await stop_task(running)

    assert reader.handled == [b"old", b"new"]


async def test_a_running_consumer_acknowledges_a_message_that_no_other_follows(store):
    reader = Reader(store, "notices")
    running = asyncio.create_task(reader.consumer.run())
    await post(store, b"only")

    async def is_finished():
        return reader.handled and not (await store.call("XPENDING", STREAM, "notices"))[0]

    await wait_until(is_finished)
    await stop_task(running)
    assert reader.handled == [b"only"]


async def test_a_running_consumer_finds_a_message_whose_signal_was_lost(store, monkeypatch):
    monkeypatch.setattr(consumer, "_TRIM_SECONDS", 0.05)
    await post(store, b"first")
    reader = Reader(store, "notices")
    monkeypatch.setattr(reader.consumer, "_on_signal", lambda _: None)
    running = asyncio.create_task(reader.consumer.run())
    await wait_until(lambda: reader.handled)
    await store.call("XADD", ENGINE_OUTBOX.streams[5], "*", "m", b"unannounced")
    await wait_until(lambda: len(reader.handled) > 1)
    await stop_task(running)

    assert reader.handled == [b"first", b"unannounced"]


async def test_a_message_is_kept_until_every_group_has_finished_it(store):
    await post(store, b"first", b"poison", b"last")
    quick, late = Reader(store, "matchmaking"), Reader(store, "tournaments")
    stuck = Reader(store, "notices", failure=ValueError())

    lengths = []
    for reader in (quick, stuck, late):
        await reader.read()
        await quick.consumer.trim()
        lengths.append(await store.call("XLEN", STREAM))
    stuck.failure = None
    await stuck.read()
    await quick.consumer.trim()

    assert [*lengths, await store.call("XLEN", STREAM)] == [3, 3, 2, 0]
    await post(store, b"after the trim")
    await late.read()
    assert late.handled == [b"first", b"poison", b"last", b"after the trim"]


async def test_a_message_that_keeps_failing_is_set_aside_counted_and_can_be_retried(store):
    await post(store, b"poison", b"good")
    failing, healthy = Reader(store, "notices", ValueError("no")), Reader(store, "matchmaking")
    await healthy.read()
    taken = [await failing.read() for _ in range(6)]
    await failing.consumer.trim()

    assert (taken, failing.handled) == ([2, 1, 1, 1, 1, 0], [b"good"])
    labels = {"outbox": "engine"}
    assert REGISTRY.get_sample_value("brewhouse_outbox_set_aside_messages", labels) == 1
    (aside,) = await list_set_aside(store)
    assert (aside.group, aside.message, aside.problem) == ("notices", b"poison", "ValueError: no")

    failing.failure = None
    assert [await retry_set_aside(store, one) for one in (aside.id, aside.id, "x")] == [1, 0, 0]
    await asyncio.gather(failing.read(), healthy.read())
    assert (failing.handled, healthy.handled) == ([b"good", b"poison"], [b"poison", b"good"])


async def test_a_message_that_hangs_holds_up_no_other(store):
    handled = []

    async def handle(message):
        handled.append(message)
        if message == b"hangs":
            await asyncio.Future()

    running = asyncio.create_task(Consumer(store, ENGINE_OUTBOX, "notices", handle, 0).run())
    await post(store, b"hangs")
    await wait_until(lambda: handled)
    await post(store, b"good")
    await wait_until(lambda: len(handled) > 1, timeout=25)
    await stop_task(running)

    assert handled == [b"hangs", b"good"]


async def test_an_outage_sets_nothing_aside(store):
    await post(store, b"poison")
    reader = Reader(store, "notices", CommonReason.SERVICE_UNAVAILABLE.error("away"))

    assert [await reader.read() for _ in range(10)] == [1] * 10
    assert await list_set_aside(store) == []
