"""What the board shows, in a game and in its replay."""

import random

import pytest
from playwright.async_api import expect

from tests.web.games import play_until, sandbox_game

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

THINGS = ":is(.table, .seats, .dock) :is(.icon, .picture, .points, .clock, .tag):not(.prompt *)"
MEANINGS = {
    ".status h1 button": "A round ends when",
    ".score-strip button": "VP tokens",
    ".forest .control": "To lead, have more top dice",
    ".space:has(.die)": "die goes on",
    ".supply": "closes an empty Forest space",
    "#market button": "you may brew one",
    "#piles button": "a pile for each season",
    ".shelf .card": "Pay the ingredients",
    ".seat h2 button": "colour and shape",
    ".seat .clock": "runs until the move has been sent",
    ".pool": "places one of its dice",
    ".holdings button": "A Berry pays",
    ".tally": "claimed",
    ".chip:has-text('Character')": "A Character is an ability",
    ".chip:has-text('VP tokens')": "Each is 1 VP",
}
# Presses the right arrow to the end, and gives each step's sentence. Painting would only cost time.
STEP_THROUGH = """async (last) => {
    const told = [];
    document.body.hidden = true;
    const shown = () => Number(document.querySelector(".game").dataset.version);
    for (let version = shown(); version <= last; version += 1) {
        while (shown() !== version) await new Promise((resolve) => setTimeout(resolve));
        told.push(document.querySelector(".last-move").textContent.trim());
        const press = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
        document.body.dispatchEvent(press);
    }
    document.body.hidden = false;
    return told;
}"""


def has_everything(game):
    tokens = any(seat.score.tokens for seat in game.board.seats)
    return tokens and game.legal_actions[0].HasField("place") and len(game.board.seats[0].pool) < 5


async def test_everything_explains_itself_and_a_held_die_lights_its_legal_places(visit, new_guest):
    client = await new_guest("Ada")
    game_id = await sandbox_game(client, "lights", bots=2, characters=True)
    game = await play_until(client, game_id, has_everything, random.Random(1))
    ada = await visit(client=client)
    page = ada.page
    await ada.open(f"/game/{game_id}")
    await ada.may_act()

    mute = "things => things.filter(thing => !thing.closest('button')).map(it => it.outerHTML)"
    assert await page.locator(THINGS).evaluate_all(mute) == []
    for number, (selector, meaning) in enumerate(MEANINGS.items()):
        thing = page.locator(selector).first
        await (thing.tap() if number % 2 else thing.press("Enter"))
        await expect(page.locator("dialog")).to_contain_text(meaning)
        await page.keyboard.press("Escape")

    for die in game.board.seats[game.your_seat].pool:
        await page.locator(f'[data-die="{die.id}"]').click()
        lit = await page.locator(".space.lit").evaluate_all(
            "spaces => spaces.map(space => Number(space.dataset.space))"
        )
        assert set(lit) == {a.place.space for a in game.legal_actions if a.place.face == die.face}

    # With motion, as most people have it, the bots' moves are shown one at a time.
    await page.emulate_media(reduced_motion="no-preference")
    later = await play_until(
        client, game_id, lambda view: view.version > game.version + 3, random.Random(1)
    )
    await ada.reaches(later.version)
    await expect(page.locator(".space.touched")).not_to_have_count(0)


async def test_a_replay_tells_every_step_from_any_seat_and_a_stranger_is_told_why_not(
    visit, new_guest
):
    client = await new_guest("Ada")
    game_id = await sandbox_game(client, "replay", ruleset="tabletop")
    game = await play_until(client, game_id, lambda _: False, random.Random(1))
    ada = await visit(client=client)
    page = ada.page

    await ada.open(f"/replay/{game_id}")
    await ada.reaches(2)
    told = await page.evaluate(STEP_THROUGH, game.version)
    assert len(told) == game.version - 1
    assert all(sentence.endswith(".") for sentence in told)

    late = game.version - 2
    await page.get_by_label("Version").fill(str(late))
    await ada.reaches(late)
    # A score has a + while its seat's Potions are hidden.
    for choice, hidden in (
        ("Bramble bot", ["Ada"]),
        ("All hands open", []),
        ("Ada", ["Bramble bot"]),
    ):
        await page.get_by_label("Seen by").select_option(label=choice)
        await expect(page.locator(".seat:has(.score:has-text('+')) h2")).to_have_text(hidden)
    await expect(page).to_have_url(f"{ada.server}/#/replay/{game_id}/{late}/seat/1")
    await page.reload()
    await expect(page.get_by_label("Seen by")).to_have_value("0")
    await ada.click("Step forward")
    await ada.click("Play")
    await ada.reaches(game.version)

    await expect(page.locator(".result")).to_be_visible()
    by_seat = sorted(game.result.standings, key=lambda standing: standing.seat)
    await expect(page.locator(".chart .row > span")).to_have_text(
        [f"Ada {by_seat[0].score}", f"Bramble bot {by_seat[1].score}"]
    )
    await expect(ada.button("Download my receipts")).to_have_count(0)

    stranger = await visit()
    for kind in ("replay", "game"):
        await stranger.open(f"/{kind}/{game_id}")
        await stranger.sees("This game is private, or does not exist")
        await stranger.page.get_by_role("link", name="Find a game to play or watch").click()
        await stranger.sees("Join or watch")
