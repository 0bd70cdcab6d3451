"""Takes a stack back to an earlier copy, under its running clients.

The journal goes back with Redis, as on one volume, so the services can't tell and go on.
"""

import shutil

from brewhouse.errors import BrewhouseError
from brewhouse.rules import builtin_rulesets
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.wiring import wire
from brewhouse_server.clock import system_clock
from brewhouse_server.store import Store
from tests.support.waiting import wait_until

_PARTS = ("redis", "journal")


class Rewinder:
    def __init__(self, start_stack, folder):
        self.stack = start_stack(folder / "data")
        self._live, self._copy = folder / "data", folder / "copy"

    async def take_copy(self):
        def copy():
            for part in _PARTS:
                shutil.copytree(self._live / part, self._copy / part)

        await self._with_redis_stopped(copy)

    async def go_back(self, *, marked=True):
        """Unless the games are `marked` as a restore would, this is what a dishonest host does."""

        def swap():
            for part in _PARTS:
                shutil.rmtree(self._live / part)
                (self._copy / part).rename(self._live / part)

        await self._with_redis_stopped(swap, marked)

    async def _with_redis_stopped(self, work, marked=False):
        engine, redis = self.stack.engines[0], self.stack.redis
        engine.kill()
        redis.kill()
        work()
        redis.start()
        if marked:
            await wait_until(self._mark_games, "Redis to load", ignoring=BrewhouseError)
        engine.start()
        await self.stack.ready()

    async def _mark_games(self):
        settings = self.stack.settings_for(EngineSettings)
        async with Store(settings) as store:
            return await wire(settings, store, builtin_rulesets(), system_clock).restorer.restore()
