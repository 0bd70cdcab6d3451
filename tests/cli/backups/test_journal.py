"""What happened after a backup, and must outlast its restore."""

import gzip
import json
import shutil

import pytest

from brewhouse.client import Credential
from brewhouse.errors import BrewhouseError
from brewhouse.record import download_record, verify
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER, ROLE_PLAYER
from brewhouse_cli.stack.secret_files import (
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)
from brewhouse_server.clock import system_clock
from tests.cli.backups.commands import brewhouse, move, start_game
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.gateway.wire import refused
from tests.stored.make_sample import FOLDER
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

_PEOPLE = "admin", "banned", "pardoned", "deleted", "left", "demoted", "promoted", "rude", "owner"


async def test_every_revocation_stands_after_a_restore(start_stack, tmp_path):
    file, old_dir = tmp_path / "backup.zip", tmp_path / "old"
    async with LoopbackProvider(system_clock) as provider:
        oidc = {"BREWHOUSE_OIDC_ISSUERS": provider.issuer, "BREWHOUSE_OIDC_AUDIENCES": CLIENT_ID}

        async def proof(client):
            nonce = (await client.player.create_nonce()).nonce
            return {"nonce": nonce, "id_token": provider.id_token(nonce)}

        stack, credentials, ids = start_stack(old_dir, settings=oidc), {}, {}

        async def call(who, service, method, **fields):
            async with stack.client(credential=credentials[who]) as client:
                return await getattr(getattr(client, service), method)(**fields)

        async def admin(method, who, **fields):
            return await call("admin", "admin", method, player_id=ids[who], **fields)

        for who in _PEOPLE:
            async with stack.client() as client:
                await client.sign_in_as_guest(f"Secret {who}")
                credentials[who], ids[who] = client.credential, client.player_id
                if who == "owner":
                    (identity,) = (
                        await client.player.link_identity(**await proof(client))
                    ).account.identities
        await brewhouse("admin", "appoint", ids["admin"], "--data-dir", old_dir)
        await admin("set_role", "demoted", role=ROLE_ADMIN)
        apps = {}
        for name in (
            "revoked",
            "deleted hook",
            "removed hook",
            "moved hook",
            "rotated hook",
            "kept hook",
        ):
            audiences = [{"issuer": provider.issuer, "client_id": CLIENT_ID}]
            reply = await call(
                "owner", "app", "register_app", display_name=name, audiences=audiences
            )
            apps[name], credentials[name] = reply.app, Credential(reply.secret_key)
            await call(name, "webhook", "set_webhook", url="https://old.invalid/hook")
        leaked = (await call("rotated hook", "webhook", "get_webhook")).webhook.secret
        used = (await call("owner", "player", "create_recovery_code")).code
        replaced = (await call("rude", "player", "create_recovery_code")).code
        unused = (await call("promoted", "player", "create_recovery_code")).code
        await call("rude", "player", "set_handle", handle="secret_rude")
        await brewhouse("backup", file, "--data-dir", old_dir)
        assert not (old_dir / "redis" / "dump.rdb").exists()

        await admin("ban_player", "banned", reason="Secret reason")
        await admin("ban_player", "pardoned", reason="Secret reason")
        await admin("unban_player", "pardoned")
        await admin("set_role", "demoted", role=ROLE_PLAYER)
        await admin("set_role", "promoted", role=ROLE_PLAYER)
        await admin("set_role", "promoted", role=ROLE_ORGANISER)
        await admin("reset_player_name", "rude")
        await call("deleted", "player", "delete_account")
        await call("left", "player", "sign_out")
        await call("owner", "player", "sign_in_with_code", code=used)
        await call("rude", "player", "create_recovery_code")
        await call("owner", "player", "unlink_identity", identity=identity)
        app = apps["revoked"]
        await call("owner", "app", "revoke_app_key", app_id=app.id, key_id=app.keys[0].id)
        await call("owner", "app", "update_app", app_id=app.id, new_audiences={})
        await call("deleted hook", "webhook", "delete_webhook")
        await call("admin", "webhook", "delete_app_webhook", app_id=apps["removed hook"].id)
        await call("moved hook", "webhook", "set_webhook", url="https://new.invalid/hook")
        await call("rotated hook", "webhook", "rotate_webhook_secret")
        await call("kept hook", "webhook", "set_webhook", url="https://old.invalid/hook")
        # What was acknowledged is in the journal already.
        for child in stack.children:
            child.kill()
        stack.stop()

        output = await brewhouse("restore", file, "--data-dir", tmp_path / "new")
        stack = start_stack(tmp_path / "new", settings=oidc)

        accounts = {
            who: (await admin("inspect_player", who)).account for who in _PEOPLE if who != "deleted"
        }
        assert [who for who, account in accounts.items() if account.banned] == ["banned"]
        assert accounts["demoted"].role == ROLE_PLAYER
        assert accounts["promoted"].role == ROLE_ORGANISER
        assert accounts["rude"].player.display_name.startswith("Guest")
        assert not accounts["rude"].player.handle
        assert not accounts["left"].devices
        for code in (used, replaced):
            with refused("CODE_NOT_FOUND"):
                await call("owner", "player", "sign_in_with_code", code=code)
        back = await call("owner", "player", "sign_in_with_code", code=unused)
        assert back.player.id == ids["promoted"]
        with refused("PLAYER_NOT_FOUND"):
            await admin("inspect_player", "deleted")
        async with stack.client() as client:
            with refused("IDENTITY_NOT_LINKED"):
                await client.player.sign_in(**await proof(client))
    with refused("APP_KEY_INVALID"):
        await call("revoked", "app", "get_app")
    assert not (await call("owner", "app", "update_app", app_id=app.id)).app.audiences
    for name in ("deleted hook", "removed hook", "moved hook"):
        with refused("WEBHOOK_NOT_SET"):
            await call(name, "webhook", "get_webhook")
    assert (await call("rotated hook", "webhook", "get_webhook")).webhook.secret != leaked
    assert (await call("kept hook", "webhook", "get_webhook")).webhook.url
    assert "may have come back" not in output
    journal = "".join(page.read_text() for page in (old_dir / "journal").rglob("*.json"))
    assert not [word for word in ("Secret", "invalid", leaked, "127.0.0.1") if word in journal]

    next(
        page for page in (old_dir / "journal").rglob("*.json") if "banned" in page.read_text()
    ).unlink()
    assert "may have come back" in await brewhouse("restore", file, "--data-dir", tmp_path / "torn")
    shutil.rmtree(old_dir)
    assert "may have come back" in await brewhouse("restore", file, "--data-dir", tmp_path / "bare")


