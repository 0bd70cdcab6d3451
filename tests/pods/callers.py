"""Callers who never try again, and so see every failure that a player's client would hide."""

import asyncio
import time
from collections import Counter

from brewhouse.client import CallError, Client

_REST_SECONDS = 0.05


class Callers:
    """One for each protocol, each calling the gateway, an engine and matchmaking in turn."""

    def __init__(self, http, grpc):
        self._clients = [Client(http, grpc_address=each, retry_seconds=0) for each in (None, grpc)]
        self.start_counting()

    def start_counting(self):
        self.calls, self.failures, self.longest_pause = 0, Counter(), 0
        self._last_success = time.monotonic()

    def summary(self):
        reasons = "".join(f"; {count} {reason}" for reason, count in self.failures.items())
        return (
            f"{self.failures.total()} of {self.calls:,} calls failed, and the longest pause was "
            f"{self.longest_pause:.1f} s{reasons}"
        )

    async def __aenter__(self):
        for client in self._clients:
            await client.sign_in_as_guest("Caller")
        self._tasks = [asyncio.create_task(self._keep_calling(each)) for each in self._clients]
        return self

    async def __aexit__(self, *_):
        for task, client in zip(self._tasks, self._clients, strict=True):
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
            await client.close()

    async def _keep_calling(self, client):
        calls = (client.player.get_account, client.game.list_keys, client.table.list_tables)
        while True:
            if all([await self._succeeds(call) for call in calls]):
                now = time.monotonic()
                self.longest_pause = max(self.longest_pause, now - self._last_success)
                self._last_success = now
            await asyncio.sleep(_REST_SECONDS)

    async def _succeeds(self, call):
        self.calls += 1
        try:
            await call()
        except CallError as error:
            self.failures[f"{error.reason or error.code.name} ({str(error)[:60]})"] += 1
            return False
        return True
