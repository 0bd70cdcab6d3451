import pytest

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store
from tests.support.engines import ANN, BOB, Node
from tests.support.redis_servers import RedisCluster
from tests.support.waiting import wait_until

HOUR = 3600
BY_POST = {"time_control": {"correspondence": {"days_per_turn": 1}}}


@pytest.fixture
def after(node, clock, redis_server, store):
    """`await after(seconds, game_id)` lets time pass, and gives whom it reminded of what."""

    async def wait(seconds, game_id):
        partition = keys.partition_of(game_id)
        known = await store.call("XLEN", partition.outbox)
        clock.run(seconds, redis_server)

        async def visited():
            await node.tick()
            due = await store.call("ZSCORE", partition.deadlines, game_id)
            # The engine's own loop may hold the lease, which lasts three seconds.
            return due is None or clock.now < float(due) != clock.now + 3000

        await wait_until(visited, "a visit")
        entries = (await store.call("XRANGE", partition.outbox, "-", "+"))[known:]
        return [_told(GameNews.FromString(values[1])) for _, values in entries]

    return wait


def _told(news):
    return news.WhichOneof("kind"), news.turn_passed.player_id or list(news.time_low.player_ids)


async def deal_while_watched(node, **fields):
    """Gives the game as the player to act sees it, that player, and their stream."""
    game_id, streams = await node.create(**fields), {}
    for count, player in enumerate((ANN, BOB), start=1):
        streams[player] = node.watch(game_id, player, include_presence=True)
        while len((await streams[player].next()).presence.connected_seats) < count:
            pass
    for player in (ANN, BOB):
        await node.join(game_id, player)
    player, game = await node.turn(game_id)
    return game, player, streams[player]


async def test_a_player_whose_stream_closes_after_the_move_passed_is_told(node, after):
    game, player, stream = await deal_while_watched(node)
    assert await after(1, game.id) == []
    await stream.close()

    async def gone():
        return game.your_seat not in await node.engine.presence.connected_seats(game.id)

    await wait_until(gone, "the seat to be away")
    assert await after(2, game.id) == [("turn_passed", player)]


@pytest.mark.parametrize(("bank", "silence"), [(600, 30), (40, 20)])
async def test_a_silent_player_is_told_in_time_and_still_loses_on_time(node, after, bank, silence):
    settings = {"time_control": {"live": {"bank_seconds": bank}}}
    game, player, _ = await deal_while_watched(node, settings=settings)

    assert await after(silence - 1, game.id) == []
    assert await after(1, game.id) == [("turn_passed", player)]
    assert await after(bank - silence - 1, game.id) == []
    assert await after(1, game.id) == [("ended", [])]
    assert await after(HOUR, game.id) == []


async def test_a_player_whose_engine_is_killed_is_told_by_another(other, after, monkeypatch):
    game, player, _ = await deal_while_watched(other)
    follow = other.engine.presence.follow
    # A killed engine says no goodbye.
    monkeypatch.setattr(other.engine.presence, "follow", lambda game_id, _: follow(game_id, {0, 1}))
    await other.stop()

    assert await after(30, game.id) == [("turn_passed", player)]


async def test_a_player_who_stops_halfway_through_a_turn_is_told_again(node, after):
    game_id = await node.deal(settings=BY_POST)
    while True:
        player, game = await node.turn(game_id)
        if (await node.submit(game, player)).game.legal_actions:
            break

    assert await after(30, game_id) == [("turn_passed", player)]


async def test_nothing_is_sent_during_a_pause_and_the_turn_is_told_after_it(node, after):
    game, player, _ = await deal_while_watched(node)
    await node.rule(game.id, pause={})
    assert await after(20 * HOUR, game.id) == []

    await node.rule(game.id, resume={})
    assert await after(30, game.id) == [("turn_passed", player)]


async def test_eight_hours_before_a_slow_move_is_due_its_player_is_told(node, after):
    game_id = await node.deal(settings=BY_POST)
    player, _ = await node.turn(game_id)

    assert await after(16 * HOUR - 1, game_id) == []
    assert await after(1, game_id) == [("time_low", [player])]
    assert await after(8 * HOUR - 1, game_id) == []
    assert await after(1, game_id) == [("ended", [])]


async def test_an_untimed_game_waits_a_week_for_a_player_and_warns_them(node, after):
    game_id = await node.create(settings={"private": True, "time_control": {"untimed": {}}})
    await node.join(game_id, ANN)

    assert await after(160 * HOUR, game_id) == [("time_low", [BOB])]
    assert await after(8 * HOUR, game_id) == [("ended", [])]


@pytest.mark.slow
async def test_a_reminder_is_sent_on_a_cluster(tmp_path, clock):
    with RedisCluster(tmp_path, replicas=0) as cluster:
        async with Node(cluster.settings, clock) as node, Store(cluster.settings) as store:
            game, player, stream = await deal_while_watched(node)
            await stream.close()

            async def told():
                clock.jump(0.5)
                await node.tick()
                entries = await store.call("XRANGE", keys.partition_of(game.id).outbox, "-", "+")
                return _told(GameNews.FromString(entries[-1][1][1])) == ("turn_passed", player)

            await wait_until(told, "a reminder")
