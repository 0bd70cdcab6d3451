"""What is stored of each app's webhook, and of the queues of deliveries.

An app's queue is named by the app's id, and a push service's name starts with `keys.PUSH_QUEUE`.
"""

import asyncio
import base64
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from brewhouse.ids import is_id, new_id
from brewhouse.v1 import webhook_pb2
from brewhouse.v1.notice_pb2 import Notice
from brewhouse.v1.webhook_pb2 import Delivery, DeliveryState, Webhook
from brewhouse_gateway import keys
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.reasons import WebhookReason
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.journal import Journal
from brewhouse_server.journal.secrets import fingerprint
from brewhouse_server.store import Argument, Script, Store, fields

_SCRIPT = Script.beside(__file__, "webhooks.lua")
_MARK_BUSY = Script.beside(__file__, "mark_busy.lua")
# Far longer than it takes to queue a delivery, so that its queue is never forgotten meanwhile.
_BUSY_MS = 10 * 60 * 1000
_OLD_SECRET_MS = DAY_MS
_BATCH = 500
_STATES = {
    webhook_pb2.DELIVERY_STATE_PENDING: "pending",
    webhook_pb2.DELIVERY_STATE_DELIVERED: "delivered",
    webhook_pb2.DELIVERY_STATE_FAILED: "failed",
}
_STATES_BY_NAME = {name.encode(): state for state, name in _STATES.items()}


@dataclass(frozen=True)
class LeasedDelivery:
    """A delivery that has been taken for an attempt."""

    url: str
    secrets: tuple[str, ...] = field(repr=False)
    delivery: Delivery
    made_time_ms: int


