import asyncio

import pytest

from brewhouse.v1.app_pb2 import Audience
from brewhouse_server.clock import system_clock
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.gateway.wire import refused
from tests.support.waiting import wait_until


@pytest.fixture
async def provider():
    async with LoopbackProvider(system_clock) as provider:
        yield provider


@pytest.fixture
async def gateway(extra_gateway, provider):
    return await extra_gateway(oidc_issuers=[provider.issuer], oidc_audiences=[CLIENT_ID])


@pytest.fixture
def proof(cast, provider):
    async def make(**claims):
        nonce = (await cast.client().player.create_nonce()).nonce
        return {"nonce": nonce, "id_token": provider.id_token(nonce, **claims)}

    return make


async def test_a_guest_links_an_identity_and_signs_in_with_it_on_another_device(
    cast, gateway, proof
):
    phone, tablet = await cast.player(gateway=gateway), cast.client(gateway)
    first = await proof()
    with refused("IDENTITY_NOT_LINKED"):
        await tablet.player.sign_in(**first)
    await phone.player.link_identity(**first)
    account = (await phone.player.link_identity(**first)).account
    assert [identity.subject for identity in account.identities] == ["ada"]

    with refused("NONCE_INVALID"):
        await tablet.player.sign_in(**first)
    tablet.adopt(await tablet.player.sign_in(**await proof()))
    assert tablet.player_id == phone.player_id

    devices = (await tablet.player.get_account()).account.devices
    assert [device.current for device in devices] == [False, True]
    await tablet.player.sign_out(device_id=devices[0].id)
    with refused("REFRESH_TOKEN_INVALID"):
        await phone.player.get_account()


async def test_an_identity_has_one_player_until_it_is_unlinked_or_deleted(cast, gateway, proof):
    first, second = await cast.player(gateway=gateway), await cast.player(gateway=gateway)
    (identity,) = (await first.player.link_identity(**await proof())).account.identities
    contested = await proof()
    with refused("IDENTITY_TAKEN"):
        await second.player.link_identity(**contested)
    await second.player.unlink_identity(identity=identity)
    assert (await second.player.sign_in(**contested)).player.id == first.player_id

    assert not (await first.player.unlink_identity(identity=identity)).account.identities
    await second.player.link_identity(**await proof(sub="ada"))
    await second.player.link_identity(**await proof(sub="a-rare-subject"))
    await second.player.delete_account()
    with refused("IDENTITY_NOT_LINKED"):
        await first.player.sign_in(**await proof())
    stored = await cast.everything_stored("gateway:identity:*")
    assert second.player_id.encode() not in stored
    assert b"a-rare-subject" not in await cast.everything_stored(f"*{second.player_id}*")


async def test_an_app_accepts_its_own_audiences_and_reaches_only_its_own_players(
    cast, gateway, provider, proof
):
    developer = await cast.player(gateway=gateway)
    audiences = [Audience(issuer=provider.issuer, client_id="mine")]
    mine = (await developer.app.register_app(display_name="Mine")).app.id
    copycat = await developer.app.register_app(display_name="Copycat", audiences=audiences)
    player = await cast.player(gateway=gateway, app_id=mine)
    for audience in (CLIENT_ID, "mine"):
        with refused("ID_TOKEN_INVALID"):
            await player.player.link_identity(**await proof(aud=audience))

    await developer.app.update_app(app_id=mine, new_audiences={"audiences": audiences})
    await player.player.link_identity(**await proof(aud="mine"))
    with refused("IDENTITY_NOT_LINKED"):
        await player.player.sign_in(**await proof(aud="mine"), app_id=copycat.app.id)
    reply = await player.player.sign_in(**await proof(aud="mine"), app_id=mine)
    assert reply.player.id == player.player_id
    with refused("NONCE_INVALID"):
        await player.player.sign_in(
            id_token=provider.id_token("my own", aud="mine"), nonce="my own", app_id=mine
        )


async def test_an_account_deleted_while_it_links_leaves_no_identity_behind(cast, gateway, provider):
    player = await cast.player(gateway=gateway)
    nonce = (await player.player.create_nonce()).nonce
    provider.answering.clear()
    linking = asyncio.ensure_future(
        player.player.link_identity(id_token=provider.id_token(nonce), nonce=nonce)
    )
    await wait_until(lambda: provider.fetches)
    await player.player.delete_account()
    provider.answering.set()
    with refused("PLAYER_NOT_FOUND"):
        await linking
    assert player.player_id.encode() not in await cast.everything_stored("gateway:identity:*")


async def test_parallel_links_cannot_pass_the_limit_on_identities(cast, gateway, proof):
    player, other = await cast.player(gateway=gateway), await cast.player(gateway=gateway)
    proofs = [await proof(sub=f"person {number}") for number in range(10)]
    links = (player.player.link_identity(**each) for each in proofs)
    outcomes = await asyncio.gather(*links, return_exceptions=True)
    assert len((await player.player.get_account()).account.identities) == 5
    left_out = [number for number, each in enumerate(outcomes) if isinstance(each, Exception)]
    assert [outcomes[number].reason for number in left_out] == ["ACCOUNT_FULL"] * 5
    await other.player.link_identity(**await proof(sub=f"person {left_out[0]}"))


async def test_a_sign_in_can_be_repeated_until_it_is_used(cast, gateway, proof):
    phone, tablet = await cast.player(gateway=gateway), cast.client(gateway)
    await phone.player.link_identity(**await proof())
    request = await proof()
    lost, repeat = [await tablet.player.sign_in(**request) for _ in range(2)]
    assert lost.refresh_token == repeat.refresh_token
    tablet.adopt(repeat)
    assert len((await tablet.player.get_account()).account.devices) == 2
    with refused("NONCE_INVALID"):
        await phone.player.sign_in(**request)


async def test_a_browser_is_offered_the_providers_that_answer(cast, extra_gateway, provider):
    async with LoopbackProvider(system_clock) as away:
        away.down, issuers = True, [away.issuer, provider.issuer]
        clients = [f"{issuer}=web" for issuer in issuers]
        gateway = await extra_gateway(oidc_issuers=issuers, oidc_web_clients=clients)
        [offered] = (await cast.client(gateway).player.get_sign_in_options()).providers
    query = "response_type=id_token&scope=openid+profile&client_id=web&response_mode=fragment"
    assert offered.authorization_url == f"{provider.issuer}/authorize?{query}"
    assert not (await cast.client().player.get_sign_in_options()).ListFields()
