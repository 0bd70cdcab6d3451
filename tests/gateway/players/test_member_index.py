from unittest import mock

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts


@pytest.fixture
def accounts(store):
    return Accounts(store)


async def add(accounts, name, handle=""):
    await accounts.add(account := StoredAccount(id=new_id(), display_name=name, handle=handle))
    return account.id


async def names(accounts, query="", size=2):
    found, token = [], ""
    while True:
        page, token = await accounts.members.page(query, token, size)
        found += [account.display_name for account in page]
        if not token:
            return found


async def test_a_search_finds_each_member_once_by_name_surname_or_handle(accounts):
    everyone = ["Anna Andersson", "Åsa Ek", "Bo", "Bo", "Zoë van Aken", "李 小龍", "🌿"]
    ids = [await add(accounts, name, "an_oak" * (name == "Åsa Ek")) for name in everyone]
    assert await names(accounts) == everyone
    assert await names(accounts, "an", 1) == ["Åsa Ek", "Anna Andersson"]
    for query, found in {
        "ZOE": 4,
        " van  ak": 4,
        "äken": 4,
        "@an_o": 1,
        "小": 5,
        "🌿": 6,
    }.items():
        assert await names(accounts, query) == [everyone[found]], query
    assert await names(accounts, "sson") == await names(accounts, "[*") == []

    await accounts.rename(ids[4], "Cy")
    assert (await names(accounts, "zoe"), await names(accounts, "cy")) == ([], ["Cy"])


async def test_a_page_takes_as_many_commands_among_100_000_members_as_among_few(
    redis_server, store, accounts
):
    async def commands():
        with mock.patch.object(store, "call", wraps=store.call) as call:
            for query in ("", "ada"):
                page, token = await accounts.members.page(query, "", 3)
                assert (len(page), bool(token)) == (3, True)
        return call.call_count

    for number in range(4):
        await add(accounts, f"Ada {number}")
    among_few = await commands()
    fill = "for n = 1, 100000 do redis.call('ZADD', KEYS[1], 0, 'adam\\0' .. n) end"
    redis_server.client.eval(fill, 1, keys.MEMBER_NAMES)
    redis_server.client.zunionstore(keys.MEMBER_SEARCH, [keys.MEMBER_SEARCH, keys.MEMBER_NAMES])
    assert await commands() == among_few == 2 * (1 + 3)
