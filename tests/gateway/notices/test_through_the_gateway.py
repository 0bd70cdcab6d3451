"""Notices and webhooks as a phone and an app's backend get them from the real services."""

import contextlib
import json

import pytest
from grpc import StatusCode

from brewhouse.client import CallError, Credential
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM
from brewhouse.v1.webhook_pb2 import DELIVERY_STATE_DELIVERED, DELIVERY_STATE_FAILED, DeliveryState
from brewhouse_cli.tournament.demo import make_admin
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import system_clock
from brewhouse_server.store import Store
from tests.gateway.wire import refused
from tests.support.push_service import ALLOW_LOOPBACK, PushService
from tests.support.stacks import InspectableStack, metric
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def own_stack():
    with InspectableStack(settings=ALLOW_LOOPBACK) as stack:
        yield stack


class App:
    @classmethod
    @contextlib.asynccontextmanager
    async def on(cls, stack):
        app = cls()
        async with contextlib.AsyncExitStack() as app._clients:
            app._stack = stack
            app.id = ""
            app.owner = await app.new_player()
            registered = await app.owner.app.register_app(display_name="An app")
            app.id = registered.app.id
            app.backend = await app._client(credential=Credential(registered.secret_key))
            yield app

    async def new_player(self):
        client = await self._client()
        await client.sign_in_as_guest(app_id=self.id)
        return client

    async def deliveries(self, state):
        pages = self.backend.webhook.list_deliveries.pages(state=state, page_size=2)
        return [delivery async for page in pages for delivery in page.deliveries]

    def store(self):
        return self._clients.enter_async_context(Store(self._stack.redis_settings))

    def _client(self, **options):
        return self._clients.enter_async_context(self._stack.client(**options))


async def next_notice(stream):
    async for message in stream:
        if message.HasField("notice"):
            return message.notice
    raise AssertionError("The stream ended.")


async def bot_game(client):
    return (await client.table.create_bot_game(opponents=[BOT_LEVEL_RANDOM])).game_id


async def test_a_player_hears_of_a_match_a_turn_and_the_end(new_guest):
    ada = await new_guest()
    async with contextlib.aclosing(ada.notice.watch_notices()) as stream:
        game_id = await bot_game(ada)
        assert (await next_notice(stream)).match_found.game_id == game_id
        await ada.game.join_game(game_id=game_id, entropy=bytes(16))
        turn = (await next_notice(stream)).your_turn
        view = (await ada.game.get_game(game_id=game_id, at_version=turn.version)).game
        assert view.board.turn.seat_to_act == view.your_seat
        await ada.game.resign_game(game_id=game_id)
        assert len((await next_notice(stream)).game_over.result.standings) == 2


async def test_an_invitation_reaches_its_guest(new_guest):
    ada, bo = await new_guest(), await new_guest(grpc=True)
    table = (await ada.table.create_table()).table
    await ada.table.invite_to_table(table_id=table.id, player_id=bo.player_id)
    async with contextlib.aclosing(bo.notice.watch_notices()) as stream:
        invitation = (await next_notice(stream)).invitation
    assert (invitation.table_id, invitation.from_player_id) == (table.id, ada.player_id)
    await ada.table.leave_table(table_id=table.id)


async def test_by_default_a_webhook_must_be_public_and_https(stack, receiver):
    async with App.on(stack) as app:
        for url in (receiver.url, receiver.url.replace("http", "https")):
            with pytest.raises(CallError) as refusal:
                await app.backend.webhook.set_webhook(url=url)
            assert refusal.value.reason == "WEBHOOK_URL_REFUSED"
        with pytest.raises(CallError) as refusal:
            await app.backend.webhook.get_webhook()
        assert refusal.value.code is StatusCode.NOT_FOUND


async def test_a_receiver_gets_all_that_it_missed_while_it_was_down(own_stack, receiver):
    async with App.on(own_stack) as app:
        secret = (await app.backend.webhook.set_webhook(url=receiver.url)).webhook.secret
        await receiver.stop()
        ada = await app.new_player()
        async with contextlib.aclosing(ada.notice.watch_notices()) as stream:
            await bot_game(app.owner)  # who is no player of the app's
            for _ in range(2):
                await ada.game.resign_game(game_id=await bot_game(ada))
            told = [await next_notice(stream) for _ in range(4)]

            async def all_have_failed():
                pending = await app.deliveries("DELIVERY_STATE_PENDING")
                return len([each for each in pending if each.last_problem]) == len(told)

            await wait_until(all_have_failed)
            await own_stack.restart(own_stack.gateways[0])
            await wait_until(lambda: metric(own_stack.gateways[0], "brewhouse_webhook_lag_seconds"))
            await receiver.start()
            await bot_game(ada)
            told.append(await next_notice(stream))

        assert len({notice.id for notice in told}) == 5
        await wait_until(lambda: set(receiver.ids) >= {notice.id for notice in told})
        assert {(event["data"]["id"], event["type"]) for event in receiver.verified(secret)} == {
            (notice.id, f"notice.{notice.WhichOneof('kind')}") for notice in told
        }
        assert secret not in own_stack.logs()


