import asyncio

from brewhouse.v1.game_pb2 import GetGameRequest, PlayRequest
from brewhouse_server.link import backlog
from tests.support.engines import refused
from tests.support.stalls import stalled


async def test_a_backed_up_link_refuses_at_once_stays_ready_and_recovers(node, monkeypatch):
    stuck, game_id = await node.deal(), await node.deal()
    player, _ = await node.turn(game_id)
    playing = node.stream(PlayRequest(game_id=game_id, after_version=3), player)
    await playing.next()
    move = PlayRequest(expected_version=3, request_id="move", action_index=0)
    monkeypatch.setattr(backlog, "_MOST_UNANSWERED", 3)

    with stalled(stuck) as stall:
        waiting = [node.stream(GetGameRequest(game_id=stuck)) for _ in range(3)]
        await stall.holds(3)
        with refused("OVERLOADED"):
            await node.stream(GetGameRequest(game_id=game_id)).next()
        playing.write(move)
        refusal = (await playing.next()).refusal
        assert (refusal.request_id, refusal.status.reason) == ("move", "OVERLOADED")
        await node.engines.check()

    answers = await asyncio.gather(*(call.next() for call in waiting))
    assert [answer.game.id for answer in answers] == [stuck] * 3
    playing.write(move)
    assert (await playing.next()).entry.version == 4


async def test_streams_and_abandoned_calls_take_no_place_in_the_backlog(node, monkeypatch):
    stuck, game_id = await node.deal(), await node.deal()
    monkeypatch.setattr(backlog, "_MOST_UNANSWERED", 1)
    for _ in range(3):
        await node.watch_from_now(game_id)
    with stalled(stuck) as stall:
        abandoned = node.stream(GetGameRequest(game_id=stuck))
        await stall.holds(1)
        await abandoned.close()
        node.watch(stuck)
        await node.watch_from_now(game_id)

        assert (await node.stream(GetGameRequest(game_id=game_id)).next()).game.id == game_id
