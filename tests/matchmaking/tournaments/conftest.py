import pytest

from tests.matchmaking.tournaments.hall import Hall


@pytest.fixture
async def hall(matchmaking, new_replica):
    hall = Hall(matchmaking, new_replica)
    hall.start_runner()
    yield hall
    await hall.stop_runner()
