import asyncio

import pytest

from brewhouse_server.store.transaction import Transaction, transact


async def test_concurrent_transactions_lose_no_update(store):
    async def add_one(transaction):
        transaction.write("SET", "n", int(await transaction.read("GET", "n") or 0) + 1)

    await asyncio.gather(*(transact(store, add_one) for _ in range(10)))
    assert await store.call("GET", "n") == b"10"


@pytest.mark.parametrize(
    ("read", "change"),
    [
        (("GET", "k"), ("SET", "k", "")),
        (("SCARD", "k"), ("SADD", "k", "member")),
        (("ZSCORE", "k", "member"), ("ZADD", "k", 1_800_000_000_000, "member")),
    ],
)
async def test_a_changed_read_stops_every_write_and_an_unchanged_one_does_not(store, read, change):
    stale, fresh = Transaction(store), Transaction(store)
    await stale.read(*read)
    await store.call(*change)
    await fresh.read(*read)
    stale.write("RPUSH", "written", "stale")
    fresh.write("RPUSH", "written", "fresh")

    assert (await stale.commit(), await fresh.commit()) == (False, True)
    assert await store.call("LRANGE", "written", 0, -1) == [b"fresh"]


async def test_a_transaction_whose_read_has_changed_is_decided_again(store):
    await store.call("SET", "k", "first")
    replies = []

    async def copy(transaction):
        replies.append(await transaction.read("GET", "k"))
        await store.call("SET", "k", "second")
        transaction.write("RPUSH", "written", replies[-1])

    await transact(store, copy)
    assert replies == [b"first", b"second"]
    assert await store.call("LRANGE", "written", 0, -1) == [b"second"]
