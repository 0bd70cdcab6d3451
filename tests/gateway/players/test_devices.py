import asyncio

import jwt
import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_gateway.players.access_tokens import AccessTokens
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import MOST_DEVICES, REPEAT_MS, Devices
from brewhouse_server.store import Store
from tests.gateway.wire import refused
from tests.support.redis_servers import RedisNode

OLD_KEY, NEW_KEY = "o" * 32, "n" * 32
WEEK_MS = 7 * 86_400_000


class Desk:
    def __init__(self, store, clock, key=OLD_KEY):
        self.accounts = Accounts(store)
        self.access_tokens = AccessTokens([key], 900, clock)
        self.devices = Devices(self.accounts, self.access_tokens, clock)

    async def sign_up(self, **fields):
        return await self.devices.sign_up(StoredAccount(id=new_id(), **fields))

    async def sign_in_again(self, tokens, **options):
        return await self.devices.sign_in(tokens["player"].id, lambda _: None, **options)

    async def refresh(self, tokens):
        return await self.devices.refresh(tokens["refresh_token"])

    async def use(self, tokens):
        return await self.devices.account_for(self.access_tokens.read(tokens["access_token"]))


@pytest.fixture
def desk(store, clock):
    return Desk(store, clock)


async def test_an_access_token_lasts_fifteen_minutes(desk, clock):
    tokens = await desk.sign_up()
    clock.now_ms += 899_999
    await desk.use(tokens)
    clock.now_ms += 1
    with refused("TOKEN_EXPIRED"):
        await desk.use(tokens)
    await desk.use(await desk.refresh(tokens))


async def test_a_refresh_whose_reply_was_lost_can_be_repeated_a_week_later(desk, clock):
    first = await desk.sign_up()
    lost = await desk.refresh(first)
    await desk.use(first)
    clock.now_ms += WEEK_MS
    repeated = await desk.refresh(first)
    assert repeated["refresh_token"] == lost["refresh_token"] != first["refresh_token"]
    await desk.use(repeated)


async def test_refreshes_that_race_all_get_the_same_token(desk):
    first = await desk.sign_up()
    replies = await asyncio.gather(*(desk.refresh(first) for _ in range(10)))
    assert len({reply["refresh_token"] for reply in replies}) == 1
    await desk.refresh(replies[0])


async def test_an_old_token_stops_working_a_minute_after_its_reply_is_seen_to_arrive(desk, clock):
    first = await desk.sign_up()
    await desk.use(await desk.refresh(first))
    clock.now_ms += REPEAT_MS - 1
    await desk.refresh(first)
    clock.now_ms += 1
    with refused("REFRESH_TOKEN_INVALID"):
        await desk.refresh(first)


async def test_a_stolen_old_token_is_refused_and_the_guest_keeps_the_account(desk):
    stolen = await desk.sign_up()
    newest = await desk.refresh(await desk.refresh(stolen))
    with refused("REFRESH_TOKEN_INVALID"):
        await desk.refresh(stolen)
    await desk.use(await desk.refresh(newest))


async def test_a_stolen_old_token_signs_a_lasting_accounts_device_out(desk):
    stolen = await desk.sign_up(identities=[{"issuer": "https://id.example", "subject": "1"}])
    other_device = await desk.sign_in_again(stolen)
    newest = await desk.refresh(await desk.refresh(stolen))
    with refused("REFRESH_TOKEN_INVALID"):
        await desk.refresh(stolen)
    with refused("TOKEN_REVOKED"):
        await desk.use(newest)
    await desk.use(other_device)


async def test_a_forged_token_signs_nobody_out(desk):
    real = await desk.sign_up(identities=[{"issuer": "https://id.example", "subject": "1"}])
    public_part = real["refresh_token"].rsplit(".", 4)[0]
    with refused("REFRESH_TOKEN_INVALID"):
        await desk.devices.refresh(f"{public_part}.guess.guess.0.guess")
    await desk.refresh(real)


