"""The installed client. Pushes are handed to it, since real push services are out of reach."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.async_api import expect

from brewhouse.ids import new_id
from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway.webhooks.sender import body_of
from tests.gateway.stage import ExtraGateway
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

SUBSCRIBE = """PushManager.prototype.subscribe = async () => ({
    endpoint: location.origin + "/push",
    getKey: (name) => new Uint8Array(name === "auth" ? 16 : %s).buffer,
})"""
SHOWN = "async () => (await registration.getNotifications()).map((n) => [n.body, n.data.url])"


async def test_it_installs_starts_offline_and_shows_a_push_with_its_page_closed(
    stack, visit, new_guest
):
    client = await new_guest("Ada")
    key = generate_private_key(SECP256R1()).public_key()
    gateway = ExtraGateway(stack, webhook_allow_http=True, webhook_networks=["127.0.0.1"])
    async with gateway.running():
        ada = await visit(
            gateway.http_url, client=client, service_workers="allow", permissions=["notifications"]
        )
        page, context = ada.page, ada.page.context
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        await page.add_init_script(SUBSCRIBE % json.dumps(list(point)))
        await ada.open("/account")
        await ada.click("Turn notifications on")
        await ada.sees("even with this page closed")
        assert (await client.player.get_account()).account.devices[0].gets_push
        devtools = await context.new_cdp_session(page)
        faults = (await devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}

        async def all_is_kept():
            return await page.evaluate(
                """async () => {
                    const urls = performance.getEntriesByType("resource").map(({ name }) => name);
                    const files = ["./", ...urls.filter((url) => /\\.(js|css|svg)$/.test(url))];
                    const kept = await Promise.all(files.map((url) => caches.match(url)));
                    return kept.every(Boolean);
                }"""
            )

        await wait_until(all_is_kept, "the files to be kept")
        assert ada.errors == []
    await page.goto("about:blank")
    await ada.open("/")
    await expect(page.get_by_label("My games")).to_contain_text("Offline")
    await page.goto("about:blank")
    ada.forgive("net::ERR_", "WebSocket", "Manifest")

    registrations = []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda e: registrations.append(e))
    await devtools.send("ServiceWorker.enable")
    (registration,) = (await wait_until(lambda: registrations))[0]["registrations"]
    target = {"origin": gateway.http_url, "registrationId": registration["registrationId"]}
    link = f"{gateway.http_url}/#/as/{client.player_id}/game/abc"
    for kind, words in (
        ("your_turn", "It is your move."),
        ("time_low", "Your time is running out."),
    ):
        notice = Notice(id=new_id(), player_id=client.player_id, **{kind: {"game_id": "abc"}})
        message = {**target, "data": body_of(notice).decode()}
        await devtools.send("ServiceWorker.deliverPushMessage", message)

        async def alone_on_show(words=words):
            return await context.service_workers[-1].evaluate(SHOWN) == [[words, link]]

        await wait_until(alone_on_show, "the notification")
