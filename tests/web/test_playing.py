import base64
import random

import pytest
from playwright.async_api import expect

from brewhouse.record import verify
from brewhouse.record.receipts import read_receipts
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.pieces_pb2 import CHARACTER_WARDEN, Choice
from tests.web.games import next_turn, play_until, sandbox_game, sensible, submit
from tests.web.visitor import PHONE

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

# The page's entropy goes into every roll.
REPEATABLE_RANDOM_BYTES = "{ let calls = 0; crypto.getRandomValues = (all) => all.fill(++calls); }"
MOST_GAMES = 40
CLAIMING = {"claim", "KIND_CLAIM"}


def must_place(game):
    return game.legal_actions[0].HasField("place")


async def entries_of(client, game_id):
    return (await client.game.list_entries(game_id=game_id)).entries


async def test_a_newcomer_is_playing_a_bot_after_one_click(visit):
    ada = await visit()
    await ada.open("/")
    await ada.fill("Your name", "Ada")
    await ada.click("Play a bot")

    await ada.sees("You must place a die.")
    await expect(ada.page.locator(".seat h2")).to_have_text(["Ada", "Bramble bot"])
    await ada.page.get_by_role("link", name="Play", exact=True).click()
    await ada.sees("Your move")


async def test_a_whole_game_is_played_by_clicking_and_its_proof_taken_home(
    visit, new_guest, tmp_path
):
    client = await new_guest("Ada")
    reply = await client.game.create_sandbox_game(request_id="whole", seed=b"a whole game")
    game_id = reply.game.id
    ada = await visit(client=client)
    page = ada.page
    await page.add_init_script(REPEATABLE_RANDOM_BYTES)
    await ada.open(f"/game/{game_id}")

    # It knows only what the page shows: it clicks an answer, a glowing space or a die.
    choices = [".options [data-action]", ".space.lit:not(.costly)", ".held:enabled"]
    while True:
        await page.locator('.dock.yours[aria-busy="false"], .result').wait_for()
        if await page.locator(".result").count():
            break
        offered = [each for each in map(page.locator, choices) if await each.count()]
        await offered[0].first.click()

    await expect(page.locator(".sources tbody th")).to_have_text(
        ["Forests", "Potions", "Creatures", "VP tokens", "Leftovers"]
    )
    totals = await page.locator(".sources tfoot td").all_inner_texts()
    await page.get_by_role("link", name="Replay").click()
    record = await ada.download("Download the record", tmp_path)
    receipts = read_receipts(await ada.download("Download my receipts", tmp_path))
    report = verify(record, receipts=receipts)
    assert (report.sound, report.game_id) == (True, game_id)
    assert totals == [str(standing.score) for standing in report.result.standings]
    assert [(kept.receipt.version, len(kept.entropy)) for kept in receipts] == [
        (2, 32),
        (report.version, 0),
    ]

    await page.go_back()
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
    ada = await visit(client=client, screen=PHONE)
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
                await ada.make(game, index)
                entries = await entries_of(client, game.id)
                assert entries[game.version].content.action == actions[index]
                wanted -= features(game, actions[index])
            else:
                await submit(client, game, towards(wanted, game, ruleset, chance))
            game = await next_turn(client, game.id)
        if game.legal_actions:
            await client.game.resign_game(game_id=game.id)
        if not wanted:
            break

    assert wanted == set()


async def test_a_double_click_makes_one_move_and_a_reload_returns_to_the_game(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "double"))
    ada = await visit(client=client)
    moves = []
    ada.page.on("request", lambda sent: "SubmitAction" in sent.url and moves.append(sent))
    await ada.open(f"/game/{game_id}")
    await ada.reaches(game.version)

    await ada.page.locator(".held").first.dblclick()
    await ada.page.locator(".village .space.lit").first.dblclick()
    await expect(ada.page.locator(".held")).to_have_count(5)
    await ada.page.reload()

    await ada.reaches((await next_turn(client, game_id)).version)
    assert len(moves) == 1
    await expect(ada.page.locator(".connection")).to_have_text("Live")


async def test_a_move_whose_reply_is_lost_is_made_once(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "lost reply"))
    ada = await visit(client=client)

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await ada.page.route("**/SubmitAction", lose_the_reply, times=1)
    await ada.open(f"/game/{game_id}")
    async with ada.page.expect_response("**/SubmitAction") as repeated:
        await ada.make(game, 0)

    assert (await (await repeated.value).json())["entry"]["version"] == game.version + 1
    sent = (await repeated.value).request.post_data_json
    assert base64.b64decode(sent["expectedHash"]) == game.hash
    ada.forgive("ERR_FAILED")


