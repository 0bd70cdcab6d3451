import math

from brewhouse.v1 import table_pb2 as api
from brewhouse_matchmaking import keys


async def test_a_change_just_before_a_stream_listens_does_not_wait_for_a_heartbeat(
    matchmaking, players, monkeypatch
):
    host, guest = players[:2]
    table = (await host.ask(api.CreateTableRequest())).table
    monkeypatch.setattr("brewhouse_server.rpc.heartbeat.SILENCE_SECONDS", math.inf)
    find = matchmaking.tables.find

    # With another listener on the channel, joining it makes no signal of its own.
    with matchmaking.store.signals.listen(keys.table(table.id)) as change:
        await change.wait(math.inf)

        async def find_then_change(table_id):
            monkeypatch.setattr(matchmaking.tables, "find", find)
            found = await find(table_id)
            await guest.ask(api.JoinTableRequest(table_id=table_id))
            await change.wait(math.inf)
            return found

        monkeypatch.setattr(matchmaking.tables, "find", find_then_change)
        async with host.watch(api.WatchTableRequest(table_id=table.id)) as receive:
            assert [len((await receive()).table.seats) for _ in range(2)] == [1, 2]
