"""An organiser's forms, from a new event to its first round."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.web.events import Event, pick_entrant, rule

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

DESCRIPTION = "Bring <b>dice</b>.\nDoors open at six."


def _ms(*moment):
    return int(datetime(*moment, tzinfo=UTC).timestamp() * 1000)


async def _opened_event(visitor, organiser, name):
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text(name)
    return Event(organiser, visitor.page.url.rsplit("/", 1)[1])


async def test_an_event_is_created_edited_staffed_copied_and_started(visit, new_guest, make_admin):
    admin, member = await make_admin(await new_guest("Olive")), await new_guest("Mia")
    await member.player.set_handle(handle=(handle := f"mia{uuid4().hex[:8]}"))
    olive = await visit(client=admin, timezone_id="Asia/Tokyo", locale="en-GB")
    page = olive.page

    await olive.open("/tournaments")
    await olive.click("New tournament")
    await page.get_by_label("Name", exact=True).fill("Club night")
    await olive.fill("Description", DESCRIPTION)
    await olive.fill("Start time (Asia/Tokyo)", "2090-03-01T19:30")
    for label, choice in (("Format", "League"), ("Tables of", "2"), ("Unit: Time limit", "days")):
        await page.get_by_label(label).select_option(choice)
    numbers = {"Check-in window": 20, "Time limit": 7, "Top cut": 4, "Games in a series": 3}
    for label, number in (numbers | {"Most players": 8, "Rounds of late entry": 1}).items():
        await page.get_by_role("spinbutton", name=label).fill(str(number))
    for label in ("third place", "Unlisted", "cardboard"):
        await page.get_by_label(label).check()
    await olive.click("Open for entries")
    event = await _opened_event(olive, admin, "Club night")
    made = (await event.view()).settings
    assert made.start_time_ms == _ms(2090, 3, 1, 10, 30)
    assert (made.check_in_seconds, made.round_seconds) == (1200, 7 * 86_400)
    assert (made.games_per_series, made.late_entry_rounds) == (3, 1)
    assert made.third_place
    await olive.sees("1 Mar 2090, 19:30 GMT+9")
    assert await page.locator(".description").inner_text() == DESCRIPTION
    await olive.sees("takes 7 rounds")

    await olive.click("Edit the event")
    await olive.fill("Rounds, unless", "7")
    meanwhile = {
        "settings": {"break_seconds": 5},
        "update_mask": {"paths": ["settings.break_seconds"]},
    }
    await event.call("update_tournament", **meanwhile)
    await olive.click("Save")
    await expect(page.locator(".advice")).to_have_count(0)
    made.rounds, made.break_seconds = 7, 5
    assert (await event.view()).settings == made

    for staff in ("Judges", "Co-organisers"):
        await olive.click(staff)
        await olive.fill("Handle", f"@{handle}")
        await olive.click("Add")
        await expect(page.locator("dialog li")).to_contain_text("Mia")
        await olive.click("Close")
    view = await event.view()
    assert view.judge_ids == view.co_organiser_ids == [member.player_id]

    await olive.click("Copy to a new date")
    await page.get_by_label("Name", exact=True).fill("Next club night")
    await olive.fill("Start time", "2090-03-08T19:30")
    await olive.click("Open for entries")
    copy = await _opened_event(olive, admin, "Next club night")
    made.start_time_ms = _ms(2090, 3, 8, 10, 30)
    assert (await copy.view()).settings == made
    await olive.open("/tournaments")
    await expect(page.get_by_label("Your events").locator("b")).to_have_text(
        ["Next club night", "Club night"]
    )
    await expect(page.get_by_label("Events", exact=True)).not_to_contain_text("lub night")

    event = await Event.create(admin, 3, max_players=3, check_in_required=True)
    await olive.open(event.path)
    await olive.click("Enter a member")
    await olive.fill("Handle", handle)
    await olive.click("Enter them")
    await olive.sees("Mia is on the waiting list.")
    await pick_entrant(olive, "Mia")
    await rule(olive, "Admit")
    await expect(page.locator(".standings")).not_to_contain_text("waiting list")
    await event.call("check_in", entrant=1)
    await olive.click("Start round 1")
    await olive.sees("This leaves out 2 players who did not check in.")
    assert (await event.view()).round_number == 0
    await olive.click("Yes, start")
    await expect(page.locator(".pairing bdi")).to_have_count(2)
