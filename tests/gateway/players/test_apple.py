"""Sign in with Apple, against a stand-in."""

from unittest import mock

import pytest
from yarl import URL

from brewhouse.ids import new_id
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_server.clock import system_clock
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider, apple_key
from tests.gateway.wire import refused
from tests.support.push_service import PushService


@pytest.fixture
async def apple():
    async with LoopbackProvider(system_clock) as provider:
        yield provider


@pytest.fixture
async def gateway(extra_gateway, apple, tmp_path):
    key, file = apple_key(), tmp_path / "key.p8"
    file.write_text(key["private_key"])
    return await extra_gateway(
        oidc_issuers=[apple.issuer],
        oidc_web_clients=[f"{apple.issuer}={CLIENT_ID}"],
        apple_issuer=apple.issuer,
        apple_key_file=file,
        apple_key_id=key["key_id"],
        apple_team_id=key["team_id"],
        webhook_allow_http=True,
        webhook_networks=["127.0.0.1"],
    )


@pytest.fixture
def proof(cast, apple):
    async def make(subject="ada", code_for="ada"):
        nonce = (await cast.client().player.create_nonce()).nonce
        code = apple.authorization_code(code_for) if code_for else None
        token = apple.id_token(nonce, sub=subject)
        return {"nonce": nonce, "id_token": token, "authorization_code": code}

    return make


async def test_a_link_needs_the_persons_own_code_and_unlinking_revokes(cast, gateway, apple, proof):
    ada = await cast.player(gateway=gateway)
    [offered] = (await ada.player.get_sign_in_options()).providers
    assert URL(offered.authorization_url).query["response_type"] == "code id_token"
    unknown = await proof() | {"authorization_code": {"code": "unknown"}}
    for wrong in (await proof(code_for=None), await proof(code_for="bo"), unknown):
        with refused("AUTHORIZATION_CODE_INVALID"):
            await ada.player.link_identity(**wrong)
    apple.refresh_tokens.clear()

    right = await proof()
    await ada.player.link_identity(**right)
    [identity] = (await ada.player.link_identity(**right)).account.identities
    apple.down = True
    with refused("PROVIDER_UNAVAILABLE"):
        await ada.player.unlink_identity(identity=identity)
    apple.down = False
    [token] = apple.refresh_tokens
    await ada.player.unlink_identity(identity=identity)
    assert not apple.refresh_tokens
    assert token.encode() not in await cast.everything_stored(f"*{ada.player_id}*")


async def test_an_apps_own_key_revokes_an_identity_that_was_linked_before_it_had_one(
    cast, gateway, apple, proof
):
    owner = await cast.player(gateway=gateway)
    audiences = [{"issuer": apple.issuer, "client_id": CLIENT_ID}]
    app_id = (await owner.app.register_app(display_name="App", audiences=audiences)).app.id
    ada = await cast.player(gateway=gateway, app_id=app_id)
    await ada.player.link_identity(**await proof(code_for=None))
    with refused("BAD_REQUEST"):
        await owner.app.set_apple_key(app_id=app_id, key=apple_key() | {"private_key": "No key"})
    with refused("APP_NOT_FOUND"):
        await ada.app.set_apple_key(app_id=app_id, key=apple_key())
    await owner.app.set_apple_key(app_id=app_id, key=apple_key())
    assert "PRIVATE KEY" not in (await owner.player.export_my_data()).document

    await ada.player.sign_in(**await proof(), app_id=app_id)
    assert apple.refresh_tokens
    await ada.player.delete_account()
    assert not apple.refresh_tokens
    await owner.player.delete_account()
    assert b"PRIVATE KEY" not in await cast.everything_stored(f"*{app_id}*")


async def test_a_deletion_goes_ahead_while_apple_is_away_and_revokes_later(
    cast, gateway, apple, proof, monkeypatch
):
    ada = await cast.player(gateway=gateway)
    await ada.player.link_identity(**await proof())
    apple.down, really_delete = True, PersonalData.delete
    with mock.patch.object(PersonalData, "delete", autospec=True) as delete:
        delete.side_effect = really_delete
        await ada.player.delete_account()
    assert await cast.store.call("ZADD", keys.ERASURES, "XX", "CH", "+inf", ada.player_id)
    assert await Accounts(cast.store).find(ada.player_id) is None
    assert apple.refresh_tokens

    # The stack's own gateway knows no Apple, so only this one may find the erasure due.
    async def take_due(*_, **__):
        return [ada.player_id]

    apple.down = False
    monkeypatch.setattr("brewhouse_gateway.players.personal_data.take_due", take_due)
    await delete.call_args.args[0].sweep()
    assert not apple.refresh_tokens


async def test_an_export_has_and_a_deletion_takes_all_that_makes_an_account_last(
    cast, gateway, apple, proof
):
    name, handle = f"name{new_id()}", new_id()[:20]
    ada = await cast.player(name, gateway=gateway)
    friend, asker, asked = [await cast.player() for _ in range(3)]
    for one, other in ((ada, friend), (friend, ada), (asker, ada), (ada, asked)):
        await one.friend.add_friend(player_id=other.player_id)
    table = (await friend.table.challenge_player(player_id=ada.player_id)).table
    await ada.friend.set_invite_policy(policy="INVITE_POLICY_FRIENDS")
    await ada.player.set_handle(handle=handle)
    await ada.player.link_identity(**await proof())
    await ada.player.create_device_code()
    await ada.player.create_recovery_code()
    async with PushService() as service:
        endpoint = (await service.subscribe(ada)).subscription.endpoint
        hashes = [c.hash for c in (await Accounts(cast.store).get(ada.player_id)).codes.values()]
        secrets, shown = [*apple.refresh_tokens, *hashes], [name, handle, endpoint]
        exported = (await ada.player.export_my_data()).document
        stored = (await cast.everything_stored("[gm]*")).decode()
        await ada.player.delete_account()

    others = [each.player_id for each in (friend, asker, asked)]
    for wanted in (*shown, *others, table.id, "recovery_code_time_ms", "INVITE_POLICY_FRIENDS"):
        assert wanted in exported
    assert [each for each in secrets if each in exported or each not in stored] == []
    stored = (await cast.everything_stored("[gm]*")).decode()
    assert [each for each in (*shown, *secrets) if each in stored] == []
    assert not apple.refresh_tokens
    own_keys = [key.decode() async for key in cast.store.scan(f"[gm]*{ada.player_id}*")]
    # The feed files the deletion under the bare id.
    assert [key for key in own_keys if ":changes:" not in key] == [keys.account(ada.player_id)]
    for pattern in ("gateway:{members}*", "gateway:code:*", "gateway:handle:*", "m*friend*"):
        assert ada.player_id.encode() not in await cast.everything_stored(pattern)
