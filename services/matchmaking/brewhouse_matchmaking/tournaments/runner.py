"""Moves tournaments on: carries out what their logs call for, and takes each step that is due."""

import asyncio
import os
import socket
from functools import partial

import structlog

from brewhouse.tournament.agenda import Step, next_due, overdue_tables
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.effects import Effect, Effects
from brewhouse_matchmaking.tournaments.organising import next_step, start
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.store import Store
from brewhouse_server.store.leases import take_due
from brewhouse_server.store.transaction import Transaction, transact
from brewhouse_server.tasks import note_step, time_to_rest
from brewhouse_server.telemetry.metrics import LOOP_FAILURES

LOOP_NAME = "tournament director"

_LOOK_ANYWAY_SECONDS = 1.2
_LOCK_MS = 3000
_RETRY_MS = 1000
_TOURNAMENTS_AT_ONCE = 32
_EFFECTS_AT_ONCE = 32

_log = structlog.get_logger()


class TournamentRunner:
    """Every replica runs one. A lock keeps two from the same work, but nothing relies on it."""

    def __init__(
        self, store: Store, tournaments: TournamentRepository, effects: Effects, clock: Clock
    ) -> None:
        self._store = store
        self._tournaments = tournaments
        self._effects = effects
        self._clock = clock

    async def run(self) -> None:
        busy: set[asyncio.Task[None]] = set()
        with self._store.signals.listen(keys.DUE_TOURNAMENTS) as wakeup:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    for due in await self._take_due(_TOURNAMENTS_AT_ONCE - len(busy)):
                        busy.add(task := tasks.create_task(self._under_lock(due)))
                        task.add_done_callback(busy.discard)
                    note_step()
                    await wakeup.wait(time_to_rest(_LOOK_ANYWAY_SECONDS))

    async def move_on(self, tournament_id: str) -> None:
        """Works until the tournament needs nothing more for now."""
        head = keys.tournament_head(tournament_id)
        # It keeps its own place, whatever another runner marks done meanwhile. If it has outlived
        # its lock, a late pause of its own may have undone the other's resume.
        done = int(await self._store.call("HGET", head, "done") or 0)
        while True:
            transaction = Transaction(self._store)
            transaction.allow_when_full()
            await transaction.read("HGET", head, "hash")
            done = min(done, int(await transaction.read("HGET", head, "done") or 0))
            cached = await self._tournaments.append(tournament_id, self._step_if_due)
            for entry in cached.entries[done:]:
                event = TournamentEvent.FromString(entry.payload)
                await _carry_out(list(self._effects.of(cached.state, event)))
                await transact(self._store, partial(_mark_done, tournament_id, entry.version))
                done = entry.version

            # This commits only on a pass that found the log unchanged and nothing to do.
            if (due := next_due(cached.state)) is None:
                transaction.write("ZREM", keys.DUE_TOURNAMENTS, tournament_id)
            else:
                transaction.write("ZADD", keys.DUE_TOURNAMENTS, due.time_ms, tournament_id)
            transaction.write("DEL", keys.tournament_lock(tournament_id))
            if await transaction.commit():
                return

    async def _take_due(self, count: int) -> list[str]:
        """Each goes to the back, so those that fail or are held elsewhere keep no other waiting."""
        try:
            return await take_due(
                self._store, keys.DUE_TOURNAMENTS, self._clock(), lease_ms=_RETRY_MS, count=count
            )
        except ApiError as error:
            LOOP_FAILURES.labels(LOOP_NAME).inc()
            _log.debug("due tournaments unread", problem=describe(error))
            return []

    async def _step_if_due(
        self, cached: CachedTournament, _: Transaction
    ) -> TournamentEvent | None:
        due, now = next_due(cached.state), max(self._clock(), cached.state.time_ms)
        if due is None or due.time_ms > now:
            return None
        metrics.TOURNAMENT_STEP_DELAY.observe((now - max(due.time_ms, cached.state.time_ms)) / 1000)
        event = TournamentEvent(time_ms=now)
        match due.step:
            case Step.OPEN_CHECK_IN:
                event.check_in_opened.SetInParent()
            case Step.MISS_START:
                event.start_missed.SetInParent()
            case Step.START:
                event.MergeFrom(start())
            case Step.CALL_TIME:
                event.time_called.tables.extend(overdue_tables(cached.state, now))
            case Step.PAIR_OR_FINISH:
                return await next_step(cached)
        return event

    async def _under_lock(self, tournament_id: str) -> None:
        """After a failure the lock is left to run out, which spaces the attempts."""
        lock = keys.tournament_lock(tournament_id)
        try:
            if await transact(self._store, partial(_take_lock, lock)):
                async with asyncio.TaskGroup() as tasks:
                    renewing = tasks.create_task(self._renew(lock))
                    await self.move_on(tournament_id)
                    renewing.cancel()
        except* ApiError as errors:
            LOOP_FAILURES.labels(LOOP_NAME).inc()
            problem = describe(errors.exceptions[0])
            _log.warning("tournament held up", tournament_id=tournament_id, problem=problem)
        except* Exception:
            LOOP_FAILURES.labels(LOOP_NAME).inc()
            _log.exception("tournament failed to move on", tournament_id=tournament_id)

    async def _renew(self, lock: str) -> None:
        while True:
            await asyncio.sleep(_LOCK_MS / 3000)
            await self._store.call("PEXPIRE", lock, _LOCK_MS)


async def _take_lock(lock: str, transaction: Transaction) -> bool:
    if await transaction.read("GET", lock):
        return False
    transaction.allow_when_full()
    transaction.write("SET", lock, f"{socket.gethostname()}:{os.getpid()}", "PX", _LOCK_MS)
    return True


async def _mark_done(tournament_id: str, version: int, transaction: Transaction) -> None:
    """Never backwards, though a runner that outlived its lock may be far behind."""
    head = keys.tournament_head(tournament_id)
    if int(await transaction.read("HGET", head, "done") or 0) < version:
        transaction.allow_when_full()
        transaction.write("HSET", head, "done", version)
        transaction.announce(keys.tournament_log(tournament_id))


async def _carry_out(effects: list[Effect]) -> None:
    """One failure doesn't keep the other tables waiting, but the entry is then done again."""
    failures: list[BaseException] = []
    for at in range(0, len(effects), _EFFECTS_AT_ONCE):
        batch = [effect() for effect in effects[at : at + _EFFECTS_AT_ONCE]]
        outcomes = await asyncio.gather(*batch, return_exceptions=True)
        failures += (outcome for outcome in outcomes if isinstance(outcome, BaseException))
    if failures:
        raise failures[0]
