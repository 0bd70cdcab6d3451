import pytest

from tests.matchmaking.tournaments.hall import Hall


@pytest.fixture
async def hall(parts, engine_peer):
    hall = Hall(parts, engine_peer)
    hall.start_director()
    yield hall
    await hall.stop_director()
