"""Takes a stack back to an earlier copy, under its running clients.

The journal goes back with Redis, as on one volume, so the services can't tell and go on.
"""

import shutil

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

    async def go_back(self):
        def swap():
            for part in _PARTS:
                shutil.rmtree(self._live / part)
                (self._copy / part).rename(self._live / part)

        await self._with_redis_stopped(swap)

    async def _with_redis_stopped(self, work):
        children = (self.stack.engines[0], self.stack.redis)
        for child in children:
            child.kill()
        work()
        for child in reversed(children):
            child.start()
        await self.stack.ready()
