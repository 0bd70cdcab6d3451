"""Decides when pools are matched: as a ticket arrives, and steadily as waits grow."""

import asyncio
from dataclasses import replace

import structlog

from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.queue.matches import Matches
from brewhouse_matchmaking.queue.matching_pass import PassReport, run_pass
from brewhouse_matchmaking.queue.pools import QUEUES, queue_label
from brewhouse_matchmaking.queue.tickets import Tickets
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.store import Store

_log = structlog.get_logger()

_PASSES_AFTER_RACES = 3
_POOLS_AT_ONCE = 100
_CALLER_WAITS_SECONDS = 1.0


class Matcher:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        engine: EngineClient,
        blocks: Blocks,
        tickets: Tickets,
        matches: Matches,
    ) -> None:
        self._store = store
        self._clock = clock
        self._engine = engine
        self._blocks = blocks
        self._tickets = tickets
        self._matches = matches
        self._passing = asyncio.Lock()
        self._next_passes: dict[str, asyncio.Task[None]] = {}
        self._passes: set[asyncio.Task[None]] = set()

    async def match_pool(self, pool: str) -> None:
        """Seats whoever can be seated in a pool, and waits a moment for that.

        Callers that arrive together share one pass. It never fails, since `sweep` does whatever
        is left undone.
        """
        pass_ = self._next_passes.get(pool)
        if pass_ is None:
            pass_ = self._next_passes[pool] = asyncio.create_task(self._pass_and_start(pool))
            self._passes.add(pass_)
            pass_.add_done_callback(self._passes.discard)
        await asyncio.wait([pass_], timeout=_CALLER_WAITS_SECONDS)

    async def sweep(self) -> None:
        """Matches every pool, once the tickets of players who have gone are out of them."""
        more, names = await asyncio.gather(
            self._tickets.expire_overdue(), self._store.call("SMEMBERS", keys.POOLS)
        )
        while more:
            more = await self._tickets.expire_overdue()
        pools = [name.decode() for name in names]
        if pools:
            # With no engine a claim would only stop players from cancelling.
            await self._engine.check()
        reports: list[PassReport] = []
        for start in range(0, len(pools), _POOLS_AT_ONCE):
            async with self._passing:
                batch = pools[start : start + _POOLS_AT_ONCE]
                reports += await asyncio.gather(*map(self._pass, batch))
        self._measure(reports)
        await self._matches.start_all(
            [game_id for report in reports for game_id in report.claimed_game_ids]
        )

    async def _pass_and_start(self, pool: str) -> None:
        try:
            async with self._passing:
                del self._next_passes[pool]
                report = await self._pass(pool)
            await self._matches.start_all(report.claimed_game_ids)
        except ApiError as error:
            _log.warning("matching put off", reason=error.reason, error=describe(error))

    async def _pass(self, pool: str) -> PassReport:
        claimed = []
        for _ in range(_PASSES_AFTER_RACES):
            report = await run_pass(self._store, self._blocks, pool, self._clock())
            claimed += report.claimed_game_ids
            if not report.lost_a_race:
                break
        return replace(report, claimed_game_ids=claimed)

    def _measure(self, reports: list[PassReport]) -> None:
        now = self._clock()
        waits: dict[str, list[int]] = {queue: [] for queue in QUEUES}
        for report in reports:
            queue = queue_label(report.settings)
            waits[queue] += [now - candidate.create_time_ms for candidate in report.left_waiting]
        for queue, waits_ms in waits.items():
            metrics.QUEUE_DEPTH.labels(queue).set(len(waits_ms))
            metrics.QUEUE_OLDEST_WAIT.labels(queue).set(max(waits_ms, default=0) / 1000)
