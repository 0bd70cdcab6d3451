import pytest

from brewhouse_engine.settings import EngineSettings
from brewhouse_gateway.http.tls import grpc_credentials
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.settings import SettingsError, load_settings

NEEDED = {
    "SERVICE_TOKEN": "s" * 32,
    "TOKEN_KEYS": "k" * 32,
    "ENGINE_ADDRESSES": "127.0.0.1:1",
    "MATCHMAKING_ADDRESSES": "127.0.0.1:2",
}


@pytest.fixture
def load(monkeypatch):
    def with_variables(**changes):
        for name, value in (NEEDED | changes).items():
            monkeypatch.setenv(f"BREWHOUSE_{name}", value)
        return load_settings(GatewaySettings)

    return with_variables


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOKEN_KEYS", "k" * 32 + ",short-secret"),
        ("TRUSTED_PROXIES", "ingress"),
        ("CORS_ORIGINS", "https://own.example/"),
        ("OIDC_ISSUERS", "http://id.example"),
        ("PLAYER_STREAMS", "0"),
        ("TLS_KEY_FILE", __file__),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(load, name, value):
    with pytest.raises(SettingsError, match=f"BREWHOUSE_{name}") as caught:
        load(**{name: value})
    assert value not in str(caught.value)


def test_files_that_are_no_certificate_are_refused_at_start(load):
    with pytest.raises(SettingsError, match="PEM"):
        grpc_credentials(load(TLS_CERT_FILE=__file__, TLS_KEY_FILE=__file__))


def test_a_player_can_have_a_stream_on_every_game_and_resume_them_all_before_the_old_ones_end():
    games = EngineSettings.model_fields["unfinished_games_per_player"].default
    games_and_notices = games + 1
    assert GatewaySettings.model_fields["player_streams"].default >= 2 * games_and_notices
