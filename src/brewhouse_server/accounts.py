"""The one thing that other services read of the gateway's accounts: whose app each is."""

import asyncio
from collections.abc import Iterable

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_server.store import Store


def account_key(player_id: str) -> str:
    """A StoredAccount, which only the gateway writes."""
    return f"gateway:account:{player_id}"


async def apps_of(store: Store, player_ids: Iterable[str]) -> dict[str, str]:
    """For those who have one. It is set when the account is made, and outlasts its deletion."""
    players = list(set(player_ids) - {""})
    stored = await asyncio.gather(*(store.call("GET", account_key(one)) for one in players))
    apps = (StoredAccount.FromString(account or b"").app_id for account in stored)
    return {player: app for player, app in zip(players, apps, strict=True) if app}
