"""Rate limits that replicas share, without asking Redis about each call.

Redis counts what has been handed out in a window. A replica takes a quota of it and spends that
from memory, so the limit is never passed, and a refusal comes at most a few quotas early.
"""

import asyncio
import math
from dataclasses import dataclass, field

from brewhouse_gateway import keys, metrics
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.clock import Clock
from brewhouse_server.store import Script, Store

_TAKE_QUOTA = Script.beside(__file__, "take_quota.lua")
_MINUTE, _HOUR = 60, 3600
_SMALLEST_QUOTA, _LARGEST_QUOTA = 32, 10_000
_QUOTAS_IN_A_LIMIT = 100
_WRONG_CODES_PER_HOUR = 1000
_WRONG_SIGN_IN_CODES_PER_HOUR = 100
_ROSTER_ROWS_PER_HOUR = 200_000


@dataclass(slots=True)
class _Quota:
    left: int = 0
    size: int = 0
    end_ms: int = 0
    last: bool = False
    """Whether Redis has nothing more to give until `end_ms`."""
    renewing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Rate:
    """At most `limit` of something in a window, for each subject. A limit of None lifts it."""

    def __init__(
        self, store: Store, clock: Clock, name: str, limit: int | None, window_seconds: int
    ) -> None:
        self._store = store
        self._clock = clock
        self._name = name
        self._limit = limit
        self._window_seconds = window_seconds
        self._quotas: dict[str, _Quota] = {}

    async def charge(self, subject: str, count: int = 1) -> None:
        """Counts a call, or raises RATE_LIMITED."""
        if self._limit is None:
            return
        # However low the limit is set, a costly call must fit in it.
        count = min(count, max(self._limit // 2, 1))
        quota = self._quotas.get(subject) or self._quotas.setdefault(subject, _Quota())
        if quota.left < count or quota.end_ms <= self._clock():
            async with quota.renewing:
                await self._renew(subject, quota, self._limit, count)
        quota.left -= count

    def refund(self, subject: str) -> None:
        """Takes back a charge that turned out not to count."""
        if quota := self._quotas.get(subject):
            quota.left += 1

    def forget_ended_windows(self) -> None:
        now = self._clock()
        self._quotas = {
            subject: quota
            for subject, quota in self._quotas.items()
            if quota.end_ms > now or quota.renewing.locked()
        }

    async def _renew(self, subject: str, quota: _Quota, limit: int, count: int) -> None:
        if quota.end_ms <= self._clock():
            quota.left, quota.size, quota.last = 0, 0, False
        # Cheaper calls may spend what is left while Redis is being asked.
        while quota.left < count and not quota.last:
            largest = min(limit // _QUOTAS_IN_A_LIMIT, _LARGEST_QUOTA)
            quota.size = max(min(max(quota.size * 2, _SMALLEST_QUOTA), largest), count - quota.left)
            granted, remaining_ms = await self._store.run(
                _TAKE_QUOTA,
                [keys.rate(self._name, subject)],
                [limit, self._window_seconds * 1000, quota.size],
            )
            quota.left += granted
            quota.end_ms = self._clock() + remaining_ms
            quota.last = granted < quota.size
        if quota.left < count:
            metrics.LIMIT_REFUSALS.labels(self._name).inc()
            seconds = max(1, math.ceil((quota.end_ms - self._clock()) / 1000))
            owner, _, counted = self._name.partition("_")
            raise AdmissionReason.RATE_LIMITED.error(
                f"Too many {counted} from this {owner}. Try again in {seconds} s.", seconds
            )


class Rates:
    """Every rate limit there is."""

    def __init__(self, store: Store, clock: Clock, settings: GatewaySettings) -> None:
        self._all: list[Rate] = []

        def rate(name: str, limit: int, window_seconds: int) -> Rate:
            enforced = limit if settings.rate_limits else None
            self._all.append(Rate(store, clock, name, enforced, window_seconds))
            return self._all[-1]

        self.player_calls = rate("player_calls", settings.player_calls_per_minute, _MINUTE)
        self.address_calls = rate("address_calls", settings.address_calls_per_minute, _MINUTE)
        self.app_calls = rate("app_calls", settings.app_calls_per_minute, _MINUTE)
        self.guests = rate("address_guests", settings.address_guests_per_hour, _HOUR)
        self.sign_ins = rate("address_sign-ins", settings.address_sign_ins_per_hour, _HOUR)
        self.guesses = rate("address_guesses", _WRONG_CODES_PER_HOUR, _HOUR)
        self.code_guesses = rate("address_codes", _WRONG_SIGN_IN_CODES_PER_HOUR, _HOUR)
        self.codes = rate("player_codes", 30, _HOUR)
        self.player_creations = rate("player_creations", settings.player_creations_per_hour, _HOUR)
        self.address_creations = rate(
            "address_creations", settings.address_creations_per_hour, _HOUR
        )
        self.roster_rows = rate("address_roster rows", _ROSTER_ROWS_PER_HOUR, _HOUR)
        self.reports = rate("player_reports", 30, _HOUR)
        self.exports = rate("player_exports", 10, _HOUR)

    async def tidy(self) -> None:
        for rate in self._all:
            rate.forget_ended_windows()
