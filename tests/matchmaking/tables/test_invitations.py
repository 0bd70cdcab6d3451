import random

import pytest

from brewhouse.ids import new_id
from brewhouse.v1 import table_pb2 as api
from brewhouse.v1.block_pb2 import BlockPlayerRequest
from brewhouse_matchmaking import keys
from brewhouse_server.reasons import ApiError, Code
from tests.matchmaking.harness import Player, refused, sent_news, take_news


async def invite(host, table, guest):
    await host.ask(api.InviteToTableRequest(table_id=table.id, player_id=guest.id))


async def do(player, request_type, table):
    return await player.ask(request_type(table_id=table.id))


async def test_a_full_table_tells_its_host_and_withdraws_its_invitations(
    store, players, open_table
):
    ada, bo, cy = players[:3]
    table = await open_table(seat_count=2)
    await invite(ada, table, bo)
    await invite(ada, table, cy)
    await take_news(store)
    await do(bo, api.JoinTableRequest, table)

    assert await take_news(store) == [(cy.id, "invitation_withdrawn"), (ada.id, "table_full")]
    with refused("TABLE_FULL"):
        await invite(ada, table, cy)


async def test_a_player_is_told_of_a_removal_and_of_an_idle_tables_end(
    matchmaking, store, players, open_table, turned_clock
):
    ada, bo, cy = players[:3]
    table = await open_table(guests=2)
    await ada.ask(api.RemoveFromTableRequest(table_id=table.id, seat_id=table.seats[2].id))
    assert await take_news(store) == [(cy.id, "table_closed")]

    turned_clock.advance(1800)
    await matchmaking.tables.close_idle()
    assert set(await take_news(store)) == {(ada.id, "table_closed"), (bo.id, "table_closed")}


async def test_a_refusal_is_passed_on_once_even_from_a_guest_who_had_left(
    store, players, open_table
):
    ada, bo = players[:2]
    table = await open_table(guests=1)
    await do(bo, api.LeaveTableRequest, table)
    for _ in range(2):
        await invite(ada, table, bo)
        await do(bo, api.DeclineInvitationRequest, table)

    assert await take_news(store) == [(bo.id, "invitation"), (ada.id, "invitation_declined")]


async def test_a_challenge_is_for_one_player_and_starts_when_they_accept(players):
    ada, bo, cy = players[:3]
    table = await ada.challenge(bo, request_id="once")
    assert await ada.challenge(bo, request_id="once") == table
    assert await bo.invitations() == {table.id: ada.id}
    assert not table.invite_code
    assert not (await cy.ask(api.ListTablesRequest())).tables
    with refused("TABLE_NOT_FOUND"):
        await do(cy, api.JoinTableRequest, table)
    with refused("TABLE_IS_CHALLENGE"):
        await invite(ada, table, cy)

    assert (await do(bo, api.JoinTableRequest, table)).table.game_id
    assert await bo.invitations() == {}


@pytest.mark.parametrize(
    ("ender", "request_type", "kind"),
    [
        (0, api.LeaveTableRequest, "invitation_withdrawn"),
        (1, api.DeclineInvitationRequest, "invitation_declined"),
    ],
)
async def test_either_player_can_end_a_challenge(store, players, ender, request_type, kind):
    ada, bo = players[:2]
    table = await ada.challenge(bo)
    await do(players[ender], request_type, table)

    assert await take_news(store) == [(bo.id, "invitation"), (players[1 - ender].id, kind)]
    with refused("TABLE_CLOSED"):
        await do(bo, api.JoinTableRequest, table)


async def test_anyone_can_learn_what_became_of_a_link(matchmaking, players, open_table):
    table = await open_table(seat_count=2, private=True)
    visitor = Player(matchmaking, "")
    check = api.CheckFreeSeatRequest(invite_code=table.invite_code)
    await visitor.ask(check)
    with refused("TABLE_NOT_FOUND"):
        await do(visitor, api.CheckFreeSeatRequest, table)
    await players[1].ask(api.JoinTableRequest(invite_code=table.invite_code))
    with refused("TABLE_FULL"):
        await visitor.ask(check)
    for player in players[:2]:
        await do(player, api.LeaveTableRequest, table)
    with refused("TABLE_CLOSED"):
        await visitor.ask(check)


