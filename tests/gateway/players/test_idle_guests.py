from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import ROLE_ORGANISER
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from tests.gateway.stage import private_game
from tests.gateway.wire import refused
from tests.support.waiting import wait_until


def put_back_a_month(account):
    account.create_time_ms -= 31 * 24 * 3600 * 1000
    for device in account.devices.values():
        device.refresh_time_ms = account.create_time_ms


async def test_only_guests_who_never_played_and_stayed_away_expire(cast, extra_gateway):
    accounts, organiser = Accounts(cast.store), await cast.player(role=ROLE_ORGANISER)
    idle, back, playing, played, entrant, owner = [await cast.player() for _ in range(6)]
    await private_game(playing)
    game_id = (await played.table.create_bot_game(opponents=["BOT_LEVEL_RANDOM"])).game_id
    await played.game.join_game(game_id=game_id, entropy=bytes(16))
    await played.game.resign_game(game_id=game_id)
    cup = (await organiser.tournament.create_tournament(name="Cup")).tournament
    await entrant.tournament.register_for_tournament(tournament_id=cup.id, name="Ada")
    await owner.app.register_app(display_name="App")

    async def has_history():
        return (await played.history.list_player_games(player_id=played.player_id)).games

    await wait_until(has_history)
    kept = [organiser, back, playing, played, entrant, owner]
    for player in (idle, *kept):
        await accounts.change(player.player_id, put_back_a_month)
    await back.player.refresh_token(refresh_token=back.credential.refresh_token)
    kept.append(await cast.player("New"))

    await extra_gateway(idle_guest_days=30)

    async def has_looked():
        return await cast.store.call("TTL", keys.swept("idle guests")) > 3600

    await wait_until(has_looked)
    ids = [player.player_id for player in kept]
    found = await organiser.player.batch_get_players(player_ids=[idle.player_id, *ids])
    assert [player.id for player in found.players] == ids
    assert await accounts.stored.get(idle.player_id) == StoredAccount(
        id=idle.player_id, deleted=True
    )
    with refused("REFRESH_TOKEN_INVALID"):
        await idle.player.get_account()
