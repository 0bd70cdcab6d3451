import asyncio

import pytest
from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web.tour import rated_game
from tests.web.visitor import PHONE

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def test_the_lobby_pages_shows_ones_rank_and_says_when_it_is_offline(visit, new_guest):
    client = await new_guest("Ada")
    rivals = [await new_guest(f"Rival {number}") for number in range(9)]
    first_id = await rated_game(rivals[0], client)

    async def history():
        return (await client.history.list_player_games()).games

    [first] = await wait_until(history, "the first result")
    # It depends on who started.
    [after] = [one.after for one in first.rating_changes if one.player_id == client.player_id]
    await asyncio.gather(*(rated_game(rival, client) for rival in rivals[1:]))

    async def all_are_in():
        return len(await history()) == len(rivals)

    await wait_until(all_are_in, "every result")
    ada = await visit(client=client, screen=PHONE, socket=False)
    mine, board = (ada.page.get_by_label(name) for name in ("My games", "Leaderboard"))

    await ada.open(f"/game/{first_id}")
    await ada.sees(f"Your rating goes down from 1500 to {after}.")
    await ada.page.route("**/brewhouse.v1.*/List*", lambda route: route.abort())
    await ada.open("/")
    await expect(mine).to_contain_text("Offline")
    await expect(board).not_to_contain_text("to be the first here")
    await ada.page.unroute_all()

    await expect(board.get_by_role("listitem")).to_have_count(8 + 1)
    await expect(board.get_by_role("listitem").last).to_contain_text("You · 9 games")
    await ada.click("Lower ranks")
    await expect(ada.button("Higher ranks")).to_be_visible()
    await expect(mine.get_by_role("listitem")).to_have_count(8)
    await ada.click("Older games")
    await expect(mine.get_by_role("listitem")).to_contain_text([f"rating 1500 → {after}"])
    await ada.click("Newer games")
    await expect(mine.get_by_role("listitem")).to_have_count(8)
    ada.forgive("net::ERR_")

    await ada.click("Find players")
    await ada.sees("A game with a bot is not rated.")
