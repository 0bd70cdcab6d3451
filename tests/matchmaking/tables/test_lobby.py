import asyncio

import pytest

from brewhouse.v1 import table_pb2 as api
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_HEURISTIC, BOT_LEVEL_RANDOM, BOT_LEVEL_SEARCH
from brewhouse_server.reasons import ApiError
from tests.matchmaking.harness import refused, sent_news, take_news
from tests.support.waiting import wait_until


async def look(player, table):
    return (await player.ask(api.GetTableRequest(table_id=table.id))).table


async def start(player, table):
    return (await player.ask(api.StartTableRequest(table_id=table.id))).table


async def test_friends_meet_by_code_seat_a_bot_and_start_one_game(matchmaking, players, open_table):
    host, friend = players[:2]
    table = await open_table(private=True, time_control={"untimed": {}})
    await friend.ask(api.JoinTableRequest(invite_code=" ".join(table.invite_code.lower())))
    await host.ask(api.SeatBotRequest(table_id=table.id, level=BOT_LEVEL_SEARCH))
    first, second = await asyncio.gather(start(host, table), start(host, table))

    assert first == second
    assert first.state == api.TABLE_STATE_STARTED
    game = await matchmaking.engine.game(first.game_id, friend.id)
    seats = [(seat.player_id, seat.bot_level) for seat in game.seats]
    assert seats == [(host.id, 0), (friend.id, 0), ("", BOT_LEVEL_SEARCH)]
    assert game.settings == table.settings
    with refused("TABLE_STARTED"):
        await players[2].ask(api.JoinTableRequest(invite_code=table.invite_code))
    assert (await friend.ask(api.JoinTableRequest(invite_code=table.invite_code))).table == first


@pytest.mark.parametrize("last_seat_is_a_bots", [False, True])
async def test_a_table_can_start_by_itself_when_it_is_full(
    matchmaking, players, last_seat_is_a_bots
):
    host, friend, last = players[:3]
    table = (await host.ask(api.CreateTableRequest(seat_count=3, start_when_full=True))).table
    table = (await friend.ask(api.JoinTableRequest(table_id=table.id))).table
    assert (table.state, table.start_when_full) == (api.TABLE_STATE_OPEN, True)
    assert table == await look(host, table)

    if last_seat_is_a_bots:
        table = (await host.ask(api.SeatBotRequest(table_id=table.id))).table
    else:
        table = (await last.ask(api.JoinTableRequest(table_id=table.id))).table

    assert table.state == api.TABLE_STATE_STARTED
    assert table == await look(host, table) == await start(host, table)
    assert len((await matchmaking.engine.game(table.game_id, host.id)).seats) == 3


async def test_repeated_requests_make_one_table_and_one_bot(players):
    host, create = players[0], api.CreateTableRequest(request_id="t")
    table, again = [(await host.ask(create)).table for _ in range(2)]
    assert table == again
    seat_bot = api.SeatBotRequest(table_id=table.id, request_id="b")
    await host.ask(seat_bot)
    _, bot = (await host.ask(seat_bot)).table.seats

    await host.ask(api.RemoveFromTableRequest(table_id=table.id, seat_id=bot.id))
    assert len((await host.ask(seat_bot)).table.seats) == 1


async def test_a_rush_for_the_last_seat_seats_one(players, open_table):
    table = await open_table(seat_count=2)
    joins = [guest.ask(api.JoinTableRequest(table_id=table.id)) for guest in players[1:]]
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    assert [o.reason for o in outcomes if isinstance(o, ApiError)] == ["TABLE_FULL"] * 3
    assert len((await look(players[0], table)).seats) == 2


