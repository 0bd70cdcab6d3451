import asyncio

import pytest
from prometheus_client import REGISTRY

from brewhouse.boards import merge_board
from brewhouse.v1.game_pb2 import GetGameRequest, GetGameResponse, PlayRequest, WatchGameRequest
from brewhouse_engine.games import cache
from brewhouse_engine.games.views import Views
from brewhouse_engine.storage import keys
from brewhouse_gateway.backends.engines import EngineRouter
from tests.support.engines import ANN, BOB, CAT, STRANGER, linked, refused
from tests.support.waiting import wait_until


async def until_version(stream, version):
    updates = [await stream.next()]
    while updates[-1].game.version != version:
        updates.append(await stream.next())
    return updates


async def test_resuming_after_any_version_gives_exactly_the_rest_and_the_current_view(node):
    game_id = await node.deal()
    await node.play(game_id, moves=15)
    entries, view = await node.entries(game_id), await node.view(game_id, ANN)

    for after in range(len(entries) + 1):
        updates = await until_version(node.watch(game_id, ANN, after_version=after), view.version)
        assert [update.entry for update in updates if update.HasField("entry")] == entries[after:]
        assert updates[-1].game == view


async def test_a_client_that_is_ahead_of_the_log_or_on_another_branch_is_told(node):
    game_id = await node.deal()
    second = (await node.entries(game_id))[1]

    for position in [
        {"after_version": 4},
        {"after_version": 2, "after_hash": b"x" * 32},
        {"after_version": 3, "after_hash": b"x" * 32},
    ]:
        with refused("AHEAD_OF_LOG"):
            await node.watch(game_id, **position).next()
    resumed = await node.watch(game_id, after_version=2, after_hash=second.hash).next()
    assert resumed.entry.version == 3


async def test_a_watcher_gets_each_entry_once_whichever_replica_wrote_it(node, other):
    game_id = await node.create()
    streams = [node.watch(game_id), other.watch(game_id)]
    await asyncio.gather(node.join(game_id, ANN), other.join(game_id, BOB))
    for replica in (node, other) * 10:
        await replica.play(game_id, moves=2)
    await other.resign(game_id, ANN)

    for stream in streams:
        updates = await stream.rest()
        assert [update.entry for update in updates] == await node.entries(game_id)
        assert updates[-1].game == await node.view(game_id)


async def test_a_watcher_catches_up_after_the_signals_were_cut(node, other, redis_server):
    game_id = await node.deal()
    stream = await other.watch_from_now(game_id)
    player, game = await node.turn(game_id)
    redis_server.client.client_kill_filter(_type="pubsub")
    moved = await node.submit(game, player)

    assert (await stream.next()).entry == moved.entry


async def test_partial_views_add_up_to_the_whole_ones(node):
    game_id = await node.create(ANN, BOB, CAT)
    whole, changes = (node.watch(game_id, ANN, changes_only=only) for only in (False, True))
    await whole.next()
    built = (await changes.next()).game
    for player in (ANN, BOB, CAT):
        await node.join(game_id, player)
    await node.play(game_id, moves=30)
    await node.resign(game_id, BOB)
    await node.play(game_id)

    pairs = list(zip(await whole.rest(), await changes.rest(), strict=True))
    for expected, update in pairs:
        if update.game.partial:
            merge_board(built.board, update.game.board)
            for name in ("legal_actions", "hands", "clocks"):
                built.ClearField(name)
            update.game.ClearField("board")
            built.MergeFrom(update.game)
            built.partial = False
        else:
            built = update.game
        assert built == expected.game
    assert sum(not update.game.partial for _, update in pairs) < 10


async def test_spectators_share_one_encoding_of_each_update(node, monkeypatch):
    game_id = await node.deal()
    streams = [node.watch(game_id, after_version=3) for _ in range(50)]
    await asyncio.gather(*(stream.next() for stream in streams))
    player, game = await node.turn(game_id)
    seats, encode = [], Views.whole
    monkeypatch.setattr(Views, "whole", lambda *given: seats.append(given[1]) or encode(*given))

    await node.submit(game, player)

    assert {(await stream.next()).entry.version for stream in streams} == {4}
    assert seats.count(None) == 1


async def until_receipt(stream):
    updates = [await stream.next()]
    while not updates[-1].HasField("receipt"):
        updates.append(await stream.next())
    return updates


async def test_play_can_join_and_a_repeat_gets_the_first_receipt(node, other):
    game_id = await node.create()
    commitment = (await node.view(game_id)).seed_commitment
    opening = PlayRequest(game_id=game_id, entropy=b"a" * 16, seed_commitment=commitment)

    *updates, last = await until_receipt(node.stream(opening, ANN))
    await other.join(game_id, BOB)
    opening.entropy = b"b" * 16
    *again, repeated = await until_receipt(other.stream(opening, ANN))

    assert [update.entry.version for update in updates] == [1, 2]
    assert updates[-1].entry.content.join.entropy == b"a" * 16
    assert (last.receipt.version, last.receipt.hash) == (2, updates[-1].entry.hash)
    assert [update.entry for update in again] == await node.entries(game_id)
    assert repeated.receipt == last.receipt == (await node.join(game_id, ANN)).receipt


