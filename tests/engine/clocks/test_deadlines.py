import asyncio
from types import NoneType

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.record import verify
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM, BOT_LEVEL_SEARCH, NO_SHOW_POLICY_PLAY_ON
from brewhouse_engine.storage import keys
from brewhouse_server.reasons import ApiError
from tests.support.engines import ANN, BOB, CAT, refused
from tests.support.waiting import wait_until

ONE_MINUTE = {"time_control": {"live": {"bank_seconds": 60}}}


async def commands(node, game_id):
    return [entry.content.WhichOneof("command") for entry in await node.entries(game_id)]


async def ending(node, game_id):
    return (await node.watch(game_id).rest())[-1].game.result


async def news_of(store, game_id):
    outbox = await store.call("XRANGE", keys.partition_of(game_id).outbox, "-", "+")
    return [GameNews.FromString(values[1]) for _, values in outbox]


async def test_a_game_that_a_player_never_joins_is_called_off(node, clock, redis_server, store):
    game_id = await node.create()
    await node.join(game_id, ANN)
    clock.run(90, redis_server)

    result = await ending(node, game_id)
    assert (result.reason, result.standings) == (log_pb2.END_REASON_NO_SHOW, [])
    created, ended = await news_of(store, game_id)
    assert (created.WhichOneof("kind"), ended.ended.absent_player_ids) == ("created", [BOB])


async def test_resigning_before_the_deal_makes_nobody_else_absent(node, store):
    game_id = await node.create()
    await node.resign(game_id, ANN)

    ended = (await news_of(store, game_id))[-1].ended
    assert (ended.absent_player_ids, ended.HasField("first_seat")) == ([ANN], False)


async def test_the_news_of_an_ending_says_who_started(node, store):
    game_id = await node.deal()
    first_seat = (await node.view(game_id)).board.turn.first_seat
    await node.play(game_id)

    ended = (await news_of(store, game_id))[-1].ended
    assert (ended.HasField("first_seat"), ended.first_seat) == (True, first_seat)


async def test_a_table_that_plays_on_gives_the_no_show_a_stand_in(node, clock, redis_server):
    game_id = await node.create(ANN, BOB, CAT, no_show_policy=NO_SHOW_POLICY_PLAY_ON)
    await node.join(game_id, ANN)
    await node.join(game_id, BOB)
    clock.run(90, redis_server)
    with refused("SEAT_LEFT"):
        await node.join(game_id, CAT)

    last = (await node.play(game_id)).result.standings[-1]
    assert (last.player_id, last.rank) == (CAT, 3)
    entries = [entry.content for entry in await node.entries(game_id)]
    assert {entry.actor for entry in entries if entry.seat == 2} == {log_pb2.ACTOR_STAND_IN}
    assert verify(await node.export(game_id)).sound


async def test_a_timeout_happens_once_on_two_replicas_and_beats_a_late_move(
    node, other, clock, redis_server
):
    game_id = await node.deal(settings=ONE_MINUTE)
    player, game = await node.turn(game_id)
    clock.run(60, redis_server)

    outcomes = await asyncio.gather(
        node.submit(game, player),
        other.submit(game, player),
        node.tick(),
        other.tick(),
        return_exceptions=True,
    )

    assert [type(outcome) for outcome in outcomes] == [ApiError, ApiError, NoneType, NoneType]
    assert await commands(node, game_id) == ["create", "join", "join", "timeout"]
    loser = (await ending(node, game_id)).standings[-1]
    assert (loser.player_id, loser.departure_reason) == (
        player,
        log_pb2.DEPARTURE_REASON_OUT_OF_TIME,
    )


async def test_a_move_in_the_last_moment_stands(node, clock, redis_server):
    game_id = await node.deal(settings=ONE_MINUTE)
    player, game = await node.turn(game_id)
    clock.run(59.999, redis_server)
    await node.tick()

    moved = await node.submit(game, player)

    assert moved.entry.content.charged_ms == 59_999
    assert moved.game.clocks.time_left_ms[game.your_seat] == 1


async def test_a_deadline_survives_a_restart(node, start_node, clock, redis_server):
    game_id = await node.deal(settings=ONE_MINUTE)
    await node.stop()
    clock.run(60, redis_server)

    result = await ending(await start_node(), game_id)

    assert result.reason == log_pb2.END_REASON_LAST_SEAT_LEFT


async def test_an_outage_is_credited_in_the_next_entry(node, start_node, clock, redis_server):
    game_id = await node.deal(settings=ONE_MINUTE)
    clock.run(10, redis_server)
    await node.stop()
    clock.jump(3600)
    node = await start_node()
    await node.tick()
    player, game = await node.turn(game_id)
    assert game.clocks.deadline_time_ms == clock.now + 50_000

    entry = (await node.submit(game, player)).entry.content

    assert (entry.version, entry.charged_ms, entry.credited_ms) == (4, 10_000, 3_600_000)


