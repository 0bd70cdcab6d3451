import asyncio

import pytest
from prometheus_client import REGISTRY

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTicket
from brewhouse.v1 import matchmaking_pb2 as api
from brewhouse.v1.block_pb2 import BlockPlayerRequest, UnblockPlayerRequest
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM, GameSettings
from brewhouse.v1.matchmaking_pb2 import GetMyTicketRequest
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.queue import matching_pass
from brewhouse_matchmaking.queue.matching_pass import run_pass
from brewhouse_matchmaking.queue.pools import pool_name
from brewhouse_server.reasons import ApiError
from tests.matchmaking.harness import Player, deliver, ended, game_of, matched, refused
from tests.support.waiting import wait_until

RATED = GameSettings(rated=True)


async def put_in_pool(matchmaking, player, *counts, ruleset="standard"):
    """A ticket as CreateTicket stores it, before any pass has seen it."""
    settings = await matchmaking.engine.checked_settings(GameSettings(), player.id)
    settings.ruleset = ruleset
    matchmaking.clock.advance(0.001)
    ticket = api.Ticket(
        id=new_id(),
        state=api.TICKET_STATE_WAITING,
        player_counts=counts or [2],
        settings=settings,
        create_time_ms=matchmaking.clock(),
    )
    await matchmaking.tickets.add(StoredTicket(ticket=ticket, player_id=player.id))
    return await player.poll(ticket)


async def claim(matchmaking, ticket, blocks=None):
    """A pass by a replica that dies before it asks the engine."""
    pool = pool_name(ticket.settings)
    report = await run_pass(
        matchmaking.store, blocks or matchmaking.blocks, pool, matchmaking.clock()
    )
    return report.claimed_game_ids


class Interrupted(Blocks):
    """Lets something happen between a pass's reading of the pool and its claim."""

    def __init__(self, store, interruption):
        super().__init__(store)
        self._interruption = interruption

    async def of_each(self, player_ids):
        found = await super().of_each(player_ids)
        await self._interruption()
        return found


@pytest.mark.parametrize("count", [2, 3, 4])
async def test_plain_tickets_get_one_casual_public_standard_game_at_once(
    matchmaking, players, count
):
    seated = players[:count]
    tickets = [await player.queue(count) for player in seated]
    (game_id,) = {await matched(*pair) for pair in zip(seated, tickets, strict=True)}

    game = await matchmaking.engine.game(game_id, "")
    assert {seat.player_id for seat in game.seats} == {player.id for player in seated}
    assert (game.settings.ruleset, game.settings.rated) == ("standard", False)


async def test_only_equal_settings_meet_and_defaults_are_equal_to_themselves(matchmaking, players):
    plain = await players[0].queue()
    others = [{"rated": True}, {"characters": True}, {"ruleset": "tabletop"}]
    for player, settings in zip(players[1:], others, strict=False):
        await player.queue(settings=settings)
    await players[4].queue(settings={"time_control": {"live": {"bank_seconds": 60}}})
    await matchmaking.matcher.sweep()
    assert await matchmaking.store.call("ZCARD", keys.TICKET_DEADLINES) == 5

    await players[1].queue(settings=plain.settings)
    assert await matched(players[0], plain)


async def test_far_apart_ratings_wait_for_the_window_and_casual_ones_do_not(matchmaking, players):
    strong, weak = players[:2]
    await deliver(matchmaking, *(ended(strong.id, weak.id) for _ in range(10)))
    await strong.queue()
    assert await matched(weak, await weak.queue())

    await strong.queue(settings=RATED)
    ticket = await weak.queue(settings=RATED)
    matchmaking.clock.advance(10)
    await matchmaking.matcher.sweep()
    assert not await game_of(weak, ticket)
    matchmaking.clock.advance(35)
    await matchmaking.matcher.sweep()
    assert (await matchmaking.engine.game(await matched(weak, ticket), "")).settings.rated


async def test_bots_fill_in_after_the_wait_and_the_game_is_unrated(matchmaking, players):
    fill = api.BotFill(after_seconds=20, level=BOT_LEVEL_RANDOM)
    ticket = await players[0].queue(3, settings=RATED, bot_fill=fill)
    purist = await players[1].queue(3, settings=RATED)
    assert not ticket.game_id
    matchmaking.clock.advance(20)
    await matchmaking.matcher.sweep()

    game = await matchmaking.engine.game(await matched(players[0], ticket), "")
    assert [seat.bot_level for seat in game.seats] == [0, BOT_LEVEL_RANDOM, BOT_LEVEL_RANDOM]
    assert not game.settings.rated
    assert not await game_of(players[1], purist)


async def test_a_cancel_just_before_the_claim_wins_and_the_others_keep_their_place(
    matchmaking, players
):
    tickets = [await put_in_pool(matchmaking, player, 3) for player in players[:4]]
    cancelling = Interrupted(matchmaking.store, lambda: players[1].cancel(tickets[1]))
    assert await claim(matchmaking, tickets[0], cancelling) == []

    latecomer = await put_in_pool(matchmaking, players[4], 3)
    await matchmaking.matcher.sweep()
    game = await matchmaking.engine.game(await game_of(players[0], tickets[0]), "")
    assert [seat.player_id for seat in game.seats] == [players[at].id for at in (0, 2, 3)]
    assert (await players[1].poll(tickets[1])).state == api.TICKET_STATE_CANCELLED
    assert not await game_of(players[4], latecomer)


