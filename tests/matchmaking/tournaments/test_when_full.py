"""A full Redis takes no new entrant or round, but the round under way is judged and counted."""

import pytest

from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from tests.matchmaking.harness import refused
from tests.matchmaking.test_full_redis import fill, redis_server
from tests.support.waiting import wait_until

__all__ = ["fill", "redis_server"]


@pytest.fixture
async def full_hall(hall, fill):
    await hall.create(4, rounds=1)
    await hall.start_round()
    fill()
    return hall


async def test_the_last_round_ends_but_nobody_enters(full_hall):
    with refused("STORE_FULL"):
        await full_hall.ask(api.RegisterForTournamentRequest, full_hall.visitor(), name="Ada")
    await full_hall.rule(drop=1)
    await full_hall.finish_round()

    async def finished():
        return (await full_hall.view()).phase == TOURNAMENT_PHASE_FINISHED

    await wait_until(finished)


async def test_an_entrant_can_still_be_erased(full_hall):
    player_id = (await full_hall.view()).entrants[0].player_id
    await full_hall.organiser.ask(ErasePlayerDataRequest(player_id=player_id))
    assert [e.name for e in (await full_hall.view()).entrants if e.player_id == player_id] == [""]
