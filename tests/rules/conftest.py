import pytest

from tests.rules.position import Position


@pytest.fixture
def position():
    return Position()
