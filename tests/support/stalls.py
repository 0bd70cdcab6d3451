"""Holds up one game's trips to its log, as a slow Redis would, and no other game's."""

import asyncio
import contextlib
from unittest import mock

from brewhouse_engine.storage.game_logs import GameLogs
from tests.support.waiting import wait_until


class Stall:
    def __init__(self):
        self.waiting = 0
        self.over = asyncio.Event()

    async def holds(self, count):
        await wait_until(lambda: self.waiting >= count, f"{count} to be held up")


@contextlib.contextmanager
def stalled(game_id, method="read"):
    stall, real = Stall(), getattr(GameLogs, method)

    async def slow(logs, asked_id, *arguments, **options):
        if asked_id == game_id:
            stall.waiting += 1
            await stall.over.wait()
        return await real(logs, asked_id, *arguments, **options)

    try:
        with mock.patch.object(GameLogs, method, slow):
            yield stall
    finally:
        stall.over.set()