async def test_a_trial_leaves_the_archive_alone_and_rotated_keys_stay_retired(
    start_stack, tmp_path
):
    archive, file, live_dir = tmp_path / "archive", tmp_path / "backup.zip", tmp_path / "live"
    archiving = {"BREWHOUSE_ARCHIVE_URL": str(archive), "BREWHOUSE_ARCHIVE_AFTER_SECONDS": "0"}
    live = start_stack(live_dir, settings=archiving)
    async with live.client() as client:
        await client.sign_in_as_guest("Ada")
        game_id, credential = await start_game(client), client.credential
    await brewhouse("backup", file, "--data-dir", live_dir)

    output = await brewhouse("restore", file, "--data-dir", tmp_path / "trial", **archiving)
    trial = start_stack(tmp_path / "trial", settings=archiving)
    async with trial.client(credential=credential) as client:
        await client.game.resign_game(game_id=game_id)
    live.stop()
    secrets = read_variables(live_dir / "secrets.env")
    rotated = {
        name: new_secrets()[name] for name in ("BREWHOUSE_SIGNING_KEY", "BREWHOUSE_TOKEN_KEYS")
    }
    write_privately(live_dir / "secrets.env", format_variables(secrets | rotated))
    live = start_stack(live_dir, settings=archiving)
    async with live.client(credential=credential) as client:
        await client.play_out(game_id)
        record = await download_record(client, game_id)
        published = {key.id for key in (await client.game.list_keys()).keys}
    await wait_until(lambda: any(archive.rglob(f"{game_id}.*")), "archiving")
    trial.stop()
    live.stop()

    await brewhouse("restore", file, "--data-dir", tmp_path / "real", **archiving)
    real = start_stack(tmp_path / "real", settings=archiving)
    async with real.client(credential=credential) as client:
        restored = await download_record(client, game_id)
        assert verify(restored).sound
        assert restored.splitlines()[1:] == record.splitlines()[1:]
        assert {key.id for key in (await client.game.list_keys()).keys} > published
        later = await start_game(client)
        await client.game.resign_game(game_id=later)
    assert all(real.settings[name] != secrets[name] for name in rotated)
    assert "This is a trial" in output
    await wait_until(lambda: any(archive.rglob(f"{later}.*")), "the real one to archive")
    real.stop()
    with pytest.raises(BrewhouseError, match="taken its place"):
        start_stack(live_dir, settings=archiving)


