from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

import brewhouse_web
from brewhouse.client import Credential
from brewhouse.record import read_receipts, verify
from tests.client.fairness import operators
from tests.client.fairness.test_honest_play import SLOW, seated
from tests.game.games import GAME_ID
from tests.sdk.make_vectors import FOLDER
from tests.web.visitor import PHONE

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

VERIFIER = Path(brewhouse_web.__file__).with_name("vendor") / "verifier.html"


async def test_a_game_that_is_rewritten_leaves_a_banner_with_the_proof(visit, tmp_path):
    async with (operator := operators.ResignsForThem()).serving() as url:
        victim = SimpleNamespace(credential=Credential("token", "token", operators.VICTIM))
        ada = await visit(url, client=victim)
        await ada.open(f"/game/{GAME_ID}")
        await ada.finish_turn()
        await ada.page.reload()
        await ada.may_act()
        await ada.open("/how-to-play")
        await operator.list_rulesets(None, None)
        await ada.open(f"/game/{GAME_ID}")
        await ada.sees("This game can't be trusted")

        await ada.open("/how-to-play")
        await ada.page.reload()
        await expect(ada.page.locator(".alarm")).to_contain_text("The server changed this game")
        receipts = read_receipts(await ada.download("Download my proof", tmp_path))
        await ada.click("Put away")
        await ada.click("Yes, put it away")
        await expect(ada.page.locator(".alarm")).to_have_count(0)
        await ada.page.close()
    assert verify(operator.record(), receipts=receipts).verdict == "unsound"


async def test_a_slow_game_asks_and_only_the_device_that_pledged_joins(visit, new_guest):
    client, bo = await new_guest("Ada"), await new_guest("Bo")
    game_id = await seated(client, bo, settings=SLOW)
    ada, second = await visit(client=client), await visit(client=client)
    await ada.open(f"/game/{game_id}")
    await ada.click("Yes, I'll come back")
    await ada.sees("The game is dealt once everyone is here")
    await ada.open("/how-to-play")
    await bo.game.join_game(game_id=game_id, entropy=bytes(16))
    await second.open(f"/game/{game_id}")
    await second.sees("You began to join on another device")
    await ada.open(f"/game/{game_id}")
    await second.sees("made on another device")

    await bo.game.resign_game(game_id=game_id)
    for device, words in ((ada, "nobody chose its dice"), (second, "it isn't proven")):
        await device.click("Check this game")
        await device.sees(words)


async def test_a_player_who_pledged_keeps_their_seat_on_another_page(visit, new_guest):
    client, bo = await new_guest("Ada"), await new_guest("Bo")
    game_id = await seated(client, bo)
    ada = await visit(client=client)
    await ada.open(f"/game/{game_id}")
    await ada.sees("The game is dealt once everyone is here")
    await ada.page.evaluate("location.hash = '#/how-to-play'")
    await expect(ada.page.get_by_text("Waiting for the players")).to_have_count(0)
    await bo.game.join_game(game_id=game_id, entropy=bytes(16))
    await ada.sees("Your game is starting")
    assert (await bo.game.get_game(game_id=game_id)).game.HasField("board")


async def test_the_stand_alone_verifier_works_from_disk_with_no_network(browser, tmp_path):
    page = await (await browser.new_context(viewport=PHONE, offline=True)).new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.goto(VERIFIER.as_uri())
    await expect(page.locator("main")).to_contain_text("only brewhouse verify shows")

    record = (FOLDER / "pledged.jsonl").read_text()
    (windows := tmp_path / "saved.txt").write_text(record, "utf-16", newline="\r\n")
    (huge := tmp_path / "huge.jsonl").write_bytes(b" " * (33 << 20))
    for files, words in [
        ([windows, "pledged.receipts.jsonl", "pledged.keys.json"], "nobody chose its dice"),
        (["rewritten.receipts.jsonl", "rewritten.jsonl"], "This game fails the check"),
        (["other-cards.jsonl"], "not the built-in standard"),
        (["cut-short.jsonl"], "cut short or damaged, at entry 5"),
        (["README.md"], "It is not a game record"),
        ([huge], "It is too large"),
    ]:
        await page.set_input_files("#files", [FOLDER / file for file in files])
        await expect(page.locator("#given, #reports").filter(has_text=words)).to_have_count(1)
        assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        await page.get_by_role("button", name="Start again").click()
    assert requests == [VERIFIER.as_uri()]
