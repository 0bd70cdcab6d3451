import asyncio

from brewhouse_gateway import keys
from brewhouse_gateway.limits.rates import Rate
from brewhouse_server.reasons import ApiError
from tests.gateway.wire import refused


class CountingStore:
    def __init__(self, store):
        self._store, self.scripts = store, 0

    async def run(self, *arguments):
        self.scripts += 1
        return await self._store.run(*arguments)


async def test_replicas_together_allow_exactly_the_limit(store, clock):
    replicas = [Rate(store, clock, "player_calls", 1000, 3600) for _ in range(3)]
    charges = [replica.charge("ada") for replica in replicas for _ in range(1100)]
    outcomes = await asyncio.gather(*charges, return_exceptions=True)
    assert outcomes.count(None) == 1000
    assert {type(outcome) for outcome in outcomes} == {type(None), ApiError}
    await replicas[0].charge("bo")


async def test_an_idle_replica_holds_back_at_most_a_hundredth(store, clock):
    idle, busy = (Rate(store, clock, "player_calls", 1000, 3600) for _ in range(2))
    await idle.charge("ada")
    for _ in range(990):
        await busy.charge("ada")


async def test_neither_calls_nor_refusals_each_ask_redis(store, clock):
    counting = CountingStore(store)
    rate = Rate(counting, clock, "player_calls", 20_000, 3600)
    for _ in range(20_000):
        await rate.charge("ada")
    for _ in range(200):
        with refused("RATE_LIMITED"):
            await rate.charge("ada")
    assert counting.scripts < 110


async def test_a_refusal_says_when_the_window_ends_and_then_calls_pass(store, clock):
    rate = Rate(store, clock, "player_calls", 1, 3600)
    await rate.charge("ada")
    key = keys.rate("player_calls", "ada")
    assert 3500 < await store.call("TTL", key) <= 3600
    await store.call("EXPIRE", key, 2600)
    clock.now_ms += 1_000_000
    rate.forget_ended_windows()
    with refused("RATE_LIMITED") as caught:
        await rate.charge("ada")
    assert 2500 < caught.value.retry_seconds <= 2600

    await store.call("DEL", key)
    clock.now_ms += caught.value.retry_seconds * 1000
    await rate.charge("ada")