@pytest.mark.parametrize(
    ("player", "fields", "reason"),
    [
        (ANN, {"entropy": b"short"}, "BAD_ENTROPY"),
        (ANN, {"seed_commitment": b"c" * 32}, "BAD_ENTROPY"),
        (ANN, {"entropy": b"a" * 16, "seed_commitment": b"c" * 32}, "WRONG_COMMITMENT"),
        (STRANGER, {"entropy": b"a" * 16}, "NOT_SEATED"),
    ],
)
async def test_a_join_that_is_refused_ends_the_play_stream(node, player, fields, reason):
    game_id = await node.create()
    with refused(reason):
        await node.stream(PlayRequest(game_id=game_id, **fields), player).rest()
    assert (await node.view(game_id)).version == 1


async def test_play_answers_with_an_entry_a_refusal_or_a_repeat_and_stays_open(node):
    game_id = await node.deal()
    player, _ = await node.turn(game_id)
    stream = node.stream(PlayRequest(game_id=game_id, after_version=3), player)
    await stream.next()
    move = PlayRequest(expected_version=3, request_id="good", action_index=0)

    stream.write(PlayRequest(expected_version=2, request_id="bad", action_index=0))
    refusal = (await stream.next()).refusal
    assert (refusal.request_id, refusal.status.code) == ("bad", 10)
    stream.write(move)
    made = await stream.next()
    stream.write(move)
    repeat = await stream.next()
    assert (repeat.repeated_request_id, repeat.entry, repeat.game) == (
        "good",
        made.entry,
        made.game,
    )

    stream.write(None)
    await node.resign(game_id, player)
    assert [update.entry.version for update in await stream.rest()] == [5]


async def test_a_spectator_on_play_can_watch_but_not_act(node):
    stream = node.stream(PlayRequest(game_id=await node.deal(), after_version=3), STRANGER)
    await stream.next()
    stream.write(PlayRequest(expected_version=3, request_id="r", action_index=0))

    assert (await stream.next()).refusal.status.reason == "NOT_SEATED"


async def test_presence_spans_replicas_and_outlasts_a_reconnection(node, other):
    game_id = await node.deal()
    observer = node.watch(game_id, after_version=3, include_presence=True)
    await observer.next()

    async def connected():
        return list((await observer.next()).presence.connected_seats)

    assert await connected() == []
    old = other.watch(game_id, BOB)
    assert await connected() == [1]
    new = node.watch(game_id, BOB)
    await new.next()
    await old.close()
    ann = other.watch(game_id, ANN)
    assert await connected() == [0, 1]
    await ann.close()
    assert await connected() == [1]


async def test_a_silent_stream_gets_a_heartbeat(node):
    stream = node.watch(await node.deal(), after_version=3)
    await stream.next()
    for _ in range(4):
        await node.engine.sync.sweep()

    assert (await stream.next()).ByteSize() == 0


async def test_after_churn_no_watcher_is_left(node, store):
    game_id = await node.deal()
    for opened in range(60):
        stream = node.stream(PlayRequest(game_id=game_id), ANN)
        if opened % 2:
            await stream.next()
        await asyncio.sleep(0)
        await stream.close()
    followers = keys.partition_of(game_id).followers(game_id)

    async def forgotten():
        await node.view(game_id)
        watchers = REGISTRY.get_sample_value("brewhouse_watchers")
        return not watchers and not await store.call("EXISTS", followers)

    await wait_until(forgotten, "the engine to forget its watchers")


async def test_a_stalled_reader_is_cut_off_and_holds_up_nobody(node):
    game_id = await node.deal()
    async with EngineRouter([node.address], node.settings, stall_seconds=0.1) as engines:
        await linked(engines)
        stalled, idle = (node.stream(WatchGameRequest(game_id=game_id), "", engines) for _ in "12")
        stalled.reading.clear()

        with refused("SLOW_READER"):
            await stalled.next()
        await node.resign(game_id, ANN)
        assert len(await idle.rest()) == 4


async def test_a_reader_that_falls_far_behind_costs_bounded_memory(node, monkeypatch):
    monkeypatch.setattr("brewhouse_server.link.client._MOST_UNREAD_BYTES", 5_000)
    game_id = await node.deal()
    stream = node.watch(game_id)
    stream.reading.clear()
    await node.play(game_id, moves=30)

    assert stream.task.done()
    with refused("SLOW_READER"):
        await stream.next()


async def test_calls_go_to_another_engine_when_one_stops(node, other):
    games = [await node.deal() for _ in range(8)]
    async with EngineRouter([node.address, other.address], node.settings) as engines:
        await linked(engines)
        asking = [
            asyncio.create_task(engines.ask(GetGameRequest(game_id=game_id), GetGameResponse))
            for game_id in games
        ]
        await wait_until(lambda: other.engine.links.count == 2, "the second link")
        await node.stop()
        asking += [engines.ask(GetGameRequest(game_id=one), GetGameResponse) for one in games]

        assert [reply.game.id for reply in await asyncio.gather(*asking)] == games * 2


async def test_games_that_were_played_to_their_end_on_streams_leave_the_cache(node, monkeypatch):
    async def play_out(game_id, player):
        stream = node.stream(PlayRequest(game_id=game_id), player)
        while (update := await stream.next()) is not None:
            if update.game.legal_actions:
                version = update.game.version
                stream.write(PlayRequest(expected_version=version, request_id="r", action_index=0))

    monkeypatch.setattr(cache, "_MOST_FINISHED", 1)
    for _ in range(3):
        game_id = await node.deal()
        await asyncio.gather(play_out(game_id, ANN), play_out(game_id, BOB))

    assert len(node.engine.games._cache) == 1