async def test_notices_are_exported_and_a_deletion_leaves_only_word_of_itself(own_stack, receiver):
    async with App.on(own_stack) as app:
        secret = (await app.backend.webhook.set_webhook(url=receiver.url)).webhook.secret
        ada = await app.new_player()
        player_id, game_id = ada.player_id, await bot_game(ada)
        await wait_until(lambda: app.deliveries(DELIVERY_STATE_DELIVERED))
        [exported] = json.loads((await ada.player.export_my_data()).document)["notices"]
        assert exported["match_found"]["game_id"] == game_id

        await ada.player.delete_account()
        await wait_until(lambda: b"account_deleted" in receiver.requests[-1][0])
        event = receiver.verified(secret)[-1]
        assert (event["type"], event["data"]["playerId"]) == ("notice.account_deleted", player_id)
        left = [each for state in DeliveryState.values() for each in await app.deliveries(state)]
        assert {each.notice.WhichOneof("kind") for each in left} <= {"account_deleted"}


async def test_a_browser_is_pushed_to_only_at_an_address_that_is_allowed(own_stack, new_guest):
    async with App.on(own_stack) as app, PushService() as service:
        browser = await service.subscribe(app.owner)
        game_id = await bot_game(app.owner)
        assert (await browser.next_push()).event["data"]["matchFound"]["gameId"] == game_id
        assert (await app.owner.player.get_account()).account.devices[0].gets_push

        on_a_usual_server = await new_guest()
        for scheme in ("http:", "https:"):
            service.origin = service.origin.replace("http:", scheme)
            with refused("WEBHOOK_URL_REFUSED"):
                await service.subscribe(on_a_usual_server)


@pytest.fixture
async def admin(own_stack):
    async with own_stack.client() as admin:
        await make_admin(own_stack, admin)
        yield admin


@pytest.mark.parametrize("sanction", ["ban", "revocation"])
async def test_a_sanctioned_app_hears_nothing_more(own_stack, admin, receiver, sanction):
    async with App.on(own_stack) as app:
        await app.backend.webhook.set_webhook(url=receiver.url)
        receiver.status = 503
        receiver.answering.clear()
        ada = await app.new_player()
        await bot_game(ada)
        await wait_until(lambda: receiver.ids)
        stored = Webhooks(await app.store(), system_clock)

        if sanction == "ban":
            await admin.admin.ban_player(player_id=app.owner.player_id, reason="Spying.")
        else:
            [key] = (await app.backend.app.get_app()).app.keys
            await admin.app.revoke_app_key(app_id=app.id, key_id=key.id)
        with refused("ACCOUNT_BANNED" if sanction == "ban" else "APP_KEY_INVALID"):
            await app.deliveries(DELIVERY_STATE_FAILED)
        async with contextlib.aclosing(ada.notice.watch_notices()) as stream:
            await bot_game(ada)
            for _ in range(2):
                await next_notice(stream)
        receiver.answering.set()

        async def given_up():
            return (await stored.page(app.id, DELIVERY_STATE_FAILED, 10, None))[0]

        [withheld] = await wait_until(given_up, "the waiting delivery to be withheld")
        assert receiver.ids == [withheld.notice.id]

        receiver.status = 204
        await admin.admin.unban_player(player_id=app.owner.player_id)
        await app.owner.app.create_app_key(app_id=app.id)
        game_id = await bot_game(ada)
        await wait_until(lambda: game_id.encode() in receiver.requests[-1][0])


async def test_an_admin_deletes_a_webhook_on_the_record(own_stack, admin, receiver):
    async with App.on(own_stack) as app:
        await app.backend.webhook.set_webhook(url=receiver.url)
        await admin.webhook.delete_app_webhook(app_id=app.id)
        with refused("WEBHOOK_NOT_SET"):
            await app.backend.webhook.get_webhook()
        assert app.id in (await admin.admin.list_admin_acts()).acts[0].request
        with refused("APP_NOT_FOUND"):
            await admin.webhook.delete_app_webhook(app_id="misspelt")
