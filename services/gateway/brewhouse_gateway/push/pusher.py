"""One attempt to push a notice, as RFC 8030 describes it, encrypted as RFC 8291 does."""

import asyncio
from dataclasses import dataclass

import http_ece
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key

from brewhouse.ids import derived_id
from brewhouse.v1.notice_pb2 import Notice, PushSubscription
from brewhouse.v1.webhook_pb2 import Delivery
from brewhouse_gateway import metrics
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.notices.reading import field_of, subject_of
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.push.subscriptions import PushSubscriptions, queue_of, subscriptions_for
from brewhouse_gateway.push.vapid import PushKey
from brewhouse_gateway.webhooks.sender import Outcome, Sender, body_of
from brewhouse_server.clock import DAY_MS, Clock

_LIFE_WITH_NO_DEADLINE_MS = 3 * DAY_MS
_DEAD = (404, 410)
_WORTH_REPEATING = (0, 408, 429, *range(500, 600))


@dataclass(frozen=True)
class Pusher:
    accounts: Accounts
    subscriptions: PushSubscriptions
    inboxes: Inboxes
    key: PushKey
    sender: Sender
    clock: Clock

    async def attempt(self, queue: str, delivery: Delivery) -> Outcome:
        """To each of the player's devices at that service. A browser shows a repeat only once."""
        notice = delivery.notice
        account = await self.accounts.find(notice.player_id)
        if account is None or self._seconds_left(notice) < 0 or await self._is_stale(notice):
            return Outcome(problem="It is out of date.", final=True)
        targets = [one for one in subscriptions_for(account, notice) if queue_of(one) == queue]
        outcomes = await asyncio.gather(*(self._push(notice, one) for one in targets))
        failures = [each for each in outcomes if each.problem and each.status in _WORTH_REPEATING]
        return max(failures, key=lambda each: each.retry_after_seconds, default=Outcome())

    async def _push(self, notice: Notice, subscription: PushSubscription) -> Outcome:
        outcome = Outcome(_DEAD[0], "The subscription has expired.")
        if not 0 < subscription.expire_time_ms <= self.clock():
            body = http_ece.encrypt(
                body_of(notice),
                private_key=generate_private_key(SECP256R1()),
                dh=subscription.p256dh,
                auth_secret=subscription.auth,
            )
            headers = {
                **await self.key.headers_for(subscription),
                "content-encoding": "aes128gcm",
                "content-type": "application/octet-stream",
                "ttl": str(max(self._seconds_left(notice), 0)),
                # The push service can read this, so it must not name the game.
                "topic": derived_id(
                    f"{subscription.auth.hex()}/{notice.player_id}/{subject_of(notice)}"
                ),
                "urgency": "high" if field_of(notice, "deadline_time_ms") else "normal",
            }
            outcome = await self.sender.post(subscription.endpoint, body, headers)
        dead = outcome.status in _DEAD
        if dead:
            await self.subscriptions.drop(notice.player_id, subscription.endpoint)
        result = "dead" if dead else "failed" if outcome.problem else "delivered"
        metrics.PUSH_ATTEMPTS.labels(result).inc()
        return outcome

    def _seconds_left(self, notice: Notice) -> int:
        end_ms = field_of(notice, "deadline_time_ms") or notice.time_ms + _LIFE_WITH_NO_DEADLINE_MS
        return int(end_ms - self.clock()) // 1000

    async def _is_stale(self, notice: Notice) -> bool:
        """A late push would replace a newer one on its subject, at the service and on screen."""
        return any(
            later.time_ms > notice.time_ms and subject_of(later) == subject_of(notice)
            for _, later in await self.inboxes.read(notice.player_id)
        )