async def test_a_cancel_just_after_the_claim_loses_and_the_game_is_there(matchmaking, players):
    tickets = [await put_in_pool(matchmaking, player) for player in players[:2]]
    (game_id,) = await claim(matchmaking, tickets[0])
    assert not await game_of(players[0], tickets[0])

    with refused("TICKET_MATCHED"):
        await players[0].cancel(tickets[0])
    assert await game_of(players[0], tickets[0]) == game_id
    assert (await matchmaking.engine.game(game_id, "")).id == game_id


async def test_a_claimed_ticket_is_neither_expired_nor_replaced(matchmaking, players):
    tickets = [await put_in_pool(matchmaking, player) for player in players[:2]]
    (game_id,) = await claim(matchmaking, tickets[0])
    await players[0].poll(tickets[0])
    matchmaking.clock.advance(600)
    await matchmaking.tickets.expire_overdue()
    newer = await players[1].queue()
    await matchmaking.matches.start_overdue()

    assert [await game_of(*pair) for pair in zip(players, tickets, strict=False)] == [game_id] * 2
    assert (await players[1].ask(api.GetMyTicketRequest())).ticket == newer


async def test_tickets_that_ran_out_during_an_outage_are_not_matched_after_it(matchmaking, players):
    tickets = [await put_in_pool(matchmaking, player) for player in players[:2]]
    matchmaking.clock.advance(600)
    await matchmaking.matcher.sweep()
    assert (await players[0].poll(tickets[0])).state == api.TICKET_STATE_EXPIRED


async def test_replicas_that_pass_together_seat_each_ticket_once(matchmaking, new_replica):
    crowd = [Player(matchmaking) for _ in range(12)]
    tickets = [await put_in_pool(matchmaking, player) for player in crowd]
    await asyncio.gather(*(new_replica().matcher.sweep() for _ in range(3)))

    games = [await game_of(*pair) for pair in zip(crowd, tickets, strict=True)]
    assert all(games)
    assert games[::2] == games[1::2]
    assert len(set(games)) == 6


async def test_a_match_outlasts_a_lost_engine_and_a_dead_replica(
    matchmaking, players, engine_link, new_replica
):
    tickets = [await put_in_pool(matchmaking, player) for player in players[:2]]
    (game_id,) = await claim(matchmaking, tickets[0])
    engine_link.refuse()
    with refused("SERVICE_UNAVAILABLE"):
        await players[0].cancel(tickets[0])
    engine_link.heal()
    matchmaking.clock.advance(2)

    async def recovered():
        await new_replica().matches.start_overdue()
        return await game_of(players[1], tickets[1])

    assert await wait_until(recovered, ignoring=ApiError) == game_id


async def test_tickets_for_a_withdrawn_ruleset_fail_instead_of_waiting_for_ever(
    matchmaking, players
):
    tickets = [
        await put_in_pool(matchmaking, player, ruleset="withdrawn") for player in players[:2]
    ]
    await matchmaking.matcher.sweep()
    assert (await players[0].poll(tickets[0])).state == api.TICKET_STATE_FAILED
    assert not await matchmaking.store.call("EXISTS", keys.UNSTARTED_MATCHES, keys.CLAIMS)


async def test_blocked_players_meet_only_once_the_block_is_lifted(matchmaking, players):
    ada, bo = players[:2]
    await bo.ask(BlockPlayerRequest(player_id=ada.id))
    ticket = await ada.queue()
    await bo.queue()
    await matchmaking.matcher.sweep()
    assert not await game_of(ada, ticket)

    await bo.ask(UnblockPlayerRequest(player_id=ada.id))
    await matchmaking.matcher.sweep()
    assert await matched(ada, ticket)


async def test_a_block_made_during_a_pass_holds(matchmaking, players):
    tickets = [await put_in_pool(matchmaking, player) for player in players[:2]]
    blocking = Interrupted(
        matchmaking.store, lambda: matchmaking.blocks.add(players[1].id, players[0].id)
    )
    assert await claim(matchmaking, tickets[0], blocking) == []


async def test_metrics_give_the_queues_depth_and_waits(matchmaking, players):
    def casual(name):
        return REGISTRY.get_sample_value(f"brewhouse_queue_{name}", {"queue": "casual"}) or 0

    await put_in_pool(matchmaking, players[0])
    matchmaking.clock.advance(7)
    await matchmaking.matcher.sweep()
    assert (casual("tickets"), casual("oldest_wait_seconds")) == (1, 7)

    waited = casual("wait_seconds_sum")
    await put_in_pool(matchmaking, players[1])
    await matchmaking.matcher.sweep()
    assert casual("tickets") == 0
    assert casual("wait_seconds_sum") - waited == pytest.approx(7.001)


async def test_calls_are_served_while_a_pass_looks_for_matches(players, monkeypatch):
    loop, find_groups, served = asyncio.get_running_loop(), matching_pass.find_groups, []

    def find_after_a_call(*arguments):
        asking = asyncio.run_coroutine_threadsafe(players[1].ask(GetMyTicketRequest()), loop)
        served.append(asking.result(timeout=10))
        return find_groups(*arguments)

    monkeypatch.setattr(matching_pass, "find_groups", find_after_a_call)
    await players[0].queue()
    await wait_until(lambda: served)
