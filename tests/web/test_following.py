"""What a tournament's players and its room see."""

import pytest
from playwright.async_api import expect

from brewhouse.v1.notice_pb2 import Notice
from tests.gateway.stage import ExtraGateway
from tests.web.events import Event

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

PROJECTOR = {"width": 1280, "height": 720}
WHOLLY_IN_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
    const [box, frame] = [each, each.closest(".pages")].map((one) => one.getBoundingClientRect());
    return box.left >= frame.left - 2 && box.right <= frame.right + 2
        && box.bottom <= Math.min(frame.bottom, innerHeight) + 2;
}).map((each) => each.querySelector("h3, bdi").textContent)"""
IN_WORDS = """async (topics) => {
    const { aboutNotice } = await import("./js/waiting/notice-words.js");
    return topics.map((topic) => aboutNotice("tournamentNews", { topic, round: 1 }).words);
}"""


async def test_the_projector_shows_every_table_in_turn_and_outlasts_an_outage(
    stack, visit, new_guest, make_admin
):
    event = await Event.create(await make_admin(await new_guest("Olive")), 60)
    table = (await event.call("start_round", round=1)).tournament.round.tables[0]
    gateway = ExtraGateway(stack)
    async with gateway.running():
        room = await visit(gateway.http_url, screen=PROJECTOR)
        page = room.page
        await page.clock.install()
        await room.open(f"{event.path}/projector")
        await page.locator(".pairing").first.hover()
        tables, players = set(), set()
        for _ in range(15):
            tables.update(await page.evaluate(WHOLLY_IN_SIGHT, ".pairing"))
            players.update(await page.evaluate(WHOLLY_IN_SIGHT, "tbody tr"))
            if (len(tables), len(players)) == (30, 60):
                break
            await page.clock.fast_forward(8000)
        assert (len(tables), len(players)) == (30, 60)
    await room.sees("Reconnecting")
    await event.set_result(1, 1, [seat.entrant for seat in table.seats])
    gateway.stop.clear()
    async with gateway.running():
        await expect(page.locator(".pairing.finished")).to_have_count(1)
        await page.close()
    room.forgive("net::ERR_", "WebSocket")


async def test_a_player_is_told_the_truth_and_follows_the_bracket(visit, new_guest, make_admin):
    admin, client = await make_admin(await new_guest("Olive")), await new_guest("Ada")
    knockout = {"format": "TOURNAMENT_FORMAT_KNOCKOUT", "third_place": True}
    event = await Event.create(admin, 7, check_in_required=True, **knockout)
    await event.call("register_for_tournament", by=client, name="Ada")
    for entrant in range(1, 8):
        await event.call("check_in", entrant=entrant)
    await event.call("start_round", round=1, hold=True)
    ada, olive = await visit(client=client), await visit(client=admin)
    page = ada.page
    await olive.open("/how-to-play")
    await ada.open(event.path)

    await ada.click("Check in")
    await ada.sees("See a judge")
    await olive.sees("A latecomer waits for a judge")
    await event.call("make_ruling", ruling={"admit": {"entrant": 8}}, reason="Just in time")
    await event.call("start_round", round=1)
    first = page.locator(".page > *").first
    await expect(first).to_contain_text("You are at table")
    await expect(first.locator(".pairing bdi")).to_have_text(["P1", "Ada"])

    def stage(title):
        return page.get_by_label(title, exact=True).locator("bdi")

    await expect(stage("Quarter-finals")).to_have_count(8)
    await expect(stage("Final")).to_have_count(0)
    for number in (1, 2, 3):
        await event.play(number)
    await expect(page.get_by_label("Final", exact=True)).to_contain_text("1st")
    await expect(first).to_contain_text("Your place: 5th")
    assert sorted(await stage("Final").all_inner_texts()) == ["P1", "P2"]
    assert sorted(await stage("Third place").all_inner_texts()) == ["P3", "P4"]
    await stage("Third place").first.scroll_into_view_if_needed()
    await expect(stage("Third place").first).to_be_in_viewport()
    assert await page.evaluate("document.documentElement.scrollWidth") == 360

    topics = Notice.TournamentNews.Topic.keys()
    assert len(set(await page.evaluate(IN_WORDS, topics))) == len(topics)
