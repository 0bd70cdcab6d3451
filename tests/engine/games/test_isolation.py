"""One caller's or one game's trouble is nobody else's."""

import asyncio
import itertools

import pytest

from brewhouse.game.game import Game
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import game_admin_pb2, game_pb2, log_pb2
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM
from brewhouse_engine.storage import keys
from tests.support.engines import ADMIN, ANN, BOB
from tests.support.stalls import stalled
from tests.support.waiting import PATIENCE, wait_until

ONE_MINUTE = {"time_control": {"live": {"bank_seconds": 60}}}


async def test_a_move_waits_for_no_reader_and_no_new_stream(node):
    player, game = await node.turn(await node.deal())
    with stalled(game.id) as stall:
        reading, spectator = asyncio.create_task(node.view(game.id)), node.watch(game.id)
        await stall.holds(1)

        moved = await asyncio.wait_for(node.submit(game, player), PATIENCE)

    assert (await reading).version == moved.game.version == 4
    assert [(await spectator.next()).entry.version for _ in range(4)] == [1, 2, 3, 4]


async def test_a_move_is_charged_up_to_its_arrival(node, other, clock, redis_server):
    player, game = await node.turn(await node.deal(settings=ONE_MINUTE))
    clock.run(2, redis_server)
    with stalled(game.id) as stall:
        moving = asyncio.create_task(other.submit(game, player))
        await stall.holds(1)
        clock.run(5, redis_server)

    assert (await moving).entry.content.charged_ms == 2_000


async def test_a_stream_that_catches_up_during_play_gets_each_entry_once(node):
    game_id = await node.deal()
    await node.play(game_id, moves=40)
    streams = [node.watch(game_id, include_text=True) for _ in range(10)]
    last = await node.play(game_id)

    for stream in streams:
        updates = await stream.rest()
        assert [update.entry.version for update in updates] == list(range(1, last.version + 1))
        assert updates[-1].game.result == last.result


async def test_a_due_game_that_is_stuck_holds_up_no_other_timeout(node, clock, redis_server):
    stuck = await node.deal(settings=ONE_MINUTE)
    clock.run(30, redis_server)
    stream = await node.watch_from_now(await node.deal(settings=ONE_MINUTE))
    with stalled(stuck, "append") as stall:
        clock.run(30, redis_server)
        await stall.holds(1)
        clock.run(30, redis_server)

        assert (await stream.rest())[-1].game.HasField("result")


@pytest.mark.parametrize("reader", ["cold", "at_version", "inspect"])
async def test_a_long_log_is_folded_in_short_runs(node, other, monkeypatch, reader):
    last = await node.play(await node.deal())
    marks, apply = [], Game.apply
    monkeypatch.setattr(Game, "apply", lambda *given: (marks.append("entry"), apply(*given)))
    asking = asyncio.create_task(
        {
            "cold": lambda: other.view(last.id),
            "at_version": lambda: node.view(last.id, at_version=last.version - 1),
            "inspect": lambda: node.ask(game_admin_pb2.InspectGameRequest(game_id=last.id), ADMIN),
        }[reader]()
    )
    while not asking.done():
        marks.append("others")
        await asyncio.sleep(0)

    runs = [len(list(run)) for mark, run in itertools.groupby(marks) if mark == "entry"]
    assert sum(runs) >= last.version - 2 > 32
    assert max(runs) <= 32


@pytest.mark.parametrize("first_entry", ["too new", "damaged"])
async def test_calling_off_a_game_whose_first_entry_is_unreadable_makes_news(
    node, other, store, first_entry
):
    game_id = await node.create()
    (entry,) = await node.entries(game_id)
    await node.stop()
    entry.content.create.format_version = 99
    payload = entry.content.SerializeToString() if first_entry == "too new" else b"\xff"
    partition = keys.partition_of(game_id)
    await store.call("DEL", partition.log(game_id))
    await store.call("XADD", partition.log(game_id), "1-0", "p", payload, "h", entry.hash)

    await other.ask(game_admin_pb2.CallOffGameRequest(game_id=game_id), ADMIN)

    news = GameNews.FromString((await store.call("XRANGE", partition.outbox, "-", "+"))[-1][1][1])
    assert (news.game.game_id, news.ended.result.reason) == (game_id, log_pb2.END_REASON_CALLED_OFF)
    told = [occupant.player_id for occupant in news.game.occupants]
    assert told == ([ANN, BOB] if first_entry == "too new" else [])


@pytest.mark.parametrize("made", ["now", "by 0.1.0"])
async def test_an_untimed_game_that_stays_idle_is_called_off(
    node, start_node, store, clock, redis_server, made
):
    game_id = await node.deal(settings={"private": True, "time_control": {"untimed": {}}})
    deadlines = keys.partition_of(game_id).deadlines
    if made != "now":
        await node.stop()
        await store.call("ZREM", deadlines, game_id)
        clock.run(400 * 86_400, redis_server)
        node = await start_node()
    due_ms = await wait_until(lambda: store.call("ZSCORE", deadlines, game_id), "a due time")
    assert int(due_ms) == clock.now + 180 * 86_400_000

    clock.run(180 * 86_400, redis_server)

    updates = await node.watch(game_id, ANN).rest()
    assert (len(updates), updates[-1].game.result.reason) == (4, log_pb2.END_REASON_CALLED_OFF)


async def test_the_limit_on_unfinished_games_holds_for_calls_made_at_once(start_node):
    node = await start_node(unfinished_games_per_player=5)
    creations = (node.create(ANN, BOT_LEVEL_RANDOM, limited_player_id=ANN) for _ in range(40))

    outcomes = await asyncio.gather(*creations, return_exceptions=True)

    made = [one for one in outcomes if isinstance(one, str)]
    assert len(made) == 5
    assert {one.reason for one in outcomes if one not in made} == {"TOO_MANY_GAMES"}
    await node.create(ANN, BOT_LEVEL_RANDOM, game_id=made[0], limited_player_id=ANN)
    await node.resign(made[0], ANN)
    await node.create(ANN, BOT_LEVEL_RANDOM, limited_player_id=ANN)


async def test_a_game_is_listed_as_live_only_once_a_person_has_moved(node):
    game_id = await node.deal(BOT_LEVEL_RANDOM, ANN)
    await node.turn(game_id)
    assert not (await node.ask(game_pb2.ListLiveGamesRequest())).games

    await node.play(game_id, moves=1)

    assert [game.id for game in (await node.ask(game_pb2.ListLiveGamesRequest())).games] == [
        game_id
    ]
