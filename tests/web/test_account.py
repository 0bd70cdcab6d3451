"""An account outlives its browser."""

import json
from urllib.parse import urlencode

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from brewhouse_server.clock import system_clock
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.gateway.stage import ExtraGateway

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def sign_in(visitor, code):
    await visitor.open("/account")
    await visitor.fill("A device or recovery code", code)
    await visitor.click("Sign in")


async def code_on_show(visitor):
    code = await visitor.page.locator("dialog .code").inner_text()
    await visitor.click("Close")
    return code


async def test_a_second_device_recovery_an_admins_code_export_and_deletion(
    visit, new_guest, make_admin, tmp_path
):
    phone, tablet = await visit(), await visit()
    await phone.open("/account")
    await phone.fill("Your name", "Ada")
    await phone.click("Start as a guest")
    await phone.click("Sign out")
    await phone.sees("This is your only way into the account.")
    await phone.click("Add a device")
    device_code = await code_on_show(phone)
    await sign_in(tablet, device_code.lower())
    await tablet.sees("You are signed in as Ada.")
    await sign_in(tablet, device_code)
    await tablet.sees("That code is wrong, has expired, or has been used.")

    await tablet.click("Make a recovery code")
    recovery_code = await code_on_show(tablet)
    await tablet.page.locator("li", has_text="Another device").get_by_role("button").click()
    await tablet.click("Yes, sign out")
    await expect(tablet.page.get_by_label("Devices").get_by_role("listitem")).to_have_count(1)
    await phone.page.reload()
    await phone.sees("Start as a guest")
    await sign_in(phone, recovery_code)
    await phone.sees("You have no recovery code.")
    await phone.fill("Your name", "Adah")
    await phone.click("Rename")
    await phone.sees("Saved.")
    document = json.loads((await phone.download("Export my data", tmp_path)).read_text())
    player = document["account"]["player"]
    assert player["display_name"] == "Adah"

    admin = await make_admin(await new_guest())
    await admin.admin.issue_recovery_code(player_id=player["id"])
    await tablet.sees("An admin made a code that signs in to your account")
    await phone.click("Delete my account")
    await phone.page.get_by_label("I understand").check()
    await phone.click("Yes, delete it")
    await phone.sees("Your account is deleted.")
    await tablet.open(f"/player/{player['id']}")
    await tablet.sees("There is no such player.")


async def test_openid_connect_keeps_an_account_and_takes_no_answer_that_was_not_asked_for(
    stack, visit
):
    async def authorize(request):
        asked = request.query
        assert (asked["client_id"], asked["response_type"]) == (CLIENT_ID, "id_token")
        answer = {"state": asked["state"], "id_token": provider.id_token(asked["nonce"], sub="web")}
        raise web.HTTPFound(f"{asked['redirect_uri']}#{urlencode(answer)}")

    pages = web.Application()
    pages.router.add_get("/authorize", authorize)
    async with LoopbackProvider(system_clock) as provider, TestServer(pages) as server:
        provider.configuration["authorization_endpoint"] = str(server.make_url("/authorize"))
        clients = [f"{provider.issuer}={CLIENT_ID}"]
        gateway = ExtraGateway(stack, oidc_issuers=[provider.issuer], oidc_web_clients=clients)
        async with gateway.running():
            phone, tablet = await visit(gateway.http_url), await visit(gateway.http_url)
            await phone.open("/account")
            await phone.fill("Your name", "Ada")
            await phone.click("Start as a guest")
            await phone.click("Link 127.0.0.1")
            await phone.sees("Unlink 127.0.0.1")

            await tablet.open(f"state=guessed&id_token={provider.id_token('guessed')}")
            await tablet.sees("That sign-in was not started here.")
            await tablet.open("/account")
            await tablet.click("Sign in with 127.0.0.1")
            await expect(tablet.page.locator("h1")).to_have_text("Ada")
            for visitor in (phone, tablet):
                visitor.hosts.remove(f"{server.host}:{server.port}")
                await visitor.page.close()
