"""Limits wrong codes by address. Matchmaking also does so by player, but guests are cheap."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from brewhouse_gateway.limits.rates import Rate
from brewhouse_server.reasons import ApiError

_WRONG_CODE = frozenset({"TABLE_NOT_FOUND", "ENTRY_CODE_NOT_FOUND", "CODE_NOT_FOUND"})


@asynccontextmanager
async def guessing(rate: Rate, address: str) -> AsyncIterator[None]:
    """A code counts as wrong until it is known not to be, so parallel guesses can't pass."""
    await rate.charge(address)
    try:
        yield
    except ApiError as error:
        if error.reason not in _WRONG_CODE:
            rate.refund(address)
        raise
    rate.refund(address)
