import pytest
from playwright.async_api import expect

from tests.web.visitor import DESKTOP

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def rule(judge, verb):
    await judge.click(verb)
    await judge.fill("Reason", "For the test")
    await judge.click("Make the ruling")
    await expect(judge.button("Make the ruling")).to_have_count(0)


async def upload(organiser, text):
    roster = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text.encode()}
    await organiser.page.get_by_label("Roster file").set_input_files(roster)
    await organiser.click("Enter these players")


async def test_an_event_runs_from_a_roster_to_final_standings(
    visit, new_guest, make_admin, tmp_path
):
    olive = await visit(client=await make_admin(await new_guest("Olive")), screen=DESKTOP)
    await olive.open("/tournaments")
    await olive.click("New tournament")
    await olive.page.get_by_label("Name", exact=True).fill("Harvest Cup")
    await olive.page.get_by_label("Tables of").select_option("2")
    await olive.fill("Rounds, unless", "2")
    await olive.page.get_by_label("I start each round").check()
    await olive.click("Open for entries")

    await olive.click("Upload a roster")
    await upload(olive, "name\nAda\nAda\n")
    await expect(olive.page.get_by_role("alert")).to_contain_text("3")
    await upload(olive, "name,rating\nAda,1600\n")
    link = await olive.page.locator(".slips small").inner_text()
    await olive.click("Close")

    ada, bob = await visit(), await visit()
    await ada.page.goto(link)
    await ada.click("Enter")
    await ada.sees("You are checked in")
    await bob.page.goto(olive.page.url)
    await bob.fill("Your name in the standings", "Bob")
    await bob.click("Register")
    await bob.click("Check in")
    await bob.sees("You are checked in")

    await olive.click("Start round 1")
    for player in (ada, bob):
        await player.page.get_by_role("link", name="Go to my table").click()
    assert await ada.game_id() == await bob.game_id()
    await rule(olive, "Pause")
    await olive.sees("Round 1, paused")
    await rule(olive, "Resume")
    await olive.page.locator(".pairing button").click()
    await rule(olive, "Add time")
    await ada.sees("Every seat is given 300 s more.")
    await bob.click("Resign")
    await bob.click("Yes, resign")
    await ada.page.get_by_role("link", name="Back to the tournament").click()
    await ada.sees("Wait here for the next round.")

    await olive.click("Start round 2")
    await olive.page.locator(".pairing:not(.finished) button").click()
    await olive.click("Set the result")
    for name, place in (("Ada", "1"), ("Bob", "2")):
        await olive.page.get_by_role("group", name=name).get_by_label("Place").fill(place)
    await olive.fill("Reason", "Bob had to leave")
    await olive.click("Make the ruling")

    await ada.sees("Final standings")
    await expect(ada.page.locator(".standings tbody th bdi")).to_have_text(["Ada", "Bob"])
    await expect(ada.page.locator(".standings tbody th + td")).to_have_text(["6", "0"])
    assert "Ada" in (await olive.download("Standings as CSV", tmp_path)).read_text()
    await olive.click("Rulings")
    await olive.sees("Bob had to leave")


async def test_a_large_field_is_shown_in_pages_that_follow_changes(visit, new_guest, make_admin):
    admin = await make_admin(await new_guest("Olive"))
    calls = admin.tournament
    created = await calls.create_tournament(name="Big", settings={"cardboard": True})
    olive = await visit(client=admin)
    await olive.open(f"/tournament/{created.tournament.id}")
    await olive.click("Upload a roster")
    await olive.fill("Encoding", "utf-8")
    await upload(olive, "name\n" + "".join(f"Player {number}\n" for number in range(1, 61)))
    await olive.sees("The file was read as utf-8.")
    await olive.click("Close")
    await olive.click("Next players")
    names = olive.page.locator(".standings tbody th bdi")
    await expect(names).to_have_text([f"Player {number}" for number in range(51, 61)])
    await calls.make_ruling(tournament_id=created.tournament.id, ruling={"drop": 1}, reason="Ill")
    await expect(names).to_have_text([f"Player {number}" for number in (*range(52, 61), 1)])
