"""Hints and reviews. What the expert prefers is read from the API, so any weights will do."""

from uuid import uuid4

import pytest
from playwright.async_api import expect

from brewhouse.v1.game_pb2 import GetHintRequest, PreviewActionsRequest, SubmitActionRequest
from tests.support.waiting import wait_until
from tests.web.games import next_turn, preview, sandbox_game, submit
from tests.web.visitor import AXE, DESKTOP, PHONE, SIDEWAYS

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

on_both_screens = pytest.mark.parametrize(
    ("screen", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "desktop"]
)


async def is_tidy(page):
    assert await page.evaluate(AXE) == []
    assert not await page.evaluate(SIDEWAYS)


async def marks(page, action):
    mark = page.locator(".advised")
    if action.HasField("place"):
        mark = page.locator(f'.advised[data-space="{action.place.space}"]')
    await expect(mark.first).to_be_in_viewport()


@on_both_screens
async def test_a_newcomer_is_offered_hints_that_mark_a_move_and_never_make_it(
    visit, new_guest, axe_source, screen, scheme
):
    client = await new_guest("Ada")
    game = await next_turn(client, await sandbox_game(client, "hints"))
    hint = await client.game.get_hint(
        game_id=game.id, expected_version=game.version, include_text=True
    )
    ada = await visit(client=client, screen=screen, color_scheme=scheme)
    page, rows = ada.page, ada.page.locator(".suggestion")
    await page.add_init_script(axe_source)
    await ada.open(f"/game/{game.id}")
    await ada.sees("New to Brew?")

    await ada.click("Hint")
    await expect(rows).to_have_count(len(hint.suggestions))
    for number, suggestion in enumerate(hint.suggestions):
        await expect(rows.nth(number)).to_contain_text(f"{suggestion.win_chance:.0%}")
        await expect(rows.nth(number)).to_contain_text(suggestion.label.text)
        await rows.nth(number).dblclick()
        await marks(page, suggestion.action)
    await is_tidy(page)
    assert not any(request.actions for request in ada.sent(PreviewActionsRequest))
    assert ada.sent(SubmitActionRequest) == []

    finals = (await preview(client, game)).final_indexes
    index = next(n for n in range(len(game.legal_actions)) if n not in finals)
    await ada.choose(game, index)
    await expect(page.locator(".suggestion, .advised")).to_have_count(0)
    await ada.click("Hint")
    await expect(page.locator(".advised").first).to_be_visible()
    assert ada.sent(GetHintRequest)[-1].actions == [game.legal_actions[index]]
    await ada.click("Hint")
    await expect(page.locator(".suggestion, .advised")).to_have_count(0)


async def test_a_game_with_another_person_has_no_hints(visit, new_guest):
    players = host, guest = [await new_guest(name) for name in ("Ada", "Bob")]
    table = (await host.table.create_table(request_id=uuid4().hex, seat_count=2)).table
    await guest.table.join_table(table_id=table.id)
    game_id = (await host.table.start_table(table_id=table.id)).table.game_id
    for player in players:
        await player.game.join_game(game_id=game_id, entropy=uuid4().bytes)
    hosts_move = (await host.game.get_game(game_id=game_id)).game.legal_actions

    mover = await visit(client=host if hosts_move else guest)
    await mover.open(f"/game/{game_id}")
    await mover.may_act()

    await expect(mover.button("Hint")).to_have_count(0)


async def thrown_game(client):
    """The player wastes each move, as the random bot does, and soon resigns."""
    game_id = await sandbox_game(client, "thrown", level="BOT_LEVEL_RANDOM")
    while (game := await next_turn(client, game_id)).version < 20:
        waste = [
            action.HasField("decline") or action.HasField("end_turn") or bool(action.place.pay)
            for action in game.legal_actions
        ]
        await submit(client, game, waste.index(True) if any(waste) else len(waste) - 1)
    await client.game.resign_game(game_id=game_id)
    return game_id


@on_both_screens
async def test_a_result_leads_to_its_review_and_each_mistake_to_the_better_move(
    visit, new_guest, axe_source, screen, scheme
):
    client = await new_guest("Ada")
    game_id = await thrown_game(client)
    ada = await visit(client=client, screen=screen, color_scheme=scheme)
    page = ada.page
    await page.add_init_script(axe_source)
    await ada.open(f"/game/{game_id}")

    await page.get_by_role("link", name="Review").click()
    await ada.sees("The expert's review")
    review = (await client.game.get_game_review(game_id=game_id, include_text=True)).review
    await expect(page.locator(".review .line")).to_have_count(2)
    sizes = [abs(round(100 * part)) for one in review.swings for part in (one.luck, one.choice)]
    await expect(page.locator(".swing")).to_contain_text(list(map(str, sizes)))
    await expect(page.locator(".mistakes li")).to_have_count(len(review.mistakes))

    first, second = review.mistakes[:2]
    await page.locator(".mistakes button").first.click()
    await ada.reaches(first.version - 1)
    await ada.sees(f"Better: {first.better_label.text}")
    if first.better_action.HasField("place"):
        await marks(page, first.better_action)
    await is_tidy(page)
    await ada.click("Next mistake")
    await page.wait_for_url(f"**/review/{game_id}/{second.version - 1}")
    await page.reload()
    await ada.sees(f"Better: {second.better_label.text}")


async def test_a_review_that_was_asked_for_offline_says_so_and_can_be_had_later(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, await sandbox_game(client, "offline"))
    await client.game.resign_game(game_id=game.id)
    ada = await visit(client=client, socket=False)
    await ada.page.clock.install()
    await ada.open(f"/replay/{game.id}")
    await ada.sees("Was it luck or choice?")

    await ada.page.context.set_offline(True)
    await ada.click("Review this game")
    await ada.sees("Waiting for the server…")

    async def given_up():
        await ada.page.clock.fast_forward("00:11")
        return await ada.page.get_by_text("You are offline. The review needs").count()

    await wait_until(given_up, "the page to give up")
    await ada.page.context.set_offline(False)
    await ada.click("Try again")
    await ada.sees("The expert's review")
    ada.forgive("ERR_INTERNET_DISCONNECTED")


async def test_the_expert_is_chosen_with_a_ruleset_that_describes_itself(visit, new_guest):
    client = await new_guest("Ada")
    offers = {one.name: one.description for one in (await client.game.list_rulesets()).rulesets}
    ada = await visit(client=client)
    await ada.open("/")

    await ada.click("Choose your bots")
    await expect(ada.page.locator(".about-rules")).to_have_text(offers["standard"])
    await ada.page.locator("[name=ruleset]").select_option("tabletop")
    await expect(ada.page.locator(".about-rules")).to_have_text(offers["tabletop"])
    await ada.page.get_by_label("Skill").select_option(label="Expert")
    await ada.click("Start the game")

    await ada.sees("Sage bot")
