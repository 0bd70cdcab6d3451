"""Reads an outbox for one group."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import compress

import structlog

from brewhouse_server.outbox.outboxes import Outbox, set_aside_key
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.store import Script, Store, fields
from brewhouse_server.store.signals import Wakeup
from brewhouse_server.tasks import note_step, rest, stop_task, time_to_rest
from brewhouse_server.telemetry import metrics

_TAKE = Script.beside(__file__, "take.lua")
_FAIL = Script.beside(__file__, "fail.lua")
_TRIM = Script.beside(__file__, "trim.lua")

_MOST_FAILURES = 5
_BATCH = 50
_MOST_DELIVERIES = 1_000
_PATIENCE_SECONDS = 0.5
_GATHER_SECONDS = 0.4
_HURRIED_GATHER_SECONDS = 0.05
_TRIM_SECONDS = 4.0
_HANDLER_SECONDS = 30.0
_PASSING = (Code.UNAVAILABLE, Code.RESOURCE_EXHAUSTED)

_log = structlog.get_logger()


class Consumer:
    """Every replica runs one. A message left unfinished for `retry_seconds` is taken again."""

    def __init__(
        self,
        store: Store,
        outbox: Outbox,
        group: str,
        handle: Callable[[bytes], Awaitable[object]],
        retry_seconds: float = 3.0,
    ) -> None:
        if group not in outbox.groups:
            raise ValueError(f"The {outbox.name} outbox keeps nothing for a group named {group}.")
        self._store = store
        self._outbox = outbox
        self._group = group
        self._handle = handle
        self._retry_ms = int(retry_seconds * 1000)
        self._to_read: set[str] = set()
        """The streams that may have messages."""
        self._handled: defaultdict[str, list[bytes]] = defaultdict(list)
        """By stream, the messages that the next step acknowledges."""
        self._wakeup = Wakeup()
        self._delivering: dict[tuple[str, bytes], asyncio.Task[None]] = {}

    async def run(self) -> None:
        next_trim = 0.0
        self._to_read.update(self._outbox.streams)
        try:
            with self._store.signals.subscribe(self._outbox.channel, self._on_signal):
                while True:
                    streams, self._to_read = self._to_read, set()
                    taken = await self.step(_PATIENCE_SECONDS, streams)
                    note_step()
                    if time.monotonic() >= next_trim:
                        # Signals can be lost, and a message that was left unfinished gives none.
                        self._to_read.update(await self.trim())
                        next_trim = time.monotonic() + time_to_rest(_TRIM_SECONDS)
                    if taken:
                        await rest(_HURRIED_GATHER_SECONDS if taken >= _BATCH else _GATHER_SECONDS)
                    if not (self._to_read or self._handled):
                        await self._wakeup.wait(next_trim - time.monotonic())
        finally:
            await asyncio.gather(*map(stop_task, tuple(self._delivering.values())))
            self._delivering.clear()

    async def step(
        self, patience: float | None = None, streams: Iterable[str] | None = None
    ) -> int:
        """Takes what is waiting, up to a batch from each stream, and says how many that was.

        A message that is not handled within `patience` seconds goes on in the background.
        Those that are handled are acknowledged by the next step, whose round trip they share.
        """
        while len(self._delivering) >= _MOST_DELIVERIES:
            await asyncio.wait(self._delivering.values(), return_when=asyncio.FIRST_COMPLETED)
        started: list[asyncio.Task[None]] = []
        streams = self._outbox.streams if streams is None else streams
        handled, self._handled = self._handled, defaultdict(list)
        outcomes = await asyncio.gather(
            *(self._store.call("XACK", key, self._group, *ids) for key, ids in handled.items()),
            *(self._read(stream, started) for stream in streams),
            return_exceptions=True,
        )
        if started:
            await asyncio.wait(started, timeout=patience)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        return len(started)

    async def trim(self) -> list[str]:
        """Deletes what every group has finished. Returns the streams that this one has not."""
        outbox, arguments = self._outbox, (self._group, *self._outbox.groups)
        replies = await asyncio.gather(
            *(self._store.run(_TRIM, (s, set_aside_key(s)), arguments) for s in outbox.streams)
        )
        lag_ms = max(age_ms for age_ms, _ in replies)
        metrics.OUTBOX_LAG.labels(outbox.name, self._group).set(lag_ms / 1000)
        metrics.OUTBOX_SET_ASIDE.labels(outbox.name).set(sum(count for _, count in replies))
        return list(compress(outbox.streams, (age_ms for age_ms, _ in replies)))

    def _on_signal(self, stream: bytes | None) -> None:
        streams, named = self._outbox.streams, (stream or b"").decode(errors="replace")
        self._to_read.update([named] if named in streams else streams)
        self._wakeup.ring()

    async def _read(self, stream: str, started: list[asyncio.Task[None]]) -> None:
        messages = await self._store.run(_TAKE, (stream,), (self._group, self._retry_ms, _BATCH))
        if len(messages) >= _BATCH:
            self._to_read.add(stream)
        for message_id, reply in messages:
            if (stream, message_id) not in self._delivering:
                task = asyncio.create_task(self._deliver(stream, message_id, fields(reply)))
                self._delivering[stream, message_id] = task
                started.append(task)

    async def _deliver(self, stream: str, message_id: bytes, entry: dict[bytes, bytes]) -> None:
        message = entry.get(b"m", b"")
        try:
            if entry.get(b"only") in (None, self._group.encode()):
                async with asyncio.timeout(_HANDLER_SECONDS):
                    await self._handle(message)
            self._handled[stream].append(message_id)
            self._wakeup.ring()
        except Exception as error:
            # An outage is not the message's fault, so it is taken again without being counted.
            if not (isinstance(error, ApiError) and error.code in _PASSING):
                with suppress(ApiError):
                    await self._count_failure(stream, message_id, message, error)
        finally:
            del self._delivering[stream, message_id]

    async def _count_failure(
        self, stream: str, message_id: bytes, message: bytes, error: Exception
    ) -> None:
        problem = f"{type(error).__name__}: {error}"[:500]
        set_aside = await self._store.run(
            _FAIL,
            (stream, f"{stream}:failures", set_aside_key(stream)),
            (self._group, message_id, message, problem, _MOST_FAILURES),
        )
        _log.error(
            "outbox message set aside" if set_aside else "outbox message failed",
            stream=stream,
            group=self._group,
            message_id=message_id.decode(),
            exc_info=error,
        )
