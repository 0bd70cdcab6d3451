import pytest

from brewhouse_cli.simulation.wins import Wins


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [(50, 100, 0.4038, 0.5962), (0, 10, 0.0, 0.2775), (10, 10, 0.7225, 1.0), (1, 1, 0.2065, 1.0)],
)
def test_the_interval_is_wilsons(wins, games, low, high):
    assert Wins(games, wins).interval == pytest.approx((low, high), abs=1e-4)
