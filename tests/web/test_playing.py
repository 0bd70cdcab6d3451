import random

import pytest
from playwright.async_api import expect

from brewhouse.record import verify
from brewhouse.record.receipts import read_receipts
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import PreviewActionsRequest
from brewhouse.v1.pieces_pb2 import CHARACTER_WARDEN, Choice
from tests.web.games import next_turn, sandbox_game, sensible, submit
from tests.web.proxy import proxy
from tests.web.visitor import MAY_ACT

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

# The page's entropy goes into every roll.
REPEATABLE_ENTROPY = """{
    const random = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (all) => (all.length === 32 ? all.fill(1) : random(all));
}"""
MOST_GAMES = 40
CLAIMING = {"claim", "KIND_CLAIM"}


@pytest.mark.parametrize("upgrades", [True, False], ids=["socket", "no socket"])
async def test_a_newcomer_plays_a_bot_under_a_sub_path(visit, stack, upgrades):
    async with proxy(stack.http_url, upgrades=upgrades) as address:
        ada = await visit(address)
        await ada.open("/")
        await ada.fill("Your name", "Ada")
        await ada.click("Play a bot")

        await ada.sees("You must place a die.")
        await expect(ada.page.locator(".seat h2")).to_have_text(["Ada", "Bramble bot"])
        await ada.finish_turn()
        await ada.may_act()
        await ada.page.get_by_role("link", name="Play", exact=True).click()
        await ada.sees("Your move")
        assert bool(ada.sent(PreviewActionsRequest)) == upgrades
        await ada.page.close()
    if not upgrades:
        ada.forgive("WebSocket")


async def tab_to(visitor, words):
    target = visitor.page.locator(":is(a, button):focus", has_text=words)
    for _ in range(20):
        await visitor.page.keyboard.press("Tab")
        if await target.count():
            return
    raise AssertionError(f"Tab does not reach {words}")


async def test_a_whole_game_is_played_by_keyboard_alone_and_its_proof_taken_home(
    visit, new_guest, tmp_path
):
    client = await new_guest("Ada")
    reply = await client.game.create_sandbox_game(request_id="whole", seed=b"a whole game")
    game_id = reply.game.id
    ada = await visit(client=client)
    page, keyboard = ada.page, ada.page.keyboard
    await page.add_init_script(REPEATABLE_ENTROPY)
    await ada.open(f"/game/{game_id}")
    await ada.may_act()

    await tab_to(ada, "Skip to your move")
    await keyboard.press("Enter")
    await keyboard.press("Enter")
    await expect(page.locator(":focus")).to_contain_class("lit")
    await keyboard.press("Escape")
    await expect(page.locator(".space.lit")).to_have_count(0)
    await expect(page.locator(":focus")).to_contain_class("held")
    # The focus is always on something that takes the game further.
    ready = f"() => document.querySelector('#result:focus, {MAY_ACT}')?.tagName"
    while await (await page.wait_for_function(ready)).json_value() != "H2":
        await keyboard.press("Enter")

    await expect(page.locator(".sources tbody th")).to_have_text(
        ["Forests", "Potions", "Creatures", "VP tokens", "Leftovers"]
    )
    totals = await page.locator(".sources tfoot td").all_inner_texts()
    await tab_to(ada, "Replay")
    await keyboard.press("Enter")
    record = await ada.download("Download the record", tmp_path)
    receipts = read_receipts(await ada.download("Download my receipts", tmp_path))
    report = verify(record, receipts=receipts)
    assert (report.sound, report.game_id) == (True, game_id)
    assert totals == [str(standing.score) for standing in report.result.standings]
    assert (receipts[0].receipt.version, len(receipts[0].entropy)) == (2, 32)
    assert receipts[-1].receipt.version == report.version

    await page.go_back()
    await ada.click("Check this game")
    # Whoever makes a sandbox game gives its seed.
    await ada.sees("No fault was found, but it isn't proven that nobody chose this game's dice.")
    await page.keyboard.press("Escape")
    await ada.click("Rematch")
    await ada.sees("Round 1 of 4")
    assert await ada.game_id() != game_id


def features(game, action):
    """What making this action through the page would show to work."""
    found = {action.WhichOneof("kind")}
    if action.place.pay:
        found.add("a placement with a price")
    if game.board.turn.HasField("choice") and not action.HasField("decline"):
        found.add(Choice.Kind.Name(game.board.turn.choice.kind))
    return found


def towards(wanted, game, ruleset, chance):
    """An action's index: one that opens a wanted choice, or else saves up for a Warden's claim."""
    spaces = [*ruleset.day_spaces, *ruleset.night_spaces, *(c.space for c in ruleset.creatures)]
    opening = {each.id for each in spaces if wanted & set(map(Choice.Kind.Name, each.choices))}
    actions = list(enumerate(game.legal_actions))
    useful = [n for n, action in actions if action.place.space in opening]
    if "claim" in wanted and is_warden(game):
        useful += [n for n, action in actions if not (action.place.pay or action.brew.potion)]
    return chance.choice(useful) if useful else sensible(game, chance)


def is_warden(game):
    return game.board.seats[game.your_seat].character == CHARACTER_WARDEN


async def test_every_kind_of_action_and_choice_is_made_through_the_page(visit, new_guest):
    client = await new_guest("Ada")
    ada = await visit(client=client)
    wanted = {field.name for field in Action.DESCRIPTOR.fields} | set(Choice.Kind.keys()[1:])
    wanted.add("a placement with a price")
    settings = {"ruleset": "tabletop", "characters": True, "level": "BOT_LEVEL_RANDOM"}

    for number in range(MOST_GAMES):
        game = await next_turn(client, await sandbox_game(client, f"kinds {number}", **settings))
        ruleset = (await client.game.get_ruleset(hash=game.ruleset_hash)).ruleset
        chance = random.Random(number)
        while game.legal_actions and (wanted - CLAIMING or (wanted and is_warden(game))):
            actions = game.legal_actions
            if fresh := [n for n, each in enumerate(actions) if features(game, each) & wanted]:
                index = chance.choice(fresh)
                await ada.open(f"/game/{game.id}")
                await ada.choose(game, index)
                await ada.page.locator(f"{MAY_ACT} .unsent-steps").wait_for()
                assert ada.sent(PreviewActionsRequest)[-1].actions == [actions[index]]
                wanted -= features(game, actions[index])
                await ada.open("/nowhere")
            else:
                index = towards(wanted, game, ruleset, chance)
            await submit(client, game, index)
            game = await next_turn(client, game.id)
        if game.legal_actions:
            await client.game.resign_game(game_id=game.id)
        if not wanted:
            break

    assert wanted == set()


async def test_a_tab_that_has_slept_opens_its_stream_again(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "sleep"))
    ada = await visit(client=client, socket=False)
    await ada.page.clock.install()
    await ada.open(f"/game/{game_id}")
    await ada.may_act()

    async with ada.page.expect_response("**/WatchGame"):
        await ada.page.clock.fast_forward("05:00")
    await submit(client, game, 0)

    await ada.reaches((await next_turn(client, game_id)).version)
