"""Players who keep failing to join the games that the queue gives them wait out a cooldown."""

import math

from brewhouse_matchmaking import keys
from brewhouse_matchmaking.reasons import QueueReason
from brewhouse_matchmaking.timing import MINUTE_MS
from brewhouse_server.clock import DAY_MS
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction

_REMEMBERED_MS = DAY_MS
# By the number of no-shows that are remembered. The first may well be a tunnel.
_COOLDOWN_MINUTES = (0, 0, 2, 5, 15, 30)


def record_no_show(transaction: Transaction, player_id: str, game_id: str, time_ms: int) -> None:
    key = keys.no_shows(player_id)
    transaction.write("ZADD", key, time_ms, game_id)
    transaction.write("ZREMRANGEBYSCORE", key, "-inf", time_ms - _REMEMBERED_MS)
    transaction.write("PEXPIRE", key, _REMEMBERED_MS)


async def no_show_times(store: Store, player_id: str, now_ms: int) -> list[int]:
    """Those of the last day, oldest first."""
    scored = await store.call(
        "ZRANGEBYSCORE", keys.no_shows(player_id), now_ms - _REMEMBERED_MS, "+inf", "WITHSCORES"
    )
    return [int(float(time_ms)) for time_ms in scored[1::2]]


async def refuse_during_cooldown(store: Store, player_id: str, now_ms: int) -> None:
    times = await no_show_times(store, player_id, now_ms)
    minutes = _COOLDOWN_MINUTES[min(len(times), len(_COOLDOWN_MINUTES) - 1)]
    left_ms = times[-1] + minutes * MINUTE_MS - now_ms if minutes else 0
    if left_ms > 0:
        seconds = math.ceil(left_ms / 1000)
        wait = "a minute" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
        raise QueueReason.NO_SHOW_COOLDOWN.error(
            f"You did not join {len(times)} recent games, so you can queue again in {wait}.",
            retry_seconds=seconds,
        )
