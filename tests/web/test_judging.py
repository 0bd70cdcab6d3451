"""A judge's mistakes and corrections, on cardboard."""

import re
import zipfile

import pytest
from playwright.async_api import expect

from brewhouse.record import Verdict
from brewhouse.tournament.audit import audit_archive
from tests.support.waiting import wait_until
from tests.web.events import Event, confirm, pick_entrant, rule
from tests.web.visitor import DESKTOP

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def test_a_league_is_previewed_reseated_corrected_and_ended_early(
    visit, new_guest, make_admin, tmp_path
):
    admin = await make_admin(await new_guest("Olive"))
    event = await Event.create(admin, 4, format="TOURNAMENT_FORMAT_LEAGUE", rounds=3)
    olive = await visit(client=admin, screen=DESKTOP)
    page = olive.page
    title, seated = page.locator("#round"), page.locator(".pairing bdi")
    await olive.open(event.path)

    await olive.click("Preview round 1")
    await olive.click("Yes, make the draw")
    await expect(title).to_have_text("Round 1, as planned")
    await olive.click("Reseat round 1")
    for name, table, seat in (("P4", 1, 1), ("P1", 1, 2), ("P2", 2, 1), ("P3", 2, 2)):
        await olive.fill(f"{name}'s table", str(table))
        await olive.fill(f"{name}'s seat", str(seat))
    await confirm(olive)
    await expect(seated).to_have_text(["P4", "P1", "P2", "P3"])
    await olive.click("Start round 1")
    await expect(title).to_have_text("Round 1")
    for number in (2, 3):
        await olive.click("Later")
        await expect(title).to_have_text(f"Round {number}, as planned")

    await event.play(1)
    await event.call("start_round", round=2)
    for heading in ("Round 2", "Round 1"):
        await olive.click("Earlier")
        await expect(title).to_have_text(heading)
    await event.set_result(1, 1, [4, 1])
    first_seat = page.locator(".pairing li").first
    await expect(first_seat).to_contain_text(re.compile(r"P4\s+60 VP\s+1st"))

    await olive.click("Rulings")
    latest = page.locator(".rulings li").first
    await expect(latest).to_contain_text(re.compile(r"P4 \(#4\) with 60.*by Olive", re.DOTALL))
    await latest.get_by_role("button", name="Revert").click()
    await confirm(olive)
    await expect(first_seat).to_contain_text("2nd")

    await pick_entrant(olive, "P3")
    await olive.click("Rename")
    await olive.fill("New name", "Pia")
    await confirm(olive)
    await rule(olive, "Call time")
    await rule(olive, "Unpair round 2")
    await rule(olive, "Finish early")
    await olive.sees("Final standings")
    await expect(page.locator(".standings")).to_contain_text("Pia")

    standings = (await olive.download("Standings as CSV", tmp_path)).read_text()
    assert all(entrant.player_id in standings for entrant in (await event.view()).entrants)
    archive = await olive.download("Download the archive", tmp_path)
    findings = audit_archive(archive)
    assert (findings.verdict, findings.problem) == (Verdict.SOUND, "")
    with zipfile.ZipFile(archive) as files:
        log = files.read("tournament.jsonl").decode()
    assert "Pia" in log
    assert "For the test" not in log


async def test_a_ruling_that_is_sent_again_after_a_reload_applies_once(
    visit, new_guest, make_admin
):
    admin = await make_admin(await new_guest("Olive"))
    by_post = {"time_control": {"correspondence": {"days_per_turn": 1}}}
    event = await Event.create(admin, 2, game=by_post, round_seconds=86_400)
    limit_ms = (await event.call("start_round", round=1)).tournament.round_end_time_ms
    olive = await visit(client=admin, socket=False)

    async def add_two_days():
        await olive.page.locator(".pairing button").click()
        await olive.click("Add time")
        await olive.page.get_by_role("spinbutton", name="Time to add").fill("2")
        await olive.fill("Reason", "A holiday")
        await olive.click("Make the ruling")

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await olive.page.route("**/MakeRuling", lose_the_reply)
    await olive.open(event.path)
    await olive.sees("Time left: 23h")
    await add_two_days()
    await wait_until(event.rulings, "the ruling to arrive")
    await olive.page.reload()
    await olive.page.unroute_all(behavior="ignoreErrors")
    await add_two_days()
    await olive.sees("It was sent again, and counts once")
    assert (await event.view()).round_end_time_ms == limit_ms + 2 * 86_400_000

    await add_two_days()
    await olive.sees("Time left: 4d")
    olive.forgive("net::ERR_")
