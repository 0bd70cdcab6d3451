"""Files accounts by name, so that a page of a search costs the same however many there are."""

import asyncio

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.names import folded
from brewhouse_gateway import keys
from brewhouse_gateway.message_store import MessageStore
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact

_WORDS_FILED = 4


class MemberIndex:
    """It is written after an account, so a kill can leave it behind until the daily sweep."""

    def __init__(self, store: Store, accounts: MessageStore[StoredAccount]) -> None:
        self._store = store
        self._accounts = accounts

    async def refile(self, player_id: str) -> None:
        async def decide(transaction: Transaction) -> None:
            filed = await transaction.read("HGET", keys.MEMBER_TERMS, player_id)
            old = filed.decode().split("\n") if filed else []
            if (new := terms_of(await self._accounts.get(player_id))) == old:
                return
            transaction.allow_when_full()
            for key, line in _lines(player_id, old):
                transaction.write("ZREM", key, line)
            for key, line in _lines(player_id, new):
                transaction.write("ZADD", key, 0, line)
            if new:
                transaction.write("HSET", keys.MEMBER_TERMS, player_id, "\n".join(new))
            else:
                transaction.write("HDEL", keys.MEMBER_TERMS, player_id)

        await transact(self._store, decide)

    async def page(self, typed: str, token: str, size: int) -> tuple[list[StoredAccount], str]:
        query = folded(typed).removeprefix("@")
        key, scope = keys.MEMBER_SEARCH if query else keys.MEMBER_NAMES, f"members/{query}"
        after = page_position(scope, token)
        span = f"({after}" if after else f"[{query}", f"({query}".encode() + b"\xff"
        found = await self._store.call("ZRANGE", key, *span, "BYLEX", "LIMIT", 0, size + 1)
        lines = [line.decode().rpartition("\0") for line in found[:size]]
        accounts = await asyncio.gather(*(self._accounts.get(line[2]) for line in lines))
        # A player with several terms that match is shown at the first of them.
        shown = [
            account
            for (term, _, _), account in zip(lines, accounts, strict=True)
            if account and term == next((t for t in terms_of(account) if t.startswith(query)), None)
        ]
        return shown, page_token(scope, found[size - 1].decode()) if len(found) > size else ""


def terms_of(account: StoredAccount | None) -> list[str]:
    if account is None or account.deleted:
        return []
    words = folded(account.display_name).split()
    tails = [" ".join(words[start:]) for start in range(min(len(words), _WORDS_FILED))]
    return list(dict.fromkeys([*(tails or ["?"]), *filter(None, [account.handle])]))


def _lines(player_id: str, terms: list[str]) -> list[tuple[str, str]]:
    lines = [f"{term}\0{player_id}" for term in terms]
    return [(keys.MEMBER_NAMES, one) for one in lines[:1]] + [
        (keys.MEMBER_SEARCH, one) for one in lines
    ]
