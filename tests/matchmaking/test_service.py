"""The whole way round: client, gateway, matchmaking, engine, and the engine's outbox."""

from tests.support.playing import play_enough_to_rate
from tests.support.waiting import wait_until


async def test_a_rated_game_from_the_queue_reaches_ratings_history_feed_and_a_rematch(new_guest):
    ada, bo = await new_guest("Ada"), await new_guest("Bo")
    # A clock of its own keeps other tests' tickets out of this game.
    settings = {"rated": True, "time_control": {"live": {"bank_seconds": 4321}}}
    tickets = [
        (await guest.matchmaking.create_ticket(player_counts=[2], settings=settings)).ticket
        for guest in (ada, bo)
    ]
    game_id = await ada.wait_for_match(tickets[0])
    for guest in (ada, bo):
        await guest.game.join_game(game_id=game_id, entropy=bytes(16))
    await play_enough_to_rate([ada, bo], game_id)
    await bo.game.resign_game(game_id=game_id)

    async def history():
        return (await ada.history.list_player_games()).games

    (game,) = await wait_until(history)
    changes = [(change.player_id, change.after) for change in game.rating_changes]
    # How far they move depends on who started, which is drawn.
    lower = (await bo.rating.get_ratings()).ratings[0].value
    assert lower < 1500
    assert changes == [(ada.player_id, 3000 - lower), (bo.player_id, lower)]
    async for message in bo.history.watch_finished_games(from_start=True):
        if message.game == game:
            break

    await bo.table.rematch(game_id=game_id)
    again = (await ada.table.rematch(game_id=game_id)).table.game_id
    assert (await bo.game.get_game(game_id=again)).game.settings == game.settings


async def test_resigning_before_the_deal_is_a_no_show_and_the_other_keeps_their_place(new_guest):
    dodger, slow = await new_guest("Dodger"), await new_guest("Slow")
    wish = {"player_counts": [2], "settings": {"time_control": {"live": {"bank_seconds": 4322}}}}
    first = (await slow.matchmaking.create_ticket(**wish)).ticket
    await dodger.matchmaking.create_ticket(**wish)
    game_id = await slow.wait_for_match(first)
    await dodger.game.join_game(game_id=game_id, entropy=bytes(16))
    await dodger.game.resign_game(game_id=game_id)
    again = (await slow.matchmaking.create_ticket(**wish)).ticket

    async def has_the_old_place():
        ticket = (await slow.matchmaking.get_ticket(ticket_id=again.id)).ticket
        return ticket.queue_time_ms == first.queue_time_ms

    assert await wait_until(has_the_old_place)
    await slow.matchmaking.cancel_ticket(ticket_id=again.id)