async def test_a_tab_that_has_slept_opens_its_stream_again(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "sleep"))
    ada = await visit(client=client)
    await ada.page.clock.install()
    await ada.open(f"/game/{game_id}")
    await ada.reaches(game.version)

    async with ada.page.expect_response("**/WatchGame"):
        await ada.page.clock.fast_forward("05:00")
    await submit(client, game, 0)

    await ada.reaches((await next_turn(client, game_id)).version)


async def test_a_refusal_is_shown_in_words(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "refusal"))
    ada = await visit(client=client)

    async def move_elsewhere_first(route):
        await submit(client, game, 1)
        await route.continue_()

    await ada.page.route("**/SubmitAction", move_elsewhere_first)
    await ada.open(f"/game/{game_id}")
    async with ada.page.expect_response("**/SubmitAction") as refused:
        await ada.make(game, 0)

    refusal = await (await refused.value).json()
    assert refusal["code"] == "aborted"
    await expect(ada.page.get_by_role("alert")).to_have_text(refusal["message"])
    ada.forgive("status of 409")


async def test_a_die_is_placed_with_the_keyboard_alone(visit, new_guest):
    client = await new_guest("Ada")
    game = await next_turn(client, game_id := await sandbox_game(client, "keyboard"))
    ada = await visit(client=client)
    keyboard, focused = ada.page.keyboard, ada.page.locator(":focus")
    await ada.open(f"/game/{game_id}")
    await ada.reaches(game.version)

    for _ in range(60):
        await keyboard.press("Shift+Tab")
        if await ada.page.locator(".held:focus").count():
            break
    await keyboard.press("Enter")
    await expect(focused).to_contain_class("lit")
    await keyboard.press("Escape")
    await expect(ada.page.locator(".space.lit")).to_have_count(0)
    await expect(focused).to_contain_class("held")
    await keyboard.press("Enter")
    space = int(await focused.get_attribute("data-space"))
    await keyboard.press("Enter")

    await expect(ada.page.locator(f'[data-space="{space}"] .die')).not_to_have_count(0)
    assert (await entries_of(client, game_id))[game.version].content.action.place.space == space


async def test_a_held_die_lights_exactly_its_legal_places(visit, new_guest):
    client = await new_guest("Ada")
    game_id = await sandbox_game(client, "lights", bots=3, characters=True)
    game = await play_until(
        client, game_id, lambda game: game.version > 25 and must_place(game), random.Random(1)
    )
    # With motion, as most people have it: the bots' moves are then shown one at a time.
    ada = await visit(client=client, reduced_motion="no-preference")
    await ada.open(f"/game/{game_id}")
    await ada.reaches(game.version)

    for die in game.board.seats[game.your_seat].pool:
        await ada.page.locator(f'[data-die="{die.id}"]').click()
        lit = await ada.page.locator(".space.lit").evaluate_all(
            "spaces => spaces.map(space => Number(space.dataset.space))"
        )
        assert set(lit) == {a.place.space for a in game.legal_actions if a.place.face == die.face}

    later = await play_until(
        client, game_id, lambda view: view.version > game.version + 5, random.Random(1)
    )
    await ada.reaches(later.version)
    await expect(ada.page.locator(".space.touched")).not_to_have_count(0)


async def test_a_replay_steps_scrubs_plays_and_links_to_any_version(visit, new_guest):
    client = await new_guest("Ada")
    game_id = await sandbox_game(client, "replay")
    game = await play_until(client, game_id, lambda _: False, random.Random(1))
    ada = await visit(client=client)

    await ada.open(f"/replay/{game_id}/30")
    await ada.reaches(30)
    await ada.click("Step forward")
    await ada.reaches(31)
    await ada.page.keyboard.press("ArrowLeft")
    await ada.reaches(30)
    await ada.page.get_by_label("Version").fill(str(game.version - 2))
    await ada.reaches(game.version - 2)
    await expect(ada.page).to_have_url(f"{ada.server}/#/replay/{game_id}/{game.version - 2}")
    await ada.click("Play")
    await ada.reaches(game.version)

    await expect(ada.page.locator(".result")).to_be_visible()
    by_seat = sorted(game.result.standings, key=lambda standing: standing.seat)
    await expect(ada.page.locator(".chart .row > span")).to_have_text(
        [f"Ada {by_seat[0].score}", f"Bramble bot {by_seat[1].score}"]
    )
    await expect(ada.button("Download my receipts")).to_have_count(0)
