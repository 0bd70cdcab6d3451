import json

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.app_pb2 import GetAppRequest
from brewhouse.v1.game_pb2 import PHASE_OVER
from brewhouse.v1.player_pb2 import ROLE_ORGANISER
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import SWEEP_DELAY_MS, PersonalData
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import system_clock
from brewhouse_server.reasons import CommonReason
from tests.gateway.stage import private_game, token
from tests.gateway.wire import refused


async def test_names_are_public_and_can_be_changed(cast):
    ada, bo = await cast.player("Ada"), await cast.player("")
    await ada.player.rename_player(display_name=" 👩\u200d🍳 ")
    with refused("NAME_INVALID"):
        await ada.player.rename_player(display_name="A\u202eda")
    asked = [bo.player_id, "nobody", ada.player_id, bo.player_id, new_id()]
    found = (await cast.client().player.batch_get_players(player_ids=asked)).players
    assert [player.id for player in found] == [bo.player_id, ada.player_id]
    assert found[0].display_name.startswith("Guest ")
    assert found[1].display_name == "👩\u200d🍳"


async def test_an_export_has_the_players_own_data_and_no_secret(cast):
    ada, bo = await cast.player("Zoë"), await cast.player("Bo")
    game_id = await private_game(ada)
    app = await ada.app.register_app(display_name="Cauldron")
    await ada.block.block_player(player_id=bo.player_id)
    await ada.player.report_player(player_id=bo.player_id, comment="What I said")
    await bo.player.report_player(player_id=ada.player_id, comment="Said of me")

    text = (await ada.player.export_my_data()).document
    document = json.loads(text)
    assert document["account"]["player"]["display_name"] == "Zoë"
    assert [each["display_name"] for each in document["apps"]] == ["Cauldron"]
    assert [each["comment"] for each in document["reports"]] == ["What I said"]
    assert document["play"]["blocked_player_ids"] == [bo.player_id]
    assert [each["id"] for each in document["play"]["unfinished_games"]] == [game_id]
    assert "hash" not in text
    assert app.secret_key[-20:] not in text


async def test_deleting_an_account_leaves_nothing_personal_and_its_games_verify(
    cast, wire, stack, brewhouse, tmp_path
):
    name, words = f"Name-{new_id()}", f"Words-{new_id()}"
    leaver, other = await cast.player(name), await cast.player(role=ROLE_ORGANISER)
    game_id = (await leaver.table.create_bot_game(opponents=["BOT_LEVEL_RANDOM"])).game_id
    await leaver.game.join_game(game_id=game_id, entropy=bytes(16))
    app = await leaver.app.register_app(display_name="App")
    event = (await other.tournament.create_tournament(name="Cup")).tournament
    await leaver.tournament.register_for_tournament(tournament_id=event.id, name=name)
    await leaver.player.report_player(player_id=other.player_id, comment=words)
    await other.player.report_player(player_id=leaver.player_id, comment=words)
    stored = await cast.everything_stored("[gm]*")
    assert name.encode() in stored
    assert words.encode() in stored

    await leaver.player.delete_account()

    stored = await cast.everything_stored("[gm]*")
    assert name.encode() not in stored
    assert words.encode() not in stored
    remains = await Accounts(cast.store).stored.get(leaver.player_id)
    assert remains == StoredAccount(id=leaver.player_id, deleted=True)
    assert not (await other.player.batch_get_players(player_ids=[leaver.player_id])).players
    assert (await wire.ask(GetAppRequest(), app.secret_key)).reason == "APP_KEY_INVALID"
    assert (await wire.ask(GetAppRequest(), token(leaver))).reason == "TOKEN_REVOKED"

    assert (await other.game.get_game(game_id=game_id)).game.phase == PHASE_OVER
    record = tmp_path / "game.jsonl"
    assert (await brewhouse("export", game_id, "-o", record)).status == 0
    assert (await brewhouse("verify", record)).status == 0


async def test_deleting_an_apps_owner_deletes_its_webhook(cast):
    owner = await cast.player()
    app_id = (await owner.app.register_app(display_name="App")).app.id
    await Webhooks(cast.store, system_clock).set(app_id, "https://ada.invalid/hook")
    assert b"ada.invalid" in await cast.everything_stored(f"*{app_id}*")
    await owner.player.delete_account()
    assert b"ada.invalid" not in await cast.everything_stored(f"*{app_id}*")


class PlayerDataSource:
    def __init__(self):
        self.away, self.erased = False, []

    async def erase(self, player_id):
        if self.away:
            raise CommonReason.SERVICE_UNAVAILABLE.error("Away.")
        self.erased.append(player_id)


async def test_an_erasure_that_meets_an_outage_is_finished_later(store, clock):
    accounts, source, player_id = Accounts(store), PlayerDataSource(), new_id()
    personal_data = PersonalData(store, clock, accounts, (), {"source": source})
    await accounts.stored.add(player_id, StoredAccount(id=player_id, create_time_ms=clock()))

    source.away = True
    await personal_data.delete(player_id)
    assert await accounts.find(player_id) is None
    for source.away in (True, False):
        clock.now_ms += 5_000
        await personal_data.sweep()
    assert source.erased == [player_id]
    for _ in range(2):
        clock.now_ms += SWEEP_DELAY_MS
        await personal_data.sweep()
    assert source.erased == [player_id] * 2


async def test_a_deletion_that_was_killed_before_it_closed_the_account_erases_nothing(store, clock):
    accounts, source, player_id = Accounts(store), PlayerDataSource(), new_id()
    await accounts.stored.add(player_id, StoredAccount(id=player_id, display_name="Ada"))
    await store.call("ZADD", keys.ERASURES, clock(), player_id)
    await PersonalData(store, clock, accounts, (), {"source": source}).sweep()
    assert (source.erased, await store.call("ZCARD", keys.ERASURES)) == ([], 0)
    assert (await accounts.get(player_id)).display_name == "Ada"
