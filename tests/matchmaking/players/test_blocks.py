from brewhouse.ids import new_id
from brewhouse.v1 import block_pb2 as api
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import refused


async def test_blocks_are_listed_for_their_maker_alone_until_lifted(players):
    ada, bo, cy = players[:3]
    for other in (bo, cy, bo):
        await ada.ask(api.BlockPlayerRequest(player_id=other.id))
    await ada.ask(api.UnblockPlayerRequest(player_id=cy.id))

    assert (await ada.ask(api.ListBlockedPlayersRequest())).player_ids == [bo.id]
    assert (await bo.ask(api.ListBlockedPlayersRequest())).player_ids == []


async def test_only_another_players_id_can_be_blocked(players):
    for text in (players[0].id, "", "Bo"):
        with refused("BAD_REQUEST"):
            await players[0].ask(api.BlockPlayerRequest(player_id=text))


async def test_the_thousandth_block_can_be_repeated_and_the_next_is_refused(store, players):
    ada, bo, cy = players[:3]
    await store.call("SADD", keys.blocks(ada.id), *(new_id() for _ in range(999)))
    for _ in range(2):
        await ada.ask(api.BlockPlayerRequest(player_id=bo.id))
    with refused("TOO_MANY_BLOCKS"):
        await ada.ask(api.BlockPlayerRequest(player_id=cy.id))
