"""Takes a stack's Redis back to an earlier copy, under its running clients."""

import shutil


class Rewinder:
    def __init__(self, start_stack, folder):
        self.stack = start_stack(folder / "data")
        self._live, self._copy = folder / "data" / "redis", folder / "copy"

    async def take_copy(self):
        await self._with_redis_stopped(lambda: shutil.copytree(self._live, self._copy))

    async def go_back(self):
        def swap():
            shutil.rmtree(self._live)
            self._copy.rename(self._live)

        await self._with_redis_stopped(swap)

    async def _with_redis_stopped(self, work):
        children = (self.stack.engines[0], self.stack.redis)
        for child in children:
            child.kill()
        work()
        for child in reversed(children):
            child.start()
        await self.stack.ready()