@pytest.mark.parametrize(("blocker", "blocked", "goes"), [(0, 1, 1), (1, 0, 1), (2, 1, 2)])
async def test_a_new_block_parts_two_players_and_the_host_stays(
    players, open_table, blocker, blocked, goes
):
    table = await open_table(guests=2)
    await players[blocker].ask(BlockPlayerRequest(player_id=players[blocked].id))

    seats = (await do(players[0], api.GetTableRequest, table)).table.seats
    assert [seat.player_id for seat in seats] == [players[n].id for n in range(3) if n != goes]
    with refused("NOT_WELCOME"):
        await do(players[goes], api.JoinTableRequest, table)


async def test_an_invitation_that_a_block_held_back_arrives_when_that_player_leaves(
    store, players, open_table
):
    ada, bo, cy = players[:3]
    await cy.ask(BlockPlayerRequest(player_id=bo.id))
    table = await open_table(guests=1)
    await invite(ada, table, cy)
    assert await take_news(store) == []

    await do(bo, api.LeaveTableRequest, table)
    assert await take_news(store) == [(cy.id, "invitation")]
    assert await cy.invitations() == {table.id: ada.id}


@pytest.mark.parametrize("seed", range(3))
async def test_each_list_of_invitations_is_what_the_open_tables_offer(
    matchmaking, store, players, turned_clock, seed
):
    chance, table_ids, blocks, offers_seen = random.Random(seed), [], set(), 0

    async def step(open_tables):
        one, other = chance.sample(players, 2)
        if len(open_tables) < 3:
            create = api.CreateTableRequest(seat_count=chance.choice([3, 4]))
            challenge = api.ChallengePlayerRequest(player_id=other.id)
            table_ids.append((await one.ask(chance.choice([create, create, challenge]))).table.id)
            return
        table = chance.choice(open_tables).table
        seat, at = chance.choice(table.seats), {"table_id": table.id}
        host = Player(matchmaking, table.host_player_id)
        sitter = Player(matchmaking, seat.player_id or host.id)
        moves = [
            (8, sitter, api.InviteToTableRequest(**at, player_id=other.id)),
            (5, one, api.JoinTableRequest(**at)),
            (3, one, api.DeclineInvitationRequest(**at)),
            (3, sitter, api.LeaveTableRequest(**at)),
            (1, host, api.RemoveFromTableRequest(**at, seat_id=seat.id)),
            (1, host, api.SeatBotRequest(**at, request_id=new_id())),
            (0.3, host, api.StartTableRequest(**at)),
            (0.7, one, BlockPlayerRequest(player_id=other.id)),
        ]
        [(_, player, request)] = chance.choices(moves, [move[0] for move in moves])
        if isinstance(request, BlockPlayerRequest):
            blocks.add(frozenset((one.id, other.id)))
        await player.ask(request)

    open_tables = []
    for _ in range(70):
        try:
            await step(open_tables)
        except ApiError as error:
            if error.code in (Code.INTERNAL, Code.UNAVAILABLE):
                raise
        open_tables = await matchmaking.tables.find_open(table_ids)
        for player in players:
            offered = {
                each.table.id: each.inviters[player.id]
                for each in open_tables
                if player.id in each.inviters
                and not any({player.id, seat.player_id} in blocks for seat in each.table.seats)
            }
            assert await player.invitations() == offered
            offers_seen += len(offered)
        for each in open_tables:
            assert not any(pair <= {s.player_id for s in each.table.seats} for pair in blocks)

    turned_clock.advance(1800)
    await matchmaking.tables.close_idle()
    assert offers_seen > 20
    assert not await store.call("EXISTS", *(keys.invitations_of(each.id) for each in players))
    invited = set()
    for news in await sent_news(store):
        if news.HasField("invitation"):
            invited.add((news.player_id, news.invitation.table_id))
        elif news.HasField("invitation_withdrawn"):
            invited.remove((news.player_id, news.invitation_withdrawn.table_id))
