import pytest
from playwright.async_api import expect

from tests.support.waiting import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def test_a_call_of_time_shows_and_gives_an_untimed_game_a_clock(visit, new_guest, make_admin):
    judge = (await make_admin(await new_guest("Olive"))).tournament
    game = {"time_control": {"untimed": {}}, "private": True}
    created = await judge.create_tournament(
        request_id="cup", name="Cup", settings={"table_size": 2, "game": game, "grace_seconds": 300}
    )
    cup = {"tournament_id": created.tournament.id}
    players = [await new_guest(name) for name in ("Ada", "Bob")]
    for player, name in zip(players, ("Ada", "Bob"), strict=True):
        await player.tournament.register_for_tournament(**cup, name=name)
    await judge.start_round(**cup, round=1)

    async def games():
        return (await players[1].game.list_my_games()).games

    [game] = await wait_until(games, "the table's game")
    await players[1].game.join_game(game_id=game.id, entropy=bytes(16))
    ada = await visit(client=players[0])
    await ada.open(f"/game/{game.id}")
    await ada.sees("Round 1")
    await expect(ada.page.locator(".clock")).to_have_count(0)

    ruling = {"call_time": {"round": 1}}
    await judge.make_ruling(**cup, request_id="time", ruling=ruling, reason="The hall closes")
    await expect(ada.page.get_by_role("status").filter(has_text="Time is called.")).to_be_visible()
    await ada.page.locator(".clock:visible").first.click()
    await ada.sees("only what their clock shows")
