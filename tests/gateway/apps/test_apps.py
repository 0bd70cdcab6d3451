from brewhouse.client import Credential
from brewhouse.ids import new_id
from brewhouse.v1.app_pb2 import Audience
from brewhouse.v1.player_pb2 import ROLE_ADMIN
from brewhouse_gateway.apps.apps import MOST_APPS, MOST_KEYS
from tests.gateway.wire import refused


async def test_an_app_registers_and_its_players_name_it_at_sign_in(cast):
    developer = await cast.player()
    registered = await developer.app.register_app(display_name="Cauldron")
    backend = cast.client(credential=Credential(registered.secret_key))
    assert (await backend.app.get_app()).app == registered.app
    assert list((await developer.app.list_apps()).apps) == [registered.app]

    player = await cast.player(app_id=registered.app.id)
    assert (await player.player.get_account()).account.app_id == registered.app.id
    with refused("ROLE_REQUIRED"):
        await player.app.get_app()
    with refused("APP_NOT_FOUND"):
        await cast.player(app_id=new_id())
    secret = registered.secret_key.rpartition(".")[2]
    assert secret.encode() not in await cast.everything_stored(f"*{registered.app.id}*")


async def test_a_backend_moves_to_a_new_key_before_the_old_one_is_revoked(cast):
    developer = await cast.player()
    old = await developer.app.register_app(display_name="Cauldron")
    new = await developer.app.create_app_key(app_id=old.app.id)
    before, after = (cast.client(credential=Credential(each.secret_key)) for each in (old, new))
    assert len((await before.app.get_app()).app.keys) == 2
    await developer.app.revoke_app_key(app_id=old.app.id, key_id=old.app.keys[0].id)
    assert list((await after.app.get_app()).app.keys) == [new.key]
    with refused("APP_KEY_INVALID"):
        await before.app.get_app()


async def test_a_repeated_registration_makes_one_app_and_replaces_the_lost_secret(cast):
    developer, other = await cast.player(), await cast.player()
    lost, repeat, anothers = [
        await client.app.register_app(display_name="Cauldron", request_id="1")
        for client in (developer, developer, other)
    ]
    assert lost.app == repeat.app
    assert anothers.app.id != lost.app.id
    await cast.client(credential=Credential(repeat.secret_key)).app.get_app()
    with refused("APP_KEY_INVALID"):
        await cast.client(credential=Credential(lost.secret_key)).app.get_app()


async def test_apps_keys_and_issuers_are_bounded(cast):
    developer = await cast.player()
    audience = Audience(issuer="https://id.example", client_id="mine")
    with refused("ISSUER_NOT_TRUSTED"):
        await developer.app.register_app(display_name="App", audiences=[audience])
    for _ in range(MOST_APPS):
        app_id = (await developer.app.register_app(display_name="App")).app.id
    for _ in range(MOST_KEYS - 1):
        await developer.app.create_app_key(app_id=app_id)
    with refused("ACCOUNT_FULL"):
        await developer.app.register_app(display_name="App")
    with refused("ACCOUNT_FULL"):
        await developer.app.create_app_key(app_id=app_id)


async def test_an_admin_can_change_anothers_app_on_the_record(cast):
    developer, admin = await cast.player(), await cast.player(role=ROLE_ADMIN)
    app_id = (await developer.app.register_app(display_name="Rude")).app.id
    assert (
        await admin.app.update_app(app_id=app_id, display_name="Fine")
    ).app.display_name == "Fine"
    act = (await admin.admin.list_admin_acts()).acts[0]
    assert (act.admin_id, act.method) == (admin.player_id, "AppService.UpdateApp")
