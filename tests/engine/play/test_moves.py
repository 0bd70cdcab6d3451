import asyncio

import pytest

from brewhouse.record import verify
from brewhouse.v1 import game_pb2, log_pb2
from brewhouse.v1.actions_pb2 import Action
from brewhouse_server.reasons import ApiError, Code
from tests.support.engines import ANN, BOB, PLAYERS, STRANGER, refused


@pytest.mark.parametrize(("seats", "ruleset"), [(2, "standard"), (4, "tabletop")])
async def test_a_whole_game_is_scored_sealed_and_verifies(node, seats, ruleset):
    game_id = await node.deal(*PLAYERS[:seats], settings={"ruleset": ruleset, "characters": True})
    game = await node.play(game_id)

    assert game.result.reason == log_pb2.END_REASON_SCORED
    assert len(game.result.standings) == len(game.hands) == seats
    assert verify(await node.export(game_id)).sound


async def test_a_refused_action_gets_a_reason_and_leaves_the_log_alone(node):
    game_id = await node.deal()
    player, game = await node.turn(game_id)
    waiting = ANN if player == BOB else BOB
    earlier = await node.view(game_id, player, at_version=2)
    ahead = game_pb2.Game(id=game_id, version=game.version + 1)

    for reason, view, caller, fields in [
        ("NOT_YOUR_TURN", game, waiting, {}),
        ("NOT_SEATED", game, STRANGER, {}),
        ("STALE_VERSION", earlier, player, {}),
        ("STALE_VERSION", ahead, player, {}),
        ("ILLEGAL_ACTION", game, player, {"action": Action(end_turn={})}),
        ("MALFORMED_ACTION", game, player, {"action": Action()}),
        ("MALFORMED_ACTION", game, player, {"action_index": len(game.legal_actions)}),
        ("MALFORMED_ACTION", game, player, {"action_index": None}),
        ("BAD_REQUEST", game, player, {"request_id": ""}),
        ("BAD_REQUEST", game, player, {"request_id": "x" * 65}),
    ]:
        with refused(reason):
            await node.submit(view, caller, **fields)

    assert await node.view(game_id, player) == game


async def test_an_action_chosen_in_another_history_is_neither_made_nor_taken_for_a_repeat(node):
    player, game = await node.turn(await node.deal())
    other_history = {"action_index": 0, "expected_hash": bytes(32)}
    this_history = {"action_index": 0, "expected_hash": game.hash}
    assert game.hash == (await node.entries(game.id))[-1].hash

    with refused("STALE_VERSION"):
        await node.submit(game, player, "once", **other_history)
    moved = await node.submit(game, player, "once", **this_history)
    with refused("STALE_VERSION"):
        await node.submit(game, player, "once", **other_history)

    assert (await node.submit(game, player, "once", **this_history)).entry == moved.entry
    assert moved.game.hash == moved.entry.hash
    assert (await node.view(game.id, player, at_version=game.version)).hash == game.hash


async def test_nobody_acts_before_the_deal_or_after_the_end(node):
    game_id = await node.create()
    with refused("GAME_NOT_STARTED"):
        await node.submit((await node.join(game_id, ANN)).game, ANN)
    await node.join(game_id, BOB)
    with refused("GAME_OVER"):
        await node.submit(await node.resign(game_id, BOB), ANN)


async def test_a_repeated_action_gets_its_first_entry_from_any_replica(node, other):
    game_id = await node.deal()
    player, game = await node.turn(game_id)
    first = await node.submit(game, player, "once", action_index=1)
    latest = await node.play(game_id, moves=5)

    for replica in (node, other):
        for choice in ({"action_index": 1}, {"action": game.legal_actions[1]}):
            again = await replica.submit(game, player, "once", **choice)
            assert (again.entry, again.game.version) == (first.entry, latest.version)


async def test_a_request_id_is_good_for_one_action_of_one_player(node):
    player, game = await node.turn(await node.deal())
    await node.submit(game, player, "once", action_index=1)

    with refused("REQUEST_ID_REUSED"):
        await node.submit(game, player, "once", action_index=0)
    with refused("STALE_VERSION"):
        await node.submit(game, ANN if player == BOB else BOB, "once", action_index=1)


async def test_of_two_simultaneous_moves_on_two_replicas_one_wins_and_one_is_aborted(node, other):
    game_id = await node.deal()
    for _ in range(20):
        player, game = await node.turn(game_id)
        await other.view(game_id)
        outcomes = await asyncio.gather(
            node.submit(game, player), other.submit(game, player), return_exceptions=True
        )
        (loser,) = [outcome for outcome in outcomes if isinstance(outcome, ApiError)]
        (winner,) = [outcome for outcome in outcomes if outcome is not loser]
        assert loser.code == Code.ABORTED
        assert (await other.entries(game_id))[-1] == winner.entry


async def test_a_stale_cache_refuses_nothing_that_the_log_allows(node, other):
    game_id = await node.deal()
    await other.view(game_id)
    await node.play(game_id, moves=7)
    player, game = await node.turn(game_id)

    assert (await other.submit(game, player)).entry.version == game.version + 1


async def test_a_game_goes_on_from_its_log_when_it_has_left_the_cache(start_node):
    node = await start_node(cached_games=1)
    games = [await node.deal(), await node.deal()]
    for _ in range(5):
        for game_id in games:
            await node.play(game_id, moves=1)

    assert [len(await node.entries(game_id)) for game_id in games] == [8, 8]


async def test_joining_again_keeps_the_first_entropy_and_its_receipt(node):
    game_id = await node.create()
    first = await node.join(game_id, ANN, b"1" * 16)
    await node.join(game_id, BOB)
    again = await node.join(game_id, ANN, b"2" * 16)

    assert again.receipt == first.receipt
    assert again.game.version == 3


async def test_a_join_needs_a_seat_entropy_and_the_right_commitment(node):
    game_id = await node.create()
    for reason, player, fields in [
        ("NOT_SEATED", STRANGER, {}),
        ("BAD_ENTROPY", ANN, {"entropy": b"x" * 15}),
        ("BAD_ENTROPY", ANN, {"entropy": b"x" * 65}),
        ("WRONG_COMMITMENT", ANN, {"seed_commitment": b"x" * 32}),
    ]:
        with refused(reason):
            await node.join(game_id, player, **fields)

    game = await node.view(game_id)
    assert game.version == 1
    assert (await node.join(game_id, ANN, seed_commitment=game.seed_commitment)).game.version == 2


async def test_joins_that_race_on_two_replicas_both_count(node, other):
    game_id = await node.create()
    await asyncio.gather(node.join(game_id, ANN), other.join(game_id, BOB))

    game = await node.view(game_id)
    assert (game.version, game.phase) == (3, game_pb2.PHASE_PLAYING)
