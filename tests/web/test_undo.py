import pytest
from playwright.async_api import expect

from brewhouse.v1.game_pb2 import SubmitActionsRequest
from tests.web.games import entries_of, next_turn, preview, sandbox_game, submit
from tests.web.visitor import DESKTOP, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

SPACES = "spaces => spaces.map(space => Number(space.dataset.space))"


async def openings(client, game):
    """The indexes of the free placements that can be undone, and of those that are final."""
    final = (await preview(client, game)).final_indexes
    free = [n for n, each in enumerate(game.legal_actions) if not each.place.pay]
    return [n for n in free if n not in final], [n for n in free if n in final]


def die_placed_by(visitor, action):
    return visitor.page.locator(f'.space.unsent[data-space="{action.place.space}"] .die')


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_draft_is_undone_redone_reloaded_and_sent_after_one_question(
    visit, new_guest, screen
):
    client = await new_guest("Ada")
    game = await next_turn(client, await sandbox_game(client, "undo"))
    (first, second, *_), finals = await openings(client, game)
    actions = game.legal_actions
    ada = await visit(client=client, screen=screen)
    page, draft = ada.page, ada.page.get_by_role("group", name="Your draft")
    await ada.open(f"/game/{game.id}")
    await ada.may_act()

    await page.locator(".held").first.dblclick()
    face = game.board.seats[0].pool[0].face
    locked = await page.locator(".space:not(.costly):has(.final)").evaluate_all(SPACES)
    assert set(locked) == {actions[n].place.space for n in finals if actions[n].place.face == face}
    await page.keyboard.press("Escape")

    await ada.choose(game, first)
    await expect(die_placed_by(ada, actions[first])).to_be_visible()
    await expect(draft).to_contain_text("Not sent yet")
    await ada.click("Undo")
    await expect(page.locator(".held")).to_have_count(6)
    await ada.click("Redo")
    await expect(page.locator(".held")).to_have_count(5)
    await page.keyboard.press("Control+z")
    await expect(draft).to_have_count(0)
    await page.keyboard.press("Control+Shift+z")
    await expect(draft).to_have_count(1)
    await page.reload()
    await expect(die_placed_by(ada, actions[first])).to_be_visible()
    await ada.click("Undo")

    takes_a_lead = next(n for n in finals if actions[n].place.face <= 3)
    await ada.choose(game, takes_a_lead)
    await ada.sees("This can't be undone.")
    await expect(draft).to_contain_text("Ada places")
    await expect(draft).to_contain_text("nobody → Ada")
    await expect(ada.button("Confirm")).to_be_in_viewport(ratio=1)
    await ada.click("Undo")
    assert len(await entries_of(client, game.id)) == game.version

    await ada.choose(game, second)
    await ada.may_act()
    await page.locator(".options [data-action]").first.click()
    await expect(draft.locator(".changes")).to_contain_text("Ada: 0 → 1 VP")
    await ada.button("Confirm").dblclick()
    await expect(draft).to_have_count(0)
    (sent,) = ada.sent(SubmitActionsRequest)
    made = (await entries_of(client, game.id))[game.version :][:2]
    assert [entry.content.action for entry in made] == [actions[second], sent.actions[1]]

    await page.get_by_label("Ask before a final move").uncheck()
    await page.reload()
    await expect(page.get_by_label("Ask before a final move")).not_to_be_checked()
    game = await next_turn(client, game.id)
    await ada.choose(game, (await openings(client, game))[1][0])
    await expect(page.locator(".game")).not_to_have_attribute("data-version", str(game.version))


async def test_offline_the_board_draws_and_what_is_shown_is_what_is_sent(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, await sandbox_game(client, "undo"))
    (first, *_), (chosen, *others) = await openings(client, game)
    ada = await visit(client=client)
    page, draft = ada.page, ada.page.get_by_role("group", name="Your draft")
    await ada.open(f"/game/{game.id}")
    await ada.choose(game, first)
    await expect(page.locator(".held")).to_have_count(5)
    fetched = []
    page.on("request", lambda request: "/art/" in request.url and fetched.append(request.url))

    await page.context.set_offline(True)
    await ada.sees("You are offline")
    await ada.click("Undo")
    await ada.click("Rules")
    drawn = "icons => icons.map(icon => icon.getBBox().width > 0)"
    assert set(await page.locator("dialog use").evaluate_all(drawn)) == {True}
    await ada.click("Close")
    await page.locator(".village").evaluate("village => village.classList.add('night')")
    assert await page.locator(".village > header").evaluate(
        """async (header) => {
            const src = getComputedStyle(header).backgroundImage.slice(5, -2);
            return Object.assign(new Image(), { src }).decode().then(() => true);
        }"""
    )

    await ada.choose(game, chosen)
    await expect(draft).to_contain_text("Not sent yet")
    shown = await draft.inner_text()
    await page.locator(".held").last.click()
    await page.locator(f'[data-space="{game.legal_actions[others[-1]].place.space}"]').click()
    await page.keyboard.press("Escape")
    assert await draft.inner_text() == shown
    picked = await page.locator(".space.picked").evaluate_all(SPACES)
    assert picked == [game.legal_actions[chosen].place.space]

    await page.context.set_offline(False)
    await ada.click("Confirm")
    await expect(draft).to_have_count(0)
    made = (await entries_of(client, game.id))[game.version]
    assert (made.content.action, fetched) == (game.legal_actions[chosen], [])
    ada.forgive("net::ERR_")


async def test_a_lost_reply_makes_one_move_and_a_refusal_is_shown_in_words(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, await sandbox_game(client, "undo"))
    ada = await visit(client=client, socket=False)

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await ada.page.route("**/SubmitActions", lose_the_reply, times=1)
    await ada.open(f"/game/{game.id}")
    await ada.choose(game, (await openings(client, game))[1][0])
    await ada.click("Confirm")
    await expect(ada.page.locator(".game")).not_to_have_attribute("data-version", str(game.version))
    game = await next_turn(client, game.id)
    await ada.reaches(game.version)
    assert len(game.board.seats[0].pool) == 5
    await expect(ada.page.locator(".toast")).to_have_count(0)

    async def move_elsewhere_first(route):
        await submit(client, game, 0)
        await route.continue_()

    await ada.page.route("**/SubmitActions", move_elsewhere_first)
    await ada.choose(game, (await openings(client, game))[1][-1])
    await ada.click("Confirm")
    await expect(ada.page.locator(".toast")).to_contain_text("moved on")
    ada.forgive("ERR_FAILED", "status of 409")


async def test_the_page_warns_of_an_unsent_draft_when_time_is_low_or_it_is_left(visit, new_guest):
    client = await new_guest("Ada")
    ada = await visit(client=client)
    await ada.open("/nowhere")
    clock = {"live": {"bank_seconds": 32}}
    game = await next_turn(client, await sandbox_game(client, "undo", time_control=clock))
    await ada.open(f"/game/{game.id}")
    await ada.choose(game, (await openings(client, game))[0][0])

    await ada.sees("Time is running out, and your move is not sent!")
    await ada.click("Undo")
    await expect(ada.page.locator(".warning")).to_have_count(0)
    await ada.click("Redo")
    await ada.open("/how-to-play")
    await ada.sees("Your move has not been sent")
