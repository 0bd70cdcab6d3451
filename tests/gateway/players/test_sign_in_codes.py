import asyncio

import pytest

from brewhouse.v1.player_pb2 import ROLE_ADMIN, SignInWithCodeRequest
from brewhouse_gateway.players.accounts import Accounts
from tests.gateway.limits.test_through_the_gateway import new_address
from tests.gateway.wire import refused

MINUTE_MS = 60_000


@pytest.fixture
async def ada(cast):
    return await cast.player()


@pytest.fixture(params=["device", "recovery", "admin"])
def kind(request):
    return request.param


@pytest.fixture
async def new_code(cast, ada, kind):
    async def make():
        if kind == "admin":
            admin = await cast.player(role=ROLE_ADMIN)
            return (await admin.admin.issue_recovery_code(player_id=ada.player_id)).code
        return (await getattr(ada.player, f"create_{kind}_code")()).code

    return make


async def test_the_latest_code_works_once_however_it_is_typed(cast, ada, new_code):
    replaced, code, tablet = await new_code(), await new_code(), cast.client()
    with refused("CODE_NOT_FOUND"):
        await tablet.player.sign_in_with_code(code=replaced)
    typed = f" {code.lower().replace('-', ' ').replace('0', 'O')}\n"
    lost = await tablet.player.sign_in_with_code(code=typed, request_id="one")
    tablet.adopt(await tablet.player.sign_in_with_code(code=code, request_id="one"))
    assert tablet.credential.refresh_token == lost.refresh_token
    account = (await tablet.player.get_account()).account
    assert (account.player.id, len(account.devices)) == (ada.player_id, 2)
    assert not account.recovery_code_time_ms
    await tablet.player.sign_out()
    for request_id in ("one", "two"):
        with refused("CODE_NOT_FOUND"):
            await ada.player.sign_in_with_code(code=code, request_id=request_id)


async def test_of_parallel_uses_one_wins(wire, new_code):
    code = await new_code()
    uses = (wire.ask(SignInWithCodeRequest(code=code, request_id=each)) for each in "abcde")
    assert sorted(use.reason for use in await asyncio.gather(*uses)) == [
        "",
        *["CODE_NOT_FOUND"] * 4,
    ]


async def test_only_a_recovery_code_has_no_time_limit(cast, ada, kind, new_code):
    code, accounts = await new_code(), Accounts(cast.store)
    stored = (await accounts.get(ada.player_id)).codes[kind]
    life_ms = stored.expire_time_ms and stored.expire_time_ms - stored.create_time_ms
    assert life_ms / MINUTE_MS == {"device": 10, "recovery": 0, "admin": 7 * 24 * 60}[kind]
    await accounts.change(ada.player_id, lambda one: setattr(one.codes[kind], "expire_time_ms", 1))
    with refused("CODE_NOT_FOUND"):
        await ada.player.sign_in_with_code(code=code)


async def test_only_a_device_code_dies_with_its_device(ada, wire, kind, new_code):
    request = SignInWithCodeRequest(code=await new_code(), request_id="one")
    await ada.player.sign_out()
    assert (await wire.ask(request)).reason == ("CODE_NOT_FOUND" if kind == "device" else "")


async def test_guesses_are_limited_and_right_codes_do_not_count(ada, extra_gateway, monkeypatch):
    monkeypatch.setattr("brewhouse_gateway.limits.rates._WRONG_SIGN_IN_CODES_PER_HOUR", 3)
    gateway = await extra_gateway(rate_limits=True, trusted_proxies=["127.0.0.1"])
    address = new_address()

    async def reason(code):
        request = SignInWithCodeRequest(code=code, request_id="one")
        return (await gateway.wire.ask(request, headers=address)).reason

    assert not any([await reason((await ada.player.create_device_code()).code) for _ in range(4)])
    reasons = await asyncio.gather(*map(reason, ["", "?", "AAAA-AAAA-AAAA", "A" * 20, "A" * 999]))
    assert sorted(reasons) == ["CODE_NOT_FOUND"] * 3 + ["RATE_LIMITED"] * 2
