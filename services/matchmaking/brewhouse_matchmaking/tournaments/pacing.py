"""Spaces out the messages to tournaments' watchers, since gateways relay them between moves."""

import asyncio
import time

from brewhouse_matchmaking.locks import Locks

_BYTES_A_SECOND = 2_000_000
_OVERHEAD_BYTES = 4_000
"""What relaying any message costs, as the bytes that would cost the same."""
_LARGE_BYTES = 32_000


class Pacer:
    """Large and small messages queue apart, and in each queue the tournaments take turns."""

    def __init__(self) -> None:
        self._locks = Locks()
        self._free_at = {True: 0.0, False: 0.0}

    async def wait_for_turn(self, tournament_id: str, size: int) -> None:
        is_large = size > _LARGE_BYTES
        async with self._locks.of((is_large, tournament_id)), self._locks.of(is_large):
            await asyncio.sleep(self._free_at[is_large] - time.monotonic())
            self._free_at[is_large] = time.monotonic() + (size + _OVERHEAD_BYTES) / _BYTES_A_SECOND
