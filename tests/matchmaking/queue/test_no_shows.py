from brewhouse_matchmaking import keys
from tests.matchmaking.harness import called_off, deliver, game_of, matched, refused


async def stand_up(matchmaking, absent, present):
    """Matches two players, and gives the present one's ticket and the news of the no-show."""
    ticket = await present.queue()
    await absent.queue()
    game_id = await matched(present, ticket)
    matchmaking.clock.advance(60)
    return ticket, called_off(game_id, absent.id, time_ms=matchmaking.clock())


async def test_a_player_who_was_stood_up_is_served_first_next_time(matchmaking, players):
    absent, present, *others = players
    old, news = await stand_up(matchmaking, absent, present)
    await deliver(matchmaking, news)
    # These two don't meet each other, so both want the same next player.
    await matchmaking.blocks.add(present.id, others[0].id)
    earlier = await others[0].queue()
    matchmaking.clock.advance(1)
    again = await present.queue()
    await others[1].queue()

    assert again.queue_time_ms == old.queue_time_ms
    assert await matched(present, again)
    assert not await game_of(others[0], earlier)
    assert (await present.queue(4)).queue_time_ms == matchmaking.clock()


async def test_the_place_reaches_a_ticket_that_was_made_before_the_news_came(matchmaking, players):
    old, news = await stand_up(matchmaking, *players[:2])
    again = await players[1].queue()
    await deliver(matchmaking, news)
    assert (await players[1].poll(again)).queue_time_ms == old.queue_time_ms


async def test_one_no_show_is_forgiven_however_often_its_news_comes(matchmaking, players):
    _, news = await stand_up(matchmaking, *players[:2])
    await deliver(matchmaking, news, news)
    assert (await players[0].queue()).queue_time_ms == matchmaking.clock()
    assert not await matchmaking.store.call("EXISTS", keys.match(news.game.game_id))


async def test_repeated_no_shows_wait_longer_each_time_until_a_day_has_passed(matchmaking, players):
    absent, present = players[:2]
    await deliver(matchmaking, (await stand_up(matchmaking, absent, present))[1])
    for seconds in (120, 300, 900, 1800, 1800):
        await deliver(matchmaking, (await stand_up(matchmaking, absent, present))[1])
        with refused("NO_SHOW_COOLDOWN") as refusal:
            await absent.queue()
        assert refusal.value.retry_seconds == seconds
        matchmaking.clock.advance(seconds)

    matchmaking.clock.advance(86_400)
    await deliver(matchmaking, (await stand_up(matchmaking, absent, present))[1])
    assert await absent.queue()


async def test_missing_a_game_that_the_queue_did_not_make_costs_nothing(matchmaking, players):
    absent = players[0]
    await deliver(
        matchmaking,
        *(called_off(name * 24, absent.id, time_ms=matchmaking.clock()) for name in "ab"),
    )
    assert await absent.queue()