async def test_a_token_from_after_a_backup_works_once_that_backup_is_restored(desk, store):
    first = await desk.sign_up()
    key = f"gateway:account:{first['player'].id}"
    backup = await store.call("GET", key)
    second = await desk.refresh(first)
    third = await desk.refresh(second)
    await store.call("SET", key, backup)

    fourth = await desk.refresh(third)
    assert (await desk.refresh(third))["refresh_token"] == fourth["refresh_token"]
    start, _generation, seal = second["refresh_token"].rsplit(".", 2)
    for stale in (first["refresh_token"], second["refresh_token"], f"{start}.99.{seal}"):
        with refused("REFRESH_TOKEN_INVALID"):
            await desk.devices.refresh(stale)
    await desk.use(await desk.refresh(fourth))


async def test_replacing_every_key_signs_nobody_out(desk, store, clock):
    tokens = await desk.refresh(await desk.sign_up())
    rekeyed = Desk(store, clock, NEW_KEY)
    await rekeyed.use(await rekeyed.refresh(tokens))


async def test_signing_out_ends_one_device_or_all(desk):
    phone = await desk.sign_up()
    tablet, laptop = await desk.sign_in_again(phone), await desk.sign_in_again(phone)
    claims = desk.access_tokens.read(phone["access_token"])
    await desk.devices.sign_out(claims.player_id, claims.device_id)
    await desk.use(tablet)
    with refused("TOKEN_REVOKED"):
        await desk.use(phone)
    await desk.devices.sign_out(claims.player_id, None)
    for tokens in (phone, tablet, laptop):
        with refused("REFRESH_TOKEN_INVALID"):
            await desk.refresh(tokens)


async def test_one_device_too_many_replaces_the_longest_idle_but_entry_codes_replace_none(
    desk, clock
):
    busy = await desk.sign_up()
    others = []
    for _ in range(MOST_DEVICES - 1):
        clock.now_ms += 1
        others.append(await desk.sign_in_again(busy))
    busy = await desk.refresh(busy)
    await desk.sign_in_again(busy, only_tournament_id="cup")
    await desk.use(others[0])
    await desk.sign_in_again(busy)
    await desk.use(busy)
    with refused("TOKEN_REVOKED"):
        await desk.use(others[0])


async def test_no_secret_is_stored(desk, store):
    first = await desk.sign_up()
    second = await desk.refresh(first)
    stored = await store.call("GET", f"gateway:account:{first['player'].id}")
    for tokens in (first, second):
        for secret in tokens["refresh_token"].split(".")[3:5]:
            assert secret.encode() not in stored


def test_keys_rotate_in_three_steps_with_every_neighbouring_pair_agreeing(clock):
    steps = [[OLD_KEY], [OLD_KEY, NEW_KEY], [NEW_KEY, OLD_KEY], [NEW_KEY]]
    replicas = [AccessTokens(keys, 900, clock) for keys in steps]
    for number, replica in enumerate(replicas):
        for neighbour in replicas[max(number - 1, 0) : number + 2]:
            assert neighbour.read(replica.issue("player", "device", 0)).player_id == "player"
    with refused("TOKEN_INVALID"):
        replicas[-1].read(replicas[0].issue("player", "device", 0))


def test_a_token_with_no_signature_or_other_claims_is_refused(clock):
    tokens = AccessTokens([OLD_KEY], 900, clock)
    real = tokens.issue("player", "device", 0)
    parts = jwt.decode_complete(real, options={"verify_signature": False})
    unsigned = jwt.encode(parts["payload"], None, "none", headers={"kid": parts["header"]["kid"]})
    another = tokens.issue("admin", "device", 0).rpartition(".")[0]
    for forged in (unsigned, f"{another}.{real.rpartition('.')[2]}", "", "a.b.c"):
        with refused("TOKEN_INVALID"):
            tokens.read(forged)


async def test_an_account_can_still_be_changed_in_a_full_redis(tmp_path):
    with RedisNode(tmp_path, "appendfsync no") as redis:
        async with Store(redis.settings) as store:
            accounts, player_id = Accounts(store), new_id()
            await accounts.stored.add(player_id, StoredAccount(id=player_id))
            redis.client.config_set("maxmemory", 1)
            await accounts.rename(player_id, "Ada")
            assert (await accounts.get(player_id)).display_name == "Ada"
