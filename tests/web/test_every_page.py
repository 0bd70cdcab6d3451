import pytest

from tests.web.tour import set_the_stage
from tests.web.visitor import AXE, DESKTOP, PHONE, SIDEWAYS

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]

NAME = "<img src=x onerror=alert(1)><b>Seat 2</b> &amp; $& Ada"
# What to click on a page to bring up more of it.
DEEPER = {
    "lobby": [".way"],
    "board": [".held.usable", ".space.lit:has(.final)", ".seat .total"],
    "friends": [".calling"],
    "tournament": [".pairing button"],
    "bracket": ["text=Edit the event"],
}


async def test_a_name_is_text_nothing_overflows_and_axe_finds_nothing_serious(
    visit, new_guest, make_admin, axe_source
):
    host = await make_admin(await new_guest(NAME))
    pages = await set_the_stage(host, await new_guest("Bob"), NAME)
    faults = []

    for screen, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        visitor = await visit(client=host, screen=screen, color_scheme=scheme)
        page = visitor.page
        await page.add_init_script(axe_source)
        for title, (path, sign) in pages.items():
            await visitor.open(path)
            await page.locator(sign).first.wait_for()
            if title not in ("guide", "friends"):
                await visitor.sees(NAME)
            for selector in [None, *DEEPER.get(title, [])]:
                if selector:
                    await page.locator(selector).first.click()
                    await page.locator("dialog[open], .space.lit, [data-confirm]").first.wait_for()
                faults += [f"{title}, {scheme}: {fault}" for fault in await page.evaluate(AXE)]
            if await page.evaluate(SIDEWAYS):
                faults.append(f"{title} is wider than {screen['width']} pixels")
            assert await page.locator("img[onerror]").count() == 0

    assert not faults, "\n".join(faults)


async def test_axe_finds_nothing_serious_on_the_way_in_and_does_see_a_fault(visit, axe_source):
    visitor = await visit()
    page = visitor.page
    await page.add_init_script(axe_source)

    async def check():
        for scheme in ("dark", "light"):
            await page.emulate_media(color_scheme=scheme)
            assert await page.evaluate(AXE) == []

    for path, sign in (
        ("/join/ABCDEF", "No table has that code"),
        ("/account", "Start as a guest"),
        ("/tournaments", "Get my id"),
        ("/replay/unknown", "This game is private"),
    ):
        await visitor.open(path)
        await visitor.sees(sign)
        await check()
    await visitor.open("/")
    await visitor.click("Find players")
    await visitor.click("Join the queue")
    await visitor.sees("Looking for players")
    await check()
    await visitor.click("Leave the queue")
    await visitor.sees("My games")

    await page.evaluate("() => document.body.append(document.createElement('button'))")
    assert len(await page.evaluate(AXE)) == 1
