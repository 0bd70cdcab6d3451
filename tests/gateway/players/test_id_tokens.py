import hashlib

import jwt
import pytest

from brewhouse.v1.app_pb2 import Audience
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.players.providers import FRESH_MS, PAUSE_MS, USABLE_MS, is_secure_url
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.gateway.stage import Clock
from tests.gateway.wire import refused

NONCE = "nonce"
NOW = Clock()() // 1000


@pytest.fixture
async def provider(clock):
    async with LoopbackProvider(clock) as provider:
        yield provider


@pytest.fixture
def check(provider, clock):
    id_tokens = IdTokens([provider.issuer], clock)
    audiences = [
        Audience(issuer=provider.issuer, client_id=CLIENT_ID),
        Audience(issuer=provider.issuer, client_id="android"),
        Audience(issuer="https://other.example", client_id="elsewhere"),
    ]
    return lambda id_token: id_tokens.identity_in(id_token, NONCE, audiences)


@pytest.mark.parametrize(
    "changes",
    [
        {"key_id": "rsa"},
        {"key_id": "p521"},
        {"aud": [CLIENT_ID, "android"], "azp": "android"},
        {"nonce": hashlib.sha256(NONCE.encode()).hexdigest()},
        {"exp": NOW - 59},
        {"iat": NOW + 59},
    ],
    ids=str,
)
async def test_a_good_token_gives_its_identity(provider, check, changes):
    identity = await check(provider.id_token(NONCE, **changes))
    assert (identity.issuer, identity.subject) == (provider.issuer, "ada")


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"signed_with": "ec-of-a-forger"}, "wrong signature"),
        ({"signed_with": "rsa"}, "wrong signature"),
        ({"key_id": "ec-unlisted"}, "does not list"),
        ({"aud": "another.app"}, "`aud`"),
        ({"aud": "elsewhere"}, "`aud`"),
        ({"aud": [CLIENT_ID, "another.app"]}, "`aud`"),
        ({"aud": []}, "`aud`"),
        ({"aud": None}, "`aud`"),
        ({"azp": "another.app"}, "`azp`"),
        ({"exp": NOW - 60}, "expired"),
        ({"exp": None}, "`exp`"),
        ({"iat": None}, "`iat`"),
        ({"iat": NOW + 61}, "not valid yet"),
        ({"nbf": NOW + 61}, "not valid yet"),
        ({"nonce": "another"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"sub": None}, "`sub`"),
    ],
    ids=str,
)
async def test_a_bad_token_is_refused_with_its_fault(provider, check, changes, fault):
    with refused("ID_TOKEN_INVALID") as caught:
        await check(provider.id_token(NONCE, **changes))
    assert fault in str(caught.value)


@pytest.mark.parametrize(("key", "algorithm"), [(None, "none"), ("s" * 32, "HS256")])
async def test_a_token_cannot_choose_its_own_algorithm(provider, check, key, algorithm):
    with refused("ID_TOKEN_INVALID"):
        await check(jwt.encode(provider.claims(NONCE), key, algorithm, {"kid": "rsa"}))


async def test_an_untrusted_issuer_is_never_contacted(check, clock):
    async with LoopbackProvider(clock) as stranger:
        with refused("ISSUER_NOT_TRUSTED"):
            await check(stranger.id_token(NONCE))
        assert stranger.fetches == 0


async def test_a_new_key_works_at_once_and_a_retired_one_stops_within_the_hour(
    provider, check, clock
):
    await check(provider.id_token(NONCE))
    await check(provider.id_token(NONCE))
    assert provider.fetches == 1
    provider.key_ids = ["ec", "ec-new"]
    await check(provider.id_token(NONCE, "ec-new"))
    provider.key_ids = ["ec-new"]
    clock.now_ms += FRESH_MS
    with refused("ID_TOKEN_INVALID"):
        await check(provider.id_token(NONCE))


async def test_made_up_key_ids_do_not_flood_the_provider(provider, check, clock):
    for expected_fetches in (1, 2):
        for number in range(3):
            with refused("ID_TOKEN_INVALID"):
                await check(provider.id_token(NONCE, f"ec-{number}"))
        assert provider.fetches == expected_fetches
        clock.now_ms += PAUSE_MS


async def test_known_keys_outlast_a_providers_outage_by_a_day(provider, check, clock):
    await check(provider.id_token(NONCE))
    provider.down = True
    clock.now_ms += USABLE_MS - 1
    await check(provider.id_token(NONCE))
    clock.now_ms += PAUSE_MS
    with refused("PROVIDER_UNAVAILABLE"):
        await check(provider.id_token(NONCE))


@pytest.mark.parametrize("lie", [{"issuer": "https://other.example"}, {"jwks_uri": "keys"}])
async def test_a_configuration_that_is_not_the_issuers_own_is_not_used(provider, check, lie):
    provider.configuration = lie
    with refused("PROVIDER_UNAVAILABLE"):
        await check(provider.id_token(NONCE))


def test_only_loopback_may_go_without_tls():
    assert all(map(is_secure_url, ["https://id.example", "http://[::1]:9", "http://localhost"]))
    assert not any(map(is_secure_url, ["http://id.example", "http://127.0.0.1.example", "https:"]))
