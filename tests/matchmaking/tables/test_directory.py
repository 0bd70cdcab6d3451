import asyncio

from brewhouse.v1 import table_pb2 as api
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import Player, refused


async def test_the_list_pages_through_public_tables_with_room_newest_first(matchmaking, open_table):
    await open_table(private=True)
    await open_table(guests=1, seat_count=2)
    listed = []
    for _ in range(3):
        matchmaking.clock.advance(1)
        listed.insert(0, await open_table())

    visitor = Player(matchmaking, "")
    first = await visitor.ask(api.ListTablesRequest(page_size=2))
    await open_table()
    rest = await visitor.ask(api.ListTablesRequest(page_token=first.next_page_token))
    assert list(first.tables) == listed[:2]
    assert list(rest.tables) == listed[2:]
    assert not rest.next_page_token


async def test_a_player_finds_their_tables_and_can_sit_at_only_ten(players, open_table):
    host = players[0]
    tables = [await open_table() for _ in range(10)]
    with refused("TOO_MANY_TABLES"):
        await open_table()
    await host.ask(api.LeaveTableRequest(table_id=tables.pop().id))
    tables.append(await open_table())

    mine = await host.ask(api.ListMyTablesRequest())
    assert {table.id for table in mine.tables} == {table.id for table in tables}


async def test_guesses_are_limited_even_when_sent_together(matchmaking, players, open_table):
    guesser = players[1]
    table = await open_table(private=True)
    wrong = api.GetTableRequest(invite_code="AAAAAA" if table.invite_code != "AAAAAA" else "CCCCCC")
    misses = await asyncio.gather(*(guesser.ask(wrong) for _ in range(15)), return_exceptions=True)
    assert [miss.reason for miss in misses].count("TABLE_NOT_FOUND") == 10

    right = api.JoinTableRequest(invite_code=table.invite_code)
    with refused("TOO_MANY_WRONG_CODES") as refusal:
        await guesser.ask(right)
    assert 400 < refusal.value.retry_seconds <= 600
    await players[2].ask(right)
    assert await matchmaking.store.call("PTTL", keys.wrong_codes(guesser.id)) > 0


async def test_a_code_that_is_in_use_is_not_given_out_again(open_table, monkeypatch):
    codes = iter(["AAAAAA", "AAAAAA", "CCCCCC"])
    monkeypatch.setattr("brewhouse_matchmaking.tables.directory.new_code", lambda _: next(codes))
    assert [(await open_table()).invite_code for _ in range(2)] == ["AAAAAA", "CCCCCC"]