class Webhooks:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def set(self, app_id: str, url: str) -> None:
        await self._change(app_id, "set", url, _new_secret())
        await self._announce(app_id)
        await self._journal(app_id)

    async def get(self, app_id: str) -> Webhook:
        (url, secret), pending = await asyncio.gather(
            self._store.call("HMGET", keys.webhook(app_id), "url", "secret"),
            self._store.call("ZCARD", keys.deliveries(app_id, "pending")),
        )
        if url is None:
            raise WebhookReason.WEBHOOK_NOT_SET.error("This app has no webhook.")
        return Webhook(url=url.decode(), secret=secret.decode(), pending_count=pending)

    async def rotate_secret(self, app_id: str, request_id: str) -> None:
        old_until = self._clock() + _OLD_SECRET_MS
        await self._change(app_id, "rotate", request_id, _new_secret(), old_until)
        if await self._store.call("EXISTS", keys.webhook(app_id)):
            await self._journal(app_id)

    async def delete(self, app_id: str) -> None:
        while await self._change(app_id, "delete", _BATCH):
            pass
        await self._journal(app_id)

    async def change_again(self, app_id: str, url_mark: str, secret_mark: str) -> None:
        """After a restore. The journal has no later URL or secret, so the old ones just go."""
        url_now, secret_now = await self._marks(app_id)
        if url_now != url_mark:
            await self.delete(app_id)
        elif secret_now != secret_mark:
            # The previous secret goes on signing for a day, so it takes two rotations.
            for _ in range(2):
                await self.rotate_secret(app_id, new_id())

    async def add(self, queue: str, notice: Notice) -> None:
        """Queues a notice, once, for a push service or for an app that has a webhook."""
        await self._mark_busy(queue)
        is_push = int(queue.startswith(keys.PUSH_QUEUE))
        if await self._change(queue, "add", notice.id, notice.SerializeToString(), is_push):
            await self._announce(queue)

    async def take(
        self, queue: str, count: int, lease_ms: int
    ) -> tuple[list[LeasedDelivery], int | None]:
        """Up to `count` deliveries that are due, and when the next one will be, if ever."""
        now = self._clock()
        reply, taken, soonest = await self._change(queue, "take", count, now + lease_ms)
        webhook = {name.decode(): value.decode() for name, value in fields(reply).items()}
        if not (webhook or queue.startswith(keys.PUSH_QUEUE)):
            return [], None
        rotating = int(webhook.get("old_until", 0)) > now
        signing = tuple(webhook.get(name, "") for name in ("secret", "old_secret")[: 1 + rotating])
        deliveries = [
            LeasedDelivery(webhook.get("url", ""), signing, _delivery(each), int(each[b"made"]))
            for each in map(fields, taken)
        ]
        return deliveries, None if soonest is None else int(float(soonest))

    async def save_attempt(self, queue: str, delivery: Delivery) -> None:
        """Stores a delivery as it is after an attempt."""
        await self._change(
            queue,
            "record",
            delivery.notice.id,
            _STATES[delivery.state],
            delivery.next_attempt_time_ms,
            delivery.attempt_count,
            delivery.last_status,
            delivery.last_problem,
        )

    async def retry(self, app_id: str, notice_id: str) -> Delivery:
        if is_id(notice_id) and await self._read(app_id, notice_id):
            await self._mark_busy(app_id)
            await self._change(app_id, "retry", notice_id)
            delivery = await self._read(app_id, notice_id)
            await self._announce(app_id)
            if delivery:
                return delivery
        raise WebhookReason.DELIVERY_NOT_FOUND.error("This app has no such delivery.")

    async def page(
        self, app_id: str, state: DeliveryState.ValueType, size: int, after: tuple[int, str] | None
    ) -> tuple[list[Delivery], tuple[int, str] | None]:
        """Deliveries, newest first, and the time and id to go on after if there are more."""
        key = keys.deliveries(app_id, _STATES[state])
        newest: Argument = after[0] if after else "+inf"
        # Some of those made in the same millisecond were on the page before.
        ties = await self._store.call("ZCOUNT", key, newest, newest)
        span = ("BYSCORE", "REV", "LIMIT", 0, ties + size + 1, "WITHSCORES")
        reply = await self._store.call("ZRANGE", key, newest, "-inf", *span)
        places = [(int(float(made)), id_.decode()) for id_, made in fields(reply).items()]
        places = [place for place in places if after is None or place < after]
        found = await asyncio.gather(*(self._read(app_id, id_) for _, id_ in places[:size]))
        return [each for each in found if each], places[size - 1] if len(places) > size else None

    async def erase(self, queue: str, notice_ids: Sequence[str]) -> None:
        for start in range(0, len(notice_ids), _BATCH):
            await self._change(queue, "erase", *notice_ids[start : start + _BATCH])

    async def backlogs(self) -> dict[str, tuple[int, int]]:
        """For each queue with deliveries waiting: how many, and when the oldest was made."""
        idle_since = self._clock() - _BUSY_MS
        queues = [id_.decode() for id_ in await self._store.call("ZRANGE", keys.BUSY_QUEUES, 0, -1)]
        found = await asyncio.gather(*map(self._backlog, queues))
        backlogs = {queue: each for queue, each in zip(queues, found, strict=True) if each}
        if queues:
            await self._mark_busy(*backlogs, forget_before=idle_since)
        return backlogs

    async def _journal(self, app_id: str) -> None:
        """So that a restore sends nothing to an old URL."""
        fact = Kind.WEBHOOK_CHANGED.fact(app_id, *await self._marks(app_id))
        await Journal(self._store).record(fact)

    async def _marks(self, app_id: str) -> list[str]:
        stored = await self._store.call("HMGET", keys.webhook(app_id), "url", "secret")
        return [fingerprint(value.decode()) if value else "" for value in stored]

    async def _mark_busy(self, *queues: str, forget_before: int = 0) -> None:
        """It comes before a delivery is queued, so no crash leaves one that nobody looks after."""
        arguments: list[Argument] = [self._clock(), forget_before, *queues]
        await self._store.run(_MARK_BUSY, (keys.BUSY_QUEUES,), arguments)

    async def _backlog(self, queue: str) -> tuple[int, int] | None:
        pending = keys.deliveries(queue, "pending")
        if not (oldest := await self._store.call("ZRANGE", pending, 0, 0, "WITHSCORES")):
            return None
        return await self._store.call("ZCARD", pending), int(float(oldest[1]))

    async def _read(self, queue: str, notice_id: str) -> Delivery | None:
        reply, due = await asyncio.gather(
            self._store.call("HGETALL", keys.delivery(queue, notice_id)),
            self._store.call("ZSCORE", keys.deliveries(queue, "due"), notice_id),
        )
        if not reply:
            return None
        delivery = _delivery(fields(reply))
        delivery.next_attempt_time_ms = int(float(due or 0))
        return delivery

    async def _change(self, queue: str, operation: str, *arguments: Argument) -> Any:
        lists = [keys.deliveries(queue, name) for name in ("due", *_STATES.values())]
        return await self._store.run(
            _SCRIPT,
            (keys.webhook(queue), *lists),
            (operation, keys.delivery(queue, ""), self._clock(), *arguments),
        )

    async def _announce(self, queue: str) -> None:
        await self._store.publish(keys.WEBHOOK_CHANNEL, queue.encode())


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def _delivery(stored: dict[bytes, bytes]) -> Delivery:
    return Delivery(
        notice=Notice.FromString(stored[b"notice"]),
        state=_STATES_BY_NAME[stored[b"state"]],
        attempt_count=int(stored.get(b"attempts", 0)),
        last_attempt_time_ms=int(stored.get(b"last_time", 0)),
        last_status=int(stored.get(b"status", 0)),
        last_problem=stored.get(b"problem", b"").decode(),
    )
