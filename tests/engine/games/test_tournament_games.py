import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.internal.v1.engine_pb2 import SetJudgesRequest
from brewhouse.record import verify
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_setup_pb2 import NO_SHOW_POLICY_PLAY_ON
from tests.support.engines import ANN, BOB, CAT, STRANGER, refused

CUP = {"tournament_id": new_id(), "no_show_policy": NO_SHOW_POLICY_PLAY_ON}


async def commands(node, game_id):
    return [entry.content.WhichOneof("command") for entry in await node.entries(game_id)]


@pytest.mark.parametrize("first_seat", [0, 1])
async def test_a_call_of_time_counts_once_shows_and_ends_the_game(node, first_seat):
    game_id = await node.deal(first_seat=first_seat, **CUP)
    for taken_back in (True, False, False, True, True, False):
        await node.rule(game_id, call_time={"taken_back": taken_back})
        assert (await node.view(game_id)).clocks.time_called is not taken_back
    assert (await commands(node, game_id))[3:] == ["call_time"] * 3

    await node.play(game_id)
    game = await node.view(game_id)
    assert (game.board.turn.first_seat, game.board.turn.number) == (first_seat, 2)
    assert game.result.reason == log_pb2.END_REASON_SCORED
    assert (await node.rule(game_id, call_time={"taken_back": True})).result == game.result
    assert verify(await node.export(game_id)).sound


async def test_an_untimed_game_runs_out_of_time_once_time_is_called(node, clock, redis_server):
    settings = {"time_control": {"untimed": {}}, "private": True}
    game_id = await node.deal(first_seat=0, settings=settings, join_seconds=600, **CUP)
    await node.rule(game_id, call_time={})
    clock.run(600, redis_server)
    await node.tick()
    assert (await node.view(game_id, BOB)).result.standings[0].player_id == BOB


async def test_only_a_tournament_names_a_first_seat_and_only_one_that_exists(node):
    for fields in ({"first_seat": 0}, {"first_seat": 2, **CUP}):
        with refused("BAD_REQUEST"):
            await node.create(**fields)


async def test_a_forfeit_counts_once_and_only_before_the_deal(node):
    game_id = await node.create(ANN, BOB, CAT, **CUP)
    for _ in range(2):
        await node.rule(game_id, forfeit_player_id=CAT)
    await node.join(game_id, ANN)
    await node.join(game_id, BOB)
    await node.rule(game_id, forfeit_player_id=BOB)
    assert (await commands(node, game_id))[:4] == ["create", "forfeit", "join", "join"]
    reasons = [seat.departure_reason for seat in (await node.view(game_id)).seats]
    assert reasons == [0, 0, log_pb2.DEPARTURE_REASON_NO_SHOW]
    with refused("NOT_SEATED"):
        await node.rule(game_id, forfeit_player_id=STRANGER)


async def test_time_is_taken_back_once(node):
    game_id = await node.deal(**CUP)
    before = (await node.view(game_id)).clocks.deadline_time_ms
    await node.rule(game_id, add_time={"seconds": 90}, request_id="gift")
    for _ in range(2):
        await node.rule(game_id, add_time={"seconds": 30, "taken_back": True}, request_id="undo")
    assert (await node.view(game_id)).clocks.deadline_time_ms == before + 60_000


async def test_the_app_that_runs_a_tournament_sees_its_private_games_but_its_players_do_not(node):
    app_id = new_id()
    game_id = await node.deal(settings={"private": True}, **CUP)
    await node.ask(SetJudgesRequest(tournament_id=CUP["tournament_id"], player_ids=[app_id]))
    assert verify(await node.export(game_id, Caller(app_id=app_id))).verdict == "unfinished"
    for caller in (Caller(app_id=app_id, player_id=STRANGER), Caller(app_id=new_id())):
        with refused("GAME_NOT_FOUND"):
            await node.view(game_id, caller)
