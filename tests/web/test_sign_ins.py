"""The browser discards no sign-in, since a guest's is the only key to the account."""

import pytest

from tests.tournament.event import Event

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


@pytest.fixture
async def ada(visit):
    visitor = await visit()
    await visitor.open("/how-to-play")
    await visitor.page.evaluate('import("./js/api/players.js").then((it) => it.signInAs("Ada"))')
    return visitor


async def switch_to(visitor, name):
    await visitor.open("/")
    async with visitor.page.expect_navigation():
        await visitor.page.locator("button", has_text="Switch to").filter(has_text=name).click()


async def name_on_the_server(visitor):
    return await visitor.page.evaluate(
        """async () => {
            const { call } = await import("./js/api/calls.js");
            return (await call("PlayerService/GetAccount")).account.player.displayName;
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
        error = {"code": "unauthenticated", "details": [{"debug": {"reason": "TOKEN_INVALID"}}]}
        await route.fulfill(status=401, json=error)

    await ada.page.route("**/brewhouse.v1.*/*", not_known_here)
    await ada.open("/")
    await ada.sees("Switch to")
    await ada.page.unroute_all(behavior="wait")
    await switch_to(ada, "Ada")
    assert await name_on_the_server(ada) == "Ada"
    # The lobby was already asking for her games, and asks again with no sign-in.
    ada.forgive("status of 401", "status of 400")


async def test_the_one_displaced_guest_of_the_first_release_is_still_offered(ada):
    await ada.page.evaluate(
        """() => {
            const session = localStorage["brewhouse.session"];
            localStorage.clear();
            localStorage["brewhouse.former-session"] = session;
        }"""
    )
    await switch_to(ada, "Ada")
    assert await name_on_the_server(ada) == "Ada"
