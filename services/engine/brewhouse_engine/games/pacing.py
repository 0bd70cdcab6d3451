"""Makes long reads take turns, so that however many there are, moves get in between."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import islice
from typing import TypeVar

_T = TypeVar("_T")


class Pacer:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def wait_for_turn(self) -> None:
        """One caller goes on in each pass of the event loop."""
        async with self._turn:
            await asyncio.sleep(0)

    async def slices(self, items: Iterable[_T], size: int) -> AsyncIterator[list[_T]]:
        """The items, `size` at a time. Each slice after a full one waits for its turn."""
        remaining = iter(items)
        while some := list(islice(remaining, size)):
            yield some
            if len(some) == size:
                await self.wait_for_turn()
