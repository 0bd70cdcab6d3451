"""A judge enters somebody else's account."""

import pytest

from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.block_pb2 import BlockPlayerRequest
from brewhouse.v1.friend_pb2 import INVITE_POLICY_NOBODY, SetInvitePolicyRequest
from brewhouse.v1.log_pb2 import DEPARTURE_REASON_NO_SHOW
from brewhouse_matchmaking.players.offers import MOST_FROM_ONE
from tests.matchmaking.harness import deliver, ended, finish_rebuilds, refused
from tests.matchmaking.tournaments.hall import ids


async def enter(hall, player, who=None):
    return await hall.ask(api.EnterPlayerRequest, who, player_id=player.id, name=player.id)


async def test_an_account_is_entered_once_and_told_with_a_place_or_without(hall):
    await hall.create(1, max_players=2)
    ada, bo = hall.visitor(), hall.visitor()
    with refused("TOURNAMENT_FORBIDDEN"):
        await enter(hall, ada, bo)
    for player in (ada, ada, bo):
        await enter(hall, player)
    assert await hall.statuses() == ["playing", "playing", "waiting"]
    assert await hall.told() == {"place_given": ids(ada), "tournament_invitation": ids(bo)}
    assert ada.id.encode() in (await hall.ask(api.ExportTournamentCsvRequest)).standings


async def test_a_block_and_an_invite_policy_refuse_alike_and_the_player_can_still_register(hall):
    await hall.create()
    judge, ada, bo = hall.visitor(), hall.visitor(), hall.visitor()
    await hall.ask(api.NameJudgesRequest, player_ids=[judge.id])
    await ada.ask(BlockPlayerRequest(player_id=hall.organiser.id))
    await bo.ask(SetInvitePolicyRequest(policy=INVITE_POLICY_NOBODY))
    messages = set()
    for player in (ada, bo):
        with refused("OFFER_UNWANTED") as refusal:
            await enter(hall, player, judge)
        messages.add(refusal.value.message)
        await hall.ask(api.RegisterForTournamentRequest, player, name=player.id)
    assert len(messages) == 1
    await hall.start_round()
    assert (await hall.told())["pairing"] == ids(ada, bo)


async def test_whoever_blocked_the_organiser_hears_nothing_as_a_guest_or_a_judge(hall):
    await hall.create()
    ada = hall.visitor()
    await ada.ask(BlockPlayerRequest(player_id=hall.organiser.id))
    await hall.ask(api.InviteToTournamentRequest, player_ids=[ada.id])
    await hall.ask(api.NameJudgesRequest, player_ids=[ada.id])
    await hall.rule(cancel={})
    assert await hall.told() == {}


async def test_a_player_who_keeps_leaving_is_brought_back_only_so_often(hall):
    await hall.create()
    ada = hall.visitor()
    await enter(hall, ada)
    for _ in range(MOST_FROM_ONE - 1):
        await hall.ask(api.WithdrawFromTournamentRequest, ada)
        await hall.rule(admit={"entrant": 1})
    await hall.ask(api.WithdrawFromTournamentRequest, ada)
    with refused("TOO_MANY_OFFERS"):
        await hall.rule(admit={"entrant": 1})


async def test_no_code_opens_the_seat_until_the_player_has_checked_in(hall):
    await hall.create()
    await enter(hall, ada := hall.visitor())
    await hall.ask(api.CheckInRequest, entrant=1)
    with refused("TOURNAMENT_STATE"):
        await hall.rule(issue_code=1)
    await hall.ask(api.CheckInRequest, ada)
    assert (await hall.rule(issue_code=1)).code.code


@pytest.mark.parametrize("agreed", [False, True])
async def test_no_ruling_rates_a_player_who_never_agreed_and_never_came(hall, agreed):
    await hall.create(1, rounds=1, game={"rated": True})
    await enter(hall, ada := hall.visitor())
    if agreed:
        await hall.ask(api.CheckInRequest, ada)
    [table] = (await hall.start_round()).round.tables
    news = ended(*(seat.player_id for seat in table.seats))
    news.game.game_id = table.game_id
    for standing in news.ended.result.standings:
        if standing.player_id == ada.id:
            standing.departure_reason = DEPARTURE_REASON_NO_SHOW
    await deliver(hall.replica, news)
    await hall.finish_round()
    await hall.set_result(1, table, *(seat.entrant for seat in table.seats))
    await hall.rule(disqualify=2)
    await finish_rebuilds(hall.replica)
    [rating] = await hall.replica.ratings.of([ada.id])
    assert (rating.value < 1500) == agreed
