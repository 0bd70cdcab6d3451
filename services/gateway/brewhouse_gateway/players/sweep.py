"""Goes through every account once a day, on one replica."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.tasks import note_step

LOOK_SECONDS = 60

_TURN_SECONDS = 120
_DAY_SECONDS = 24 * 3600
_ACCOUNTS_A_RENEWAL = 100
_RETRIES, _RETRY_SECONDS = 60, 0.5

Visit = Callable[[StoredAccount], Awaitable[None]]


async def sweep_accounts(store: Store, purpose: str, visit: Visit) -> None:
    """A sweep that fails, or whose replica dies, starts again within minutes."""
    turn, accounts, count = keys.swept(purpose), Accounts(store), 0
    if not await store.call("SET", turn, "", "NX", "EX", _TURN_SECONDS):
        return
    async for key in store.scan(keys.account("*")):
        if account := await accounts.find(key.decode().removeprefix(keys.account(""))):
            await _patiently(visit, account)
        if (count := count + 1) % _ACCOUNTS_A_RENEWAL == 0:
            await store.call("EXPIRE", turn, _TURN_SECONDS)
            note_step()
    await store.call("SET", turn, "", "EX", _DAY_SECONDS)


async def _patiently(visit: Visit, account: StoredAccount) -> None:
    """The first sweep after an upgrade begins while the other services are still starting."""
    for _ in range(_RETRIES):
        with suppress(ApiError):
            return await visit(account)
        await asyncio.sleep(_RETRY_SECONDS)
    return await visit(account)
