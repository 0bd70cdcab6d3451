"""Delivers webhooks and pushes. Each queue has its own worker, so a dead one delays no other."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress

import structlog

from brewhouse.v1 import webhook_pb2
from brewhouse_gateway import keys, metrics
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.push.pusher import Pusher
from brewhouse_gateway.webhooks.attempt_pool import AttemptPool
from brewhouse_gateway.webhooks.sender import ATTEMPT_SECONDS, Outcome, Sender
from brewhouse_gateway.webhooks.webhooks import LeasedDelivery, Webhooks
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.store.signals import Wakeup
from brewhouse_server.tasks import note_step, stop_task, time_to_rest

ATTEMPTS_AT_ONCE = 16
"""For one queue, from one gateway."""
GIVE_UP_MS = 3 * DAY_MS

_MOST_ATTEMPTS = 512
"""For all queues, from one gateway."""
_LEASE_MS = 2 * ATTEMPT_SECONDS * 1000
_SWEEP_SECONDS = 5
_FIRST_RETRY_SECONDS = 1
_LONGEST_RETRY_SECONDS = 3600

_log = structlog.get_logger()


def retry_delay_seconds(attempts: int, asked: int = 0) -> float:
    """Doubles up to an hour, with jitter so that a backlog doesn't come back all at once."""
    backoff = min(_FIRST_RETRY_SECONDS << min(attempts - 1, 20), _LONGEST_RETRY_SECONDS)
    return max(backoff * random.uniform(0.75, 1), min(asked, _LONGEST_RETRY_SECONDS))


class DeliveryWorker:
    """Every gateway runs one. Leases keep them from making the same attempt."""

    def __init__(
        self,
        store: Store,
        webhooks: Webhooks,
        apps: Apps,
        sender: Sender,
        pusher: Pusher,
        clock: Clock,
    ) -> None:
        self._store = store
        self._webhooks = webhooks
        self._apps = apps
        self._sender = sender
        self._pusher = pusher
        self._clock = clock
        self._queue_workers: dict[str, Wakeup] = {}
        self._pool = AttemptPool(_MOST_ATTEMPTS, ATTEMPTS_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        sweep = Wakeup()

        def on_signal(queue: bytes | None) -> None:
            if queue is None:
                sweep.ring()
            else:
                self._wake(queue.decode())

        try:
            with self._store.signals.subscribe(keys.WEBHOOK_CHANNEL, on_signal):
                while True:
                    # Attempts in flight must outlive a moment without Redis.
                    with suppress(ApiError):
                        await self._sweep()
                    note_step()
                    await sweep.wait(time_to_rest(_SWEEP_SECONDS))
        finally:
            await asyncio.gather(*map(stop_task, tuple(self._tasks)))
            self._queue_workers.clear()

    async def _sweep(self) -> None:
        """Finds the work that no signal told of, and measures the backlog."""
        backlogs = await self._webhooks.backlogs()
        now = self._clock()
        oldest = min((made for _, made in backlogs.values()), default=now)
        metrics.WEBHOOK_LAG.set(max(0, now - oldest) / 1000)
        metrics.WEBHOOK_PENDING.set(sum(count for count, _ in backlogs.values()))
        for queue in backlogs:
            self._wake(queue)

    def _wake(self, queue: str) -> None:
        if queue in self._queue_workers:
            self._queue_workers[queue].ring()
        else:
            self._queue_workers[queue] = Wakeup()
            self._start(asyncio.create_task(self._work_for(queue)))

    async def _work_for(self, queue: str) -> None:
        """Works until the queue has nothing pending."""
        wakeup = self._queue_workers[queue]
        in_flight: set[asyncio.Task[None]] = set()

        def attempt_ended(attempt: asyncio.Task[None]) -> None:
            in_flight.remove(attempt)
            self._pool.give_back(queue)
            wakeup.ring()

        try:
            while True:
                # Room comes first, so that no lease runs out while its delivery waits for some.
                room = await self._pool.reserve(queue)
                deliveries: list[LeasedDelivery] = []
                try:
                    deliveries, soonest = await self._webhooks.take(queue, room, _LEASE_MS)
                finally:
                    self._pool.give_back(queue, room - len(deliveries))
                for leased in deliveries:
                    attempt = asyncio.create_task(self._attempt(queue, leased))
                    in_flight.add(attempt)
                    self._start(attempt, attempt_ended)
                if soonest is None and not in_flight:
                    if not await wakeup.wait(0):
                        return
                elif soonest is None or len(deliveries) == room:
                    await wakeup.wait(_SWEEP_SECONDS)
                else:
                    await wakeup.wait(max(0, soonest - self._clock()) / 1000)
        finally:
            del self._queue_workers[queue]

    async def _attempt(self, queue: str, leased: LeasedDelivery) -> None:
        if queue.startswith(keys.PUSH_QUEUE):
            outcome = await self._pusher.attempt(queue, leased.delivery)
        elif objection := await self._apps.objection(queue):
            await self._webhooks.save_attempt(queue, _withheld(leased, objection))
            return
        else:
            outcome = await self._sender.send(leased)
            metrics.WEBHOOK_ATTEMPTS.labels("failed" if outcome.problem else "delivered").inc()
        await self._webhooks.save_attempt(queue, _after(leased, outcome, self._clock()))

    def _start(
        self, task: asyncio.Task[None], *when_done: Callable[[asyncio.Task[None]], object]
    ) -> None:
        self._tasks.add(task)
        for callback in (self._tasks.discard, _report, *when_done):
            task.add_done_callback(callback)


def _report(task: asyncio.Task[None]) -> None:
    """The sweep and the leases bring back whatever a failed task was doing."""
    error = None if task.cancelled() else task.exception()
    if error and not isinstance(error, ApiError):
        _log.error("webhook delivery failed", exc_info=error)


def _withheld(leased: LeasedDelivery, objection: str) -> webhook_pb2.Delivery:
    return webhook_pb2.Delivery(
        notice=leased.delivery.notice,
        state=webhook_pb2.DELIVERY_STATE_FAILED,
        attempt_count=leased.delivery.attempt_count,
        last_problem=objection,
    )


def _after(leased: LeasedDelivery, outcome: Outcome, now: int) -> webhook_pb2.Delivery:
    delivery = webhook_pb2.Delivery(
        notice=leased.delivery.notice,
        attempt_count=leased.delivery.attempt_count + 1,
        last_status=outcome.status,
        last_problem=outcome.problem,
    )
    if not outcome.problem:
        delivery.state = webhook_pb2.DELIVERY_STATE_DELIVERED
    elif outcome.final or now - leased.made_time_ms >= GIVE_UP_MS:
        delivery.state = webhook_pb2.DELIVERY_STATE_FAILED
    else:
        delivery.state = webhook_pb2.DELIVERY_STATE_PENDING
        delay = retry_delay_seconds(delivery.attempt_count, outcome.retry_after_seconds)
        delivery.next_attempt_time_ms = now + int(delay * 1000)
    return delivery
