from brewhouse_gateway.limits.stream_limit import RENEW_SECONDS, StreamLimit
from tests.gateway.wire import refused


async def test_a_place_lasts_while_its_replica_renews_it_and_no_longer(store, clock):
    holding, other = StreamLimit(store, clock), StreamLimit(store, clock)
    async with holding.hold("ada", 1):
        for _ in range(5):
            clock.now_ms += RENEW_SECONDS * 1000
            await holding.renew()
        with refused("TOO_MANY_STREAMS"):
            await other.hold("ada", 1).__aenter__()
        clock.now_ms += 3 * RENEW_SECONDS * 1000
        async with other.hold("ada", 1):
            pass
