import pytest
from playwright.async_api import expect

from brewhouse.record import Verdict
from brewhouse.tournament.audit import audit_archive
from tests.web.events import Event, rule
from tests.web.visitor import DESKTOP

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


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

    await bob.open("/how-to-play")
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
    findings = audit_archive(await olive.download("Download the archive", tmp_path))
    assert (findings.verdict, findings.problem) == (Verdict.SOUND, "")
    assert findings.games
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


async def test_a_series_calls_its_players_to_each_game_and_shows_its_score(
    visit, new_guest, make_admin
):
    admin, rival = await make_admin(await new_guest("Ada")), await new_guest("Bob")
    event = await Event.create(admin, cardboard=False, games_per_series=3)
    for player, name in ((admin, "Ada"), (rival, "Bob")):
        await event.call("register_for_tournament", by=player, name=name)
    game_id = (await event.call("start_round", round=1)).tournament.your_game_id
    for player in (admin, rival):
        await player.game.join_game(game_id=game_id, entropy=bytes(16))
    ada = await visit(client=admin)
    await ada.open(f"/game/{game_id}")
    await ada.game_id()
    await rival.game.resign_game(game_id=game_id)
    await ada.sees("Your next tournament game is ready.")
    await ada.open(event.path)
    await ada.sees("game 2 of 3")
    await expect(ada.page.locator(".entry .mine")).to_contain_text("1 won")
