"""The browser discards no sign-in, since a guest's is the only key to the account."""

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from brewhouse.record.receipts import read_receipts
from tests.tournament.event import Event
from tests.web.games import sandbox_game

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


@pytest.fixture
async def ada(visit):
    visitor = await visit(socket=False)
    await visitor.open("/how-to-play")
    await visitor.page.evaluate(
        'import("./js/players/sign-in.js").then((it) => it.signInAs("Ada"))'
    )
    return visitor


async def switch_to(visitor, name):
    await visitor.open("/")
    async with visitor.page.expect_navigation():
        await visitor.page.locator("button", has_text="Switch to").filter(has_text=name).click()


async def name_on_the_server(visitor):
    return await visitor.page.evaluate(
        """async () => {
            const { myAccount } = await import("./js/players/sign-in.js");
            return (await myAccount()).player.displayName;
        }"""
    )


async def test_each_entry_code_keeps_every_earlier_sign_in(stack, ada):
    async with Event(stack) as event:
        await event.create(rounds=1)
        rows = [{"name": "Bea"}, {"name": "Cyd"}]
        for code in (await event.calls.import_roster(tournament_id=event.id, rows=rows)).codes:
            await ada.open(f"/enter/{code.code}")
            await ada.click("Enter")
            await ada.sees("You are checked in")
    for name in ("Ada", "Bea", "Cyd", "Ada"):
        await switch_to(ada, name)
        assert await name_on_the_server(ada) == name
    ada.forgive("status of 403")


async def test_a_guest_outlasts_another_server_at_the_same_address(ada):
    async def not_known_here(route):
        if "authorization" not in route.request.headers and "Refresh" not in route.request.url:
            await route.continue_()
            return
        reason = {"brewhouse-reason": "TOKEN_INVALID"}
        await route.fulfill(status=401, json={"code": "unauthenticated"}, headers=reason)

    await ada.page.route("**/brewhouse.v1.*/*", not_known_here)
    await ada.open("/")
    await ada.sees("Switch to")
    await ada.page.unroute_all(behavior="wait")
    await switch_to(ada, "Ada")
    assert await name_on_the_server(ada) == "Ada"
    # The lobby was already asking for her games, and asks again with no sign-in.
    ada.forgive("status of 401", "status of 400")


async def test_what_the_first_release_stored_still_works(visit, new_guest, tmp_path):
    client = await new_guest("Ada")
    game_id = await sandbox_game(client, "stored")
    await client.game.resign_game(game_id=game_id)
    receipt = (await client.game.get_receipt(game_id=game_id)).receipt
    session = {
        "player": {"id": client.player_id, "displayName": "Ada"},
        "accessToken": "long expired",
        "refreshToken": client.credential.refresh_token,
        "renewTimeMs": 0,
    }
    stored = {
        "former-session": session,
        "theme": "dark",
        f"receipts.{game_id}": {"latest": MessageToDict(receipt)},
    }
    ada = await visit(stored=stored)

    await ada.open(f"/replay/{game_id}")
    await ada.click("Switch to Ada")
    (kept,) = read_receipts(await ada.download("Download my receipts", tmp_path))

    assert kept.receipt == receipt
    await expect(ada.page.locator("html")).to_have_attribute("data-theme", "dark")