async def test_the_first_move_after_an_outage_is_credited_before_any_pulse(node, clock):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    await node.tick()
    clock.jump(600)

    assert (await node.submit(game, player)).entry.content.credited_ms == 600_000


async def test_an_outage_that_two_engines_noted_is_credited_once(node, other, clock):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    for replica in (node, other):
        await replica.tick()
        clock.jump(0.1)
    clock.jump(600)
    for replica in (node, other, node):
        await replica.tick()

    deadline = (await node.view(game.id, player)).clocks.deadline_time_ms
    assert 59_800 <= deadline - clock.now <= 60_000


async def test_time_with_no_gateway_is_an_outage(node, clock, monkeypatch):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    with monkeypatch.context() as patch:
        patch.setattr(node.engine.outages, "_is_reachable", lambda: False)
        for _ in range(70):
            clock.jump(1)
            await node.tick()

    assert (await node.submit(game, player)).entry.content.credited_ms == 70_000


async def test_time_in_which_no_gateway_serves_is_an_outage(node, clock):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    node.engines.serving = False
    await wait_until(lambda: not node.engine.links.caller_is_serving, "the engine to be told")
    for _ in range(70):
        clock.jump(1)
        await node.tick()

    assert (await node.submit(game, player)).entry.content.credited_ms == 70_000


async def test_what_a_fast_clock_left_in_the_future_stops_no_clock_and_hides_no_outage(
    start_node, clock, redis_server
):
    an_hour_on = clock.now + 3_600_000
    for partition in keys.PARTITIONS:
        redis_server.client.set(partition.pulse, an_hour_on)
        redis_server.client.zadd(partition.outages, {clock.now: an_hour_on})
    node = await start_node()
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    await node.tick()
    clock.run(10, redis_server)
    await node.tick()
    clock.jump(600)

    entry = (await node.submit(game, player)).entry.content
    assert (entry.charged_ms, entry.credited_ms) == (10_000, 600_000)


async def test_time_in_which_the_service_works_is_not_credited(node, clock):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    for _ in range(10):
        await node.tick()
        clock.jump(0.5)

    entry = (await node.submit(game, player)).entry.content
    assert (entry.charged_ms, entry.credited_ms) == (5_000, 0)


async def test_a_judges_rulings_count_once_and_verify(node, clock, redis_server):
    game_id = await node.deal(settings=ONE_MINUTE)
    for _ in range(2):
        await node.rule(game_id, pause={})
    clock.run(600, redis_server)
    await node.tick()
    for _ in range(2):
        await node.rule(game_id, resume={})
        await node.rule(game_id, add_time={"seconds": 30}, request_id="gift")
    assert (await node.view(game_id)).clocks.deadline_time_ms == clock.now + 90_000
    for _ in range(2):
        ruled = await node.rule(game_id, resign_player_id=ANN)

    assert ruled.result.standings[0].player_id == BOB
    assert (await commands(node, game_id))[3:] == ["pause", "resume", "add_time", "resign"]
    assert verify(await node.export(game_id)).sound


async def test_a_player_is_told_of_their_turn_only_when_they_are_not_connected(node, store):
    game_id = await node.create()
    stream = node.watch(game_id, ANN, include_presence=True)
    while not (await stream.next()).presence.connected_seats:
        pass
    await node.join(game_id, ANN)
    await node.join(game_id, BOB)
    await node.play(game_id, moves=20)

    turns = [news for news in await news_of(store, game_id) if news.HasField("turn_passed")]
    assert {news.turn_passed.player_id for news in turns} == {BOB}


async def test_a_bots_move_is_made_by_another_engine_when_its_own_dies(
    node, start_node, clock, redis_server
):
    node.engine.games.listeners.remove(node.engine.bots)
    game_id = await node.deal(ANN, BOT_LEVEL_SEARCH)
    while (game := await node.view(game_id, ANN)).legal_actions:
        await node.submit(game, ANN)
    await node.stop()
    clock.run(5, redis_server)

    heir = await start_node()

    assert (await heir.turn(game_id))[1].version > game.version


async def test_a_bot_that_fails_does_not_hang_its_game(node, monkeypatch):
    async def fail(*_):
        raise RuntimeError

    monkeypatch.setattr(node.engine.bot_pool, "choose", fail)

    assert (await node.play(await node.deal(ANN, BOT_LEVEL_RANDOM), moves=10)).version > 14


async def test_a_thinking_bot_holds_up_no_other_call(node, monkeypatch):
    thinking = asyncio.Event()

    async def think_for_ever(*_):
        thinking.set()
        await asyncio.Future()

    monkeypatch.setattr(node.engine.bot_pool, "choose", think_for_ever)
    game_id = await node.deal(ANN, BOT_LEVEL_RANDOM)
    while (game := await node.view(game_id, ANN)).legal_actions:
        await node.submit(game, ANN)
    await wait_until(thinking.is_set, "the bot to think")

    assert (await node.play(await node.deal(), moves=3)).version == 6
    assert (await node.resign(game_id, ANN)).HasField("result")
