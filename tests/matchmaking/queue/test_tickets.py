import asyncio

import pytest

from brewhouse.v1 import matchmaking_pb2 as api
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_matchmaking import keys
from brewhouse_server.reasons import ApiError, Code
from tests.matchmaking.harness import Player, matched, refused, take_news

BY_POST = GameSettings(time_control={"correspondence": {"days_per_turn": 2}})


async def test_a_repeated_request_gets_the_same_ticket_even_once_it_is_cancelled(players):
    ada = players[0]
    first = await ada.queue(request_id="once")
    assert await ada.queue(request_id="once") == first
    await ada.cancel(first)
    assert (await ada.queue(request_id="once")).state == api.TICKET_STATE_CANCELLED


async def test_two_players_may_use_the_same_request_id(players):
    tickets = [await player.queue(3, request_id="1") for player in players[:2]]
    assert tickets[0].id != tickets[1].id


async def test_a_player_has_one_ticket_and_never_meets_themselves(matchmaking, new_replica):
    here = Player(matchmaking)
    there = Player(new_replica(), here.id)
    tickets = await asyncio.gather(*(device.queue() for device in [here, there] * 4))
    await matchmaking.matcher.sweep()

    states = [(await here.poll(ticket)).state for ticket in tickets]
    assert sorted(states) == [api.TICKET_STATE_WAITING] + [api.TICKET_STATE_REPLACED] * 7
    mine = await here.ask(api.GetMyTicketRequest())
    assert mine.ticket.id == tickets[states.index(api.TICKET_STATE_WAITING)].id


async def test_another_players_ticket_can_be_neither_read_nor_cancelled(players):
    ticket = await players[0].queue()
    for call in (players[1].poll, players[1].cancel):
        with refused("TICKET_NOT_FOUND"):
            await call(ticket)
    assert (await players[0].poll(ticket)).state == api.TICKET_STATE_WAITING


@pytest.mark.parametrize(
    "fields",
    [
        {"player_counts": []},
        {"player_counts": [2, 5]},
        {"player_counts": [1]},
        {"request_id": ""},
        {"request_id": "x" * 65},
        {"settings": {"private": True}},
        {"settings": {"ruleset": "chess"}},
        {"settings": {"time_control": {"untimed": {}}}},
        {"bot_fill": {"level": 9}},
        {"bot_fill": {"after_seconds": 86_401}},
    ],
)
async def test_a_bad_request_is_refused_and_keeps_the_ticket_that_the_player_has(players, fields):
    ticket = await players[0].queue()
    request = api.CreateTicketRequest(**{"player_counts": [2], "request_id": "r"} | fields)
    with pytest.raises(ApiError) as refusal:
        await players[0].ask_as_is(request)
    assert refusal.value.code == Code.INVALID_ARGUMENT
    assert await players[0].poll(ticket) == ticket


async def test_a_ticket_expires_when_it_says_unless_it_is_polled(
    matchmaking, players, turned_clock
):
    polled, forgotten = await players[0].queue(4), await players[1].queue(4)
    assert forgotten.expire_time_ms == turned_clock() + 90_000
    turned_clock.advance(89)
    await matchmaking.tickets.expire_overdue()
    assert (await players[0].poll(polled)).expire_time_ms == turned_clock() + 90_000
    turned_clock.advance(1)
    await matchmaking.tickets.expire_overdue()

    assert (await players[0].poll(polled)).state == api.TICKET_STATE_WAITING
    assert (await players[1].poll(forgotten)).state == api.TICKET_STATE_EXPIRED
    await matchmaking.tickets.expire_overdue()
    assert await take_news(matchmaking.store) == [(players[1].id, "ticket_expired")]


async def test_a_slow_ticket_waits_beside_a_live_one_and_each_replaces_its_own_kind(
    matchmaking, players, turned_clock
):
    ada = players[0]

    async def waiting():
        return [ticket.id for ticket in (await ada.ask(api.GetMyTicketRequest())).waiting]

    await ada.queue(settings=BY_POST)
    await ada.queue()
    live, slow = await ada.queue(), await ada.queue(settings=BY_POST)
    assert await waiting() == [slow.id, live.id]
    live = await ada.queue()
    assert await waiting() == [live.id, slow.id]

    turned_clock.advance(86_400)
    await matchmaking.tickets.expire_overdue()
    assert await waiting() == [slow.id]
    await players[1].queue(settings=BY_POST)
    assert await matched(ada, slow)


async def test_a_correspondence_ticket_waits_with_no_connection(matchmaking, players, turned_clock):
    ticket = await players[0].queue(settings=BY_POST)
    turned_clock.advance(13 * 86_400)
    await matchmaking.tickets.expire_overdue()
    await players[1].queue(settings=BY_POST)
    assert await matched(players[0], ticket)


async def test_a_watcher_hears_of_the_match_and_the_stream_ends(players):
    ticket = await players[0].queue()
    async with players[0].watch(api.WatchTicketRequest(ticket_id=ticket.id)) as receive:
        assert (await receive()).ticket.state == api.TICKET_STATE_WAITING
        await players[1].queue()
        assert (await receive()).ticket.game_id
        assert await receive() is None


async def test_an_open_stream_renews_its_ticket(matchmaking, players, turned_clock, monkeypatch):
    monkeypatch.setattr("brewhouse_server.rpc.heartbeat.SILENCE_SECONDS", 0.01)
    ticket = await players[0].queue()
    async with players[0].watch(api.WatchTicketRequest(ticket_id=ticket.id)) as receive:
        await receive()
        turned_clock.advance(80)
        while (await receive()).ticket.expire_time_ms == ticket.expire_time_ms:
            pass
    turned_clock.advance(80)
    await matchmaking.tickets.expire_overdue()
    assert (await players[0].poll(ticket)).state == api.TICKET_STATE_WAITING


async def test_ended_tickets_stay_ten_minutes_and_leave_nothing_for_good(
    matchmaking, players, redis_server
):
    replaced, cancelled = await players[0].queue(), await players[0].queue()
    await players[0].cancel(cancelled)
    await matchmaking.matcher.sweep()

    redis = redis_server.client
    kept = {keys.ticket(replaced.id), keys.ticket(cancelled.id), keys.latest_ticket(players[0].id)}
    assert set(redis.keys()) == kept
    assert all(400 < redis.ttl(key) <= 600 for key in kept)
