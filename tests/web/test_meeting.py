import asyncio

import pytest
from playwright.async_api import expect

from brewhouse.v1.player_pb2 import RefreshTokenRequest
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def take_a_turn(players, watchers=()):
    """Whoever is to act makes a move, and everyone's page shows it."""
    mover = await to_act(players)
    await mover.finish_turn()
    version = await mover.page.locator(".game").get_attribute("data-version")
    for visitor in [*players, *watchers]:
        await visitor.reaches(version)


async def to_act(players):
    async def mover():
        return [each for each in players if await each.page.locator(".dock.yours").count()]

    return (await wait_until(mover, "somebody's turn"))[0]


async def named(visitor, name):
    await visitor.open("/")
    await visitor.fill("Your name", name)
    return visitor


async def test_two_meet_by_link_a_third_watches_and_all_outlast_their_tokens_and_the_gateway(
    start_stack, visit
):
    stack = start_stack(settings={"BREWHOUSE_ACCESS_TOKEN_SECONDS": "5"})
    ada = await named(await visit(stack.http_url), "Ada")
    bob, cat = await visit(stack.http_url), await visit(stack.http_url)
    await ada.click("Make a table")
    await ada.click("Open the table")
    await bob.page.goto(await ada.page.get_by_label("Invite link").input_value())
    await bob.fill("Your name", "Bob")
    await bob.click("Take a seat")
    await ada.sees("Bob")
    await ada.click("Start the game")
    assert await ada.game_id() == await bob.game_id()
    # A game is listed once somebody has moved.
    await ada.reaches(5)
    await take_a_turn([ada, bob])
    await cat.open("/")
    await cat.page.get_by_role("link", name="Ada, Bob").click()
    await cat.sees("Watching")
    assert ada.errors + bob.errors + cat.errors == []
    mover = await to_act([ada, bob])
    await mover.may_act()

    await asyncio.to_thread(stack.gateways[0].kill)
    for visitor in (ada, bob, cat):
        await expect(visitor.page.locator(".connection")).to_have_text("Reconnecting…")
        await expect(visitor.page.locator(".seat .clock.running")).to_have_text("waiting")
    stack.gateways[0].start()
    for visitor in (ada, bob, cat):
        await expect(visitor.page.locator(".connection")).to_have_text("Live")
        await expect(visitor.page.locator(".seat .clock.running")).to_contain_text("14:")
        visitor.forgive("net::ERR_", "status of 503", "WebSocket")
    await wait_until(lambda: ada.sent(RefreshTokenRequest), "a token to be renewed")
    await take_a_turn([ada, bob], [cat])

    await bob.click("Resign")
    await bob.click("Yes, resign")
    await ada.sees("You win!")
    await cat.sees("Ada wins")
    await bob.click("Rematch")
    await ada.click("Accept the rematch")
    await ada.sees("Round 1 of 4")
    await bob.sees("Round 1 of 4")


async def test_a_wrong_code_and_an_unknown_page_are_explained_and_the_queue_seats_two(visit):
    ada, bob = [await named(await visit(), name) for name in ("Ada", "Bob")]
    await ada.fill("Got a table's code?", "ZZZZZZ")
    await ada.click("Join")
    await expect(ada.page.locator(".notice p")).to_have_text(
        "No table has that code. It may have closed."
    )
    await ada.open("/nowhere")
    await ada.sees("There is no such page.")

    await ada.open("/")
    for player in (ada, bob):
        await player.click("Find players")
        await player.click("Join the queue")
    assert await ada.game_id() == await bob.game_id()
