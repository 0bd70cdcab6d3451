import pytest

from brewhouse.v1 import table_pb2 as api


@pytest.fixture
def open_table(players):
    """`await open_table(guests=1)`: the first player's table, which the next ones have joined."""

    async def create(guests=0, seat_count=0, **settings):
        request = api.CreateTableRequest(settings=settings, seat_count=seat_count)
        table = (await players[0].ask(request)).table
        for guest in players[1 : 1 + guests]:
            table = (await guest.ask(api.JoinTableRequest(invite_code=table.invite_code))).table
        return table

    return create