@pytest.mark.parametrize(
    ("proposed", "agreed", "in_play"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
async def test_characters_need_every_persons_agreement(
    matchmaking, players, open_table, proposed, agreed, in_play
):
    table = await open_table(guests=1, characters=proposed)
    await players[1].ask(api.JoinTableRequest(table_id=table.id, agree_to_characters=agreed))
    await players[0].ask(api.SeatBotRequest(table_id=table.id))
    table = await start(players[0], table)

    assert table.characters_agreed == in_play
    assert (await matchmaking.engine.game(table.game_id, "")).settings.characters == in_play


async def test_only_the_host_runs_the_table(players, open_table):
    table = await open_table(guests=1)
    for request in (
        api.SeatBotRequest(table_id=table.id),
        api.RemoveFromTableRequest(table_id=table.id, seat_id=table.seats[0].id),
        api.StartTableRequest(table_id=table.id),
    ):
        with refused("NOT_THE_HOST"):
            await players[1].ask(request)
    with refused("NOT_AT_TABLE"):
        await players[2].ask(api.InviteToTableRequest(table_id=table.id, player_id=players[3].id))
    assert await look(players[0], table) == table


async def test_a_lone_host_cannot_start_and_a_rated_table_takes_no_bot(players, open_table):
    table = await open_table(rated=True)
    with refused("TABLE_NOT_READY"):
        await start(players[0], table)
    with refused("TABLE_RATED"):
        await players[0].ask(api.SeatBotRequest(table_id=table.id))


async def test_the_next_player_becomes_host_and_the_last_one_closes_the_table(players, open_table):
    table = await open_table(guests=1)
    await players[0].ask(api.SeatBotRequest(table_id=table.id))
    await players[0].ask(api.LeaveTableRequest(table_id=table.id))
    assert (await look(players[1], table)).host_player_id == players[1].id
    for _ in range(2):
        await players[1].ask(api.LeaveTableRequest(table_id=table.id))
    with refused("TABLE_CLOSED"):
        await players[2].ask(api.JoinTableRequest(table_id=table.id))


async def test_a_removed_player_sees_it_and_returns_only_when_invited(players, open_table):
    host, guest = players[:2]
    table = await open_table(guests=1, private=True)
    join = api.JoinTableRequest(invite_code=table.invite_code)
    async with guest.watch(api.WatchTableRequest(table_id=table.id)) as receive:
        await receive()
        await host.ask(api.RemoveFromTableRequest(table_id=table.id, seat_id=table.seats[1].id))
        assert len((await receive()).table.seats) == 1
        assert await receive() is None
    with refused("NOT_WELCOME"):
        await guest.ask(join)

    await host.ask(api.InviteToTableRequest(table_id=table.id, player_id=guest.id))
    assert len((await guest.ask(join)).table.seats) == 2


async def test_everyone_sees_each_change_until_the_game_starts(players, open_table):
    table = await open_table()
    async with players[0].watch(api.WatchTableRequest(table_id=table.id)) as receive:
        assert (await receive()).table == table
        await players[1].ask(api.JoinTableRequest(table_id=table.id))
        assert (await receive()).table.seats[1].player_id == players[1].id
        started = await start(players[0], table)
        assert (await receive()).table == started
        assert await receive() is None


async def test_a_private_table_needs_its_code_or_an_invitation(matchmaking, players, open_table):
    host, guest = players[:2]
    table = await open_table(private=True)
    for kind in (api.GetTableRequest, api.JoinTableRequest, api.StartTableRequest):
        with refused("TABLE_NOT_FOUND"):
            await guest.ask(kind(table_id=table.id))

    for _ in range(2):
        await host.ask(api.InviteToTableRequest(table_id=table.id, player_id=guest.id))
    (news,) = await sent_news(matchmaking.store)
    assert (news.player_id, news.invitation.from_player_id) == (guest.id, host.id)
    await guest.ask(api.JoinTableRequest(table_id=news.invitation.table_id))


async def test_a_blocked_player_can_neither_join_nor_invite_the_blocker(
    matchmaking, players, open_table
):
    host, pest = players[:2]
    await matchmaking.blocks.add(host.id, pest.id)
    with refused("NOT_WELCOME"):
        await pest.ask(api.JoinTableRequest(table_id=(await open_table()).id))

    own = (await pest.ask(api.CreateTableRequest())).table
    await pest.ask(api.InviteToTableRequest(table_id=own.id, player_id=host.id))
    assert await sent_news(matchmaking.store) == []


@pytest.mark.parametrize("guest_blocks", [True, False])
async def test_a_block_holds_for_every_seat_and_both_ways(
    matchmaking, players, open_table, guest_blocks
):
    host, guest, other, stranger = players[:4]
    await matchmaking.blocks.add(*((guest.id, other.id) if guest_blocks else (other.id, guest.id)))
    table = await open_table(guests=1)

    with refused("NOT_WELCOME"):
        await other.ask(api.JoinTableRequest(invite_code=table.invite_code))
    await host.ask(api.InviteToTableRequest(table_id=table.id, player_id=other.id))
    assert await sent_news(matchmaking.store) == []
    assert not (await other.ask(api.ListTablesRequest())).tables
    assert len((await stranger.ask(api.ListTablesRequest())).tables) == 1

    await guest.ask(api.LeaveTableRequest(table_id=table.id))
    await other.ask(api.JoinTableRequest(table_id=table.id))


async def test_two_who_avoid_each_other_and_join_at_once_do_not_both_sit(
    matchmaking, players, open_table
):
    await matchmaking.blocks.add(players[1].id, players[2].id)
    request = api.JoinTableRequest(table_id=(await open_table()).id)
    await asyncio.gather(*(each.ask(request) for each in players[1:3]), return_exceptions=True)

    table = (await players[0].ask(api.GetTableRequest(table_id=request.table_id))).table
    assert len(table.seats) == 2


async def test_an_idle_table_closes_and_a_watched_one_does_not(
    matchmaking, players, open_table, redis_server
):
    idle, watched = await open_table(), await open_table()
    matchmaking.clock.advance(1799)
    async with players[0].watch(api.WatchTableRequest(table_id=watched.id)) as receive:
        await receive()
    matchmaking.clock.advance(1)
    assert matchmaking.clock() == idle.expire_time_ms
    await matchmaking.tables.close_idle()

    assert (await look(players[0], idle)).state == api.TABLE_STATE_CLOSED
    assert (await look(players[0], watched)).state == api.TABLE_STATE_OPEN
    matchmaking.clock.advance(1800)
    await matchmaking.tables.close_idle()
    assert await take_news(matchmaking.store) == [(players[0].id, "table_closed")] * 2
    assert all(redis_server.client.ttl(key) > 0 for key in redis_server.client.scan_iter())


async def test_a_start_that_lost_the_engine_is_finished_by_another_replica(
    matchmaking, players, open_table, engine_link, new_replica
):
    table = await open_table(guests=1)
    engine_link.refuse()
    with refused("SERVICE_UNAVAILABLE"):
        await start(players[0], table)
    with refused("TABLE_STARTED"):
        await players[1].ask(api.LeaveTableRequest(table_id=table.id))
    assert not (await look(players[1], table)).game_id
    engine_link.heal()
    matchmaking.clock.advance(2)

    async def recovered():
        await new_replica().tables.start_overdue()
        return (await look(players[1], table)).game_id

    game = await matchmaking.engine.game(await wait_until(recovered, ignoring=ApiError), "")
    assert len(game.seats) == 2


async def test_one_call_makes_one_game_against_bots(matchmaking, players):
    request = api.CreateBotGameRequest(opponents=[BOT_LEVEL_RANDOM, 0])
    (game_id,) = {(await players[0].ask(request)).game_id for _ in range(2)}
    game = await matchmaking.engine.game(game_id, "")
    assert [seat.bot_level for seat in game.seats] == [0, BOT_LEVEL_RANDOM, BOT_LEVEL_HEURISTIC]


@pytest.mark.parametrize(
    "bad",
    [
        api.CreateBotGameRequest(opponents=[1] * 4),
        api.CreateBotGameRequest(opponents=[7]),
        api.CreateBotGameRequest(settings={"rated": True}),
        api.CreateTableRequest(seat_count=5),
        api.GetTableRequest(table_id="a" * 24, invite_code="AAAAAA"),
        api.InviteToTableRequest(table_id="a" * 24, player_id="Ada"),
    ],
)
async def test_bad_fields_are_refused(players, bad):
    with refused("BAD_REQUEST"):
        await players[0].ask(bad)
