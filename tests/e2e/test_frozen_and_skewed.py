"""Real processes that are stopped, or whose clock is wrong, cost no player their time."""

import asyncio

import pytest

from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM
from brewhouse_server.clock import system_clock
from tests.support.stacks import log_events, metric
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

FREEZE_SECONDS = 5


async def new_game(client):
    made = await client.table.create_bot_game(
        opponents=[BOT_LEVEL_RANDOM], settings={"time_control": {"live": {"bank_seconds": 300}}}
    )
    return made.game_id


def hang_ups(gateway, engine):
    silences = (line for line in log_events(gateway) if line["event"] == "engine is silent")
    return sum(line["address"] == engine.grpc_address for line in silences)


async def test_the_time_for_which_the_only_one_of_a_kind_is_frozen_is_credited(start_stack):
    stack = start_stack()
    async with stack.client() as ada:
        await ada.sign_in_as_guest("Ada")
        async with ada.play(await new_game(ada)) as seat:
            for child in (*stack.gateways, *stack.engines, stack.redis):
                game = await seat.next_turn()
                child.pause()
                await asyncio.sleep(FREEZE_SECONDS)
                child.resume()
                entry = await seat.act(game, 0)
                assert entry.content.credited_ms > (FREEZE_SECONDS - 2) * 1000, child.name


async def test_calls_leave_a_frozen_engine_for_a_healthy_one(start_stack):
    stack = start_stack(replicas={"engine": 2})
    async with stack.client() as ada:
        await ada.sign_in_as_guest("Ada")
        game_id = await new_game(ada)
        async with ada.play(game_id) as seat:
            game = await seat.next_turn()
            watch = {"method": "/brewhouse.v1.GameService/WatchGame"}
            [host] = await wait_until(
                lambda: [e for e in stack.engines if metric(e, "brewhouse_open_streams", **watch)]
            )
            earlier = hang_ups(stack.gateways[0], host)
            host.pause()
            try:
                entry = await seat.act(game, 0)
                await seat.wait_until(lambda: len(seat.entries) >= entry.version)
                # Or it was gRPC's keepalive that ended the calls, which takes 10 to 15 seconds.
                assert await wait_until(lambda: hang_ups(stack.gateways[0], host) - earlier) == 1
            finally:
                host.resume()


async def test_services_whose_clocks_are_hours_apart_go_by_one_and_say_so(start_stack):
    stack = start_stack()
    skews = dict(zip(stack.services, (3600, 7200, -3600), strict=True))
    for service, seconds in skews.items():
        service.kill()
        service.environment |= {
            "LD_PRELOAD": "/usr/$LIB/faketime/libfaketimeMT.so.1",
            "FAKETIME": f"{seconds:+}",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        service.start()
    await stack.ready()

    async with stack.client() as ada:
        await ada.sign_in_as_guest("Ada")
        account = (await ada.player.get_account()).account
        table = (await ada.table.create_table(seat_count=2)).table
        async with ada.play(await new_game(ada)) as seat:
            entry = await seat.act(await seat.next_turn(), 0)

    times = [account.create_time_ms, table.create_time_ms, entry.content.time_ms]
    assert times == pytest.approx([system_clock()] * 3, abs=120_000)
    for service, seconds in skews.items():
        assert metric(service, "brewhouse_clock_skew_seconds") == pytest.approx(seconds, abs=5)
        assert "this machine's clock is skewed" in [line["event"] for line in log_events(service)]
