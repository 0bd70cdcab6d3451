import functools

import pytest

from tests.support.crowd import Crowd


@pytest.mark.slow
@pytest.mark.timeout(600)
async def test_no_client_sees_an_error_while_every_process_is_restarted_in_turn(start_stack):
    stack = start_stack(replicas=2)
    doors = [{"gateway": 0, "grpc": True}, {"gateway": 1, "grpc": False}]
    async with Crowd(*(functools.partial(stack.client, **door) for door in doors)) as players:
        for child in [*stack.services, stack.redis]:
            await players.plays_on()
            await stack.restart(child, gracefully=True)
        await players.plays_on()
    assert [len(game.result.standings) for game in players.finished[:2]] == [2, 2]
    assert players.rewinds == 0
    assert '"level": "error"' not in stack.logs()