async def test_a_rewind_is_noticed_and_mended_only_with_the_services_stopped(start_stack, tmp_path):
    folder, snapshot = tmp_path / "data", tmp_path / "snapshot"
    stack = start_stack(folder)
    async with stack.client() as client:
        await client.sign_in_as_guest("Ada")
        game_id, credential = await start_game(client), client.credential
        refusal = await brewhouse("restore", "--in-place", status=1, **stack.settings)
        assert "Services are using" in refusal
        assert not (await client.game.get_game(game_id=game_id)).game.restored
        stack.redis.kill()
        shutil.copytree(folder / "redis", snapshot)
        stack.redis.start()
        await stack.ready()
        await move(client, game_id, 3)
    stack.stop()
    shutil.rmtree(folder / "redis")
    snapshot.rename(folder / "redis")

    with pytest.raises(BrewhouseError, match="restore --in-place"):
        start_stack(folder)

    await brewhouse("restore", "--in-place", "--data-dir", folder)
    async with start_stack(folder).client(credential=credential) as client:
        assert (await client.game.get_game(game_id=game_id)).game.restored


async def test_running_services_stop_when_redis_is_rewound_under_them(start_stack, tmp_path):
    live, snapshot = tmp_path / "data" / "redis", tmp_path / "snapshot"
    stack = start_stack(live.parent)
    stack.redis.kill()
    shutil.copytree(live, snapshot)
    stack.redis.start()
    await stack.ready()
    async with stack.client() as client:
        await client.sign_in_as_guest("Ada")
        await client.player.sign_out()
    stack.redis.kill()
    shutil.rmtree(live)
    snapshot.rename(live)
    stack.redis.start()

    def all_refuse():
        return all("restore --in-place" in service.log() for service in stack.services)

    await wait_until(all_refuse, "every service to stop")


async def test_doctor_notices_an_archive_that_has_gone(start_stack, tmp_path):
    archive = tmp_path / "archive"
    archive.mkdir()
    stack = start_stack(tmp_path / "data", settings={"BREWHOUSE_ARCHIVE_URL": str(archive)})
    await brewhouse("doctor", "--data-dir", stack.folder.path)
    archive.rename(tmp_path / "unmounted")
    assert "mount it" in await brewhouse("doctor", "--data-dir", stack.folder.path, status=1)


async def test_a_backup_from_before_identities_joins_an_archive_that_has_gained_one(
    start_stack, tmp_path
):
    release = FOLDER / "0.1.0"
    shutil.unpack_archive(release / "deployment.tar.gz", tmp_path, filter="tar")
    expected = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))
    archiving = {"BREWHOUSE_ARCHIVE_URL": str(tmp_path / "archive")}
    label = tmp_path / "archive" / "deployment.json"
    upgraded = start_stack(tmp_path / "data", settings=archiving)
    deployment = json.loads(label.read_text())["deployment"]
    async with upgraded.client() as bo:
        bo.adopt(await bo.player.refresh_token(refresh_token=expected["refresh_tokens"]["bo"]))
        await bo.player.sign_out()
    upgraded.stop()

    arguments = "restore", release / "backup.zip", "--data-dir", tmp_path / "new"
    # Nothing tells of the time between the backup and the upgrade.
    assert "may have come back" in await brewhouse(*arguments, **archiving)

    assert json.loads(label.read_text())["deployment"] == deployment
    async with start_stack(tmp_path / "new", settings=archiving).client() as ada:
        with refused("REFRESH_TOKEN_INVALID"):
            await ada.player.refresh_token(refresh_token=expected["refresh_tokens"]["bo"])
        ada.adopt(await ada.player.refresh_token(refresh_token=expected["refresh_tokens"]["ada"]))
        assert verify(await download_record(ada, expected["archived_game_id"])).sound
