from brewhouse_matchmaking import keys
from tests.matchmaking.harness import called_off, deliver, game_of, matched, refused


async def stand_up(parts, absent, present):
    """Matches two players, and gives the present one's ticket and the news of the no-show."""
    ticket = await present.queue()
    await absent.queue()
    game_id = await matched(present, ticket)
    parts.clock.advance(60)
    return ticket, called_off(game_id, absent.id, time_ms=parts.clock())


async def test_a_player_who_was_stood_up_is_served_first_next_time(parts, players):
    absent, present, *others = players
    old, news = await stand_up(parts, absent, present)
    await deliver(parts, news)
    # These two don't meet each other, so both want the same next player.
    await parts.blocks.add(present.id, others[0].id)
    earlier = await others[0].queue()
    parts.clock.advance(1)
    again = await present.queue()
    await others[1].queue()

    assert again.queue_time_ms == old.queue_time_ms
    assert await matched(present, again)
    assert not await game_of(others[0], earlier)
    assert (await present.queue(4)).queue_time_ms == parts.clock()


async def test_the_place_reaches_a_ticket_that_was_made_before_the_news_came(parts, players):
    old, news = await stand_up(parts, *players[:2])
    again = await players[1].queue()
    await deliver(parts, news)
    assert (await players[1].poll(again)).queue_time_ms == old.queue_time_ms


async def test_one_no_show_is_forgiven_however_often_its_news_comes(parts, players):
    _, news = await stand_up(parts, *players[:2])
    await deliver(parts, news, news)
    assert (await players[0].queue()).queue_time_ms == parts.clock()
    assert not await parts.store.call("EXISTS", keys.match(news.game.game_id))


async def test_repeated_no_shows_wait_longer_each_time_until_a_day_has_passed(parts, players):
    absent, present = players[:2]
    await deliver(parts, (await stand_up(parts, absent, present))[1])
    for seconds in (120, 300, 900, 1800, 1800):
        await deliver(parts, (await stand_up(parts, absent, present))[1])
        with refused("NO_SHOW_COOLDOWN") as refusal:
            await absent.queue()
        assert refusal.value.retry_seconds == seconds
        parts.clock.advance(seconds)

    parts.clock.advance(86_400)
    await deliver(parts, (await stand_up(parts, absent, present))[1])
    assert await absent.queue()


async def test_missing_a_game_that_the_queue_did_not_make_costs_nothing(parts, players):
    absent = players[0]
    await deliver(
        parts, *(called_off(name * 24, absent.id, time_ms=parts.clock()) for name in "ab")
    )
    assert await absent.queue()
