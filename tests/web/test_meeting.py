import asyncio

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def take_a_turn(players, watchers=()):
    """Whoever is to act makes one move, and everyone's page shows it."""
    game = players[0].page.locator(".game")
    version = int(await game.get_attribute("data-version"))
    for player in players:
        await player.reaches(version)
    (mover,) = [each for each in players if await each.page.locator(".dock.yours").count()]
    if await mover.page.locator(".options [data-action]").count():
        await mover.page.locator(".options [data-action]").first.click()
    else:
        await mover.page.locator(".held:enabled").first.click()
        await mover.page.locator(".village .space.lit").first.click()
    for visitor in [*players, *watchers]:
        await visitor.reaches(version + 1)


async def named(visitor, name):
    await visitor.open("/")
    await visitor.fill("Your name", name)
    return visitor


async def test_two_meet_by_link_a_third_watches_and_all_outlast_a_gateway_restart(
    start_stack, visit
):
    stack = start_stack()
    ada = await named(await visit(stack), "Ada")
    bob, cat = await visit(stack, screen=PHONE), await visit(stack)
    await ada.click("Make a table")
    await ada.click("Open the table")
    await bob.page.goto(await ada.page.get_by_label("Invite link").input_value())
    await bob.fill("Your name", "Bob")
    await bob.click("Take a seat")
    await ada.sees("Bob")
    await ada.click("Start the game")
    assert await ada.game_id() == await bob.game_id()
    # A game is listed once somebody has moved.
    await ada.reaches(3)
    await take_a_turn([ada, bob])
    await cat.open("/")
    await cat.page.get_by_role("link", name="Ada, Bob").click()
    await cat.sees("Watching")
    for _ in range(3):
        await take_a_turn([ada, bob], [cat])
    assert ada.errors + bob.errors + cat.errors == []

    await asyncio.to_thread(stack.gateways[0].kill)
    for visitor in (ada, bob, cat):
        await expect(visitor.page.locator(".connection")).to_have_text("Reconnecting…")
    stack.gateways[0].start()
    for visitor in (ada, bob, cat):
        await expect(visitor.page.locator(".connection")).to_have_text("Live")
        visitor.forgive("net::ERR_", "status of 503")
    for _ in range(3):
        await take_a_turn([ada, bob], [cat])

    await bob.click("Resign")
    await bob.click("Yes, resign")
    await ada.sees("You win!")
    await cat.sees("Ada wins")
    await bob.click("Rematch")
    await ada.click("Accept the rematch")
    await ada.sees("Round 1 of 4")
    await bob.sees("Round 1 of 4")


async def test_the_queue_seats_two_who_outlive_their_tokens_and_a_lost_network(start_stack, visit):
    stack = start_stack(settings={"BREWHOUSE_ACCESS_TOKEN_SECONDS": "5"})
    players = [await named(await visit(stack), name) for name in ("Ada", "Bob")]
    ada, bob = players
    for player in players:
        await player.click("Find players")
        await player.click("Join the queue")
    assert await ada.game_id() == await bob.game_id()

    async with ada.page.expect_response("**/RefreshToken"):
        await take_a_turn(players)
    await bob.page.context.set_offline(True)
    await expect(bob.page.locator(".connection")).to_have_text("Reconnecting…")
    await bob.page.context.set_offline(False)
    for _ in range(3):
        await take_a_turn(players)
    for player in players:
        player.forgive("net::ERR_", "status of 401")


async def test_a_wrong_code_and_an_unknown_page_are_explained(visit):
    ada = await named(await visit(), "Ada")
    await ada.fill("Got a table's code?", "ZZZZZZ")
    async with ada.page.expect_response("**/GetTable") as refused:
        await ada.click("Join")
    await ada.sees((await (await refused.value).json())["message"])

    await ada.open("/nowhere")
    await ada.sees("There is no such page.")
    ada.forgive("status of 404")
