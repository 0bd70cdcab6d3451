"""The gateway's settings."""

from itertools import product
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, FilePath, model_validator

from brewhouse.v1.app_pb2 import Audience
from brewhouse_gateway.auth.addresses import parse_networks
from brewhouse_gateway.players.providers import is_secure_url
from brewhouse_server.settings import AddressList, CommaList, OneAddress, Port, ServiceSettings

_SHORTEST_KEY = 32


def _check_keys(keys: list[str]) -> list[str]:
    if not keys or any(len(key) < _SHORTEST_KEY for key in keys):
        raise ValueError(f"each key needs {_SHORTEST_KEY} or more characters")
    return keys


def _check_networks(networks: list[str]) -> list[str]:
    parse_networks(networks)
    return networks


def _check_origins(origins: list[str]) -> list[str]:
    for origin in origins:
        parts = urlsplit(origin)
        if origin != "*" and not (parts.netloc and origin == f"{parts.scheme}://{parts.netloc}"):
            raise ValueError("each origin must be like https://play.example.com, with no path")
    return [origin.lower() for origin in origins]


def _check_issuers(issuers: list[str]) -> list[str]:
    if not all(map(is_secure_url, issuers)):
        raise ValueError("each issuer must be an https:// address")
    return issuers


def _check_contact(contact: str) -> str:
    if not contact.startswith(("mailto:", "https://")):
        raise ValueError("it must start with mailto: or https://")
    return contact


class GatewaySettings(ServiceSettings):
    http_port: Port = Field(
        default=8080, description="The port for JSON, gRPC-Web and the browser client."
    )
    engine_addresses: AddressList = Field(description="The engines, as `host:port,…`.")
    matchmaking_addresses: AddressList = Field(description="Matchmaking, as `host:port,…`.")
    engine_balancer: OneAddress | None = Field(
        default=None,
        description="A load balancer before the engines, as `host:port`. It is asked for their "
        "addresses, in case a cached name lacks the new ones.",
    )
    matchmaking_balancer: OneAddress | None = Field(
        default=None, description="As `BREWHOUSE_ENGINE_BALANCER`, for matchmaking."
    )
    tls_cert_file: FilePath | None = Field(
        default=None, description="A PEM certificate chain. With it, both public ports use TLS."
    )
    tls_key_file: FilePath | None = Field(default=None, description="Its PEM private key.")
    cors_origins: Annotated[CommaList, AfterValidator(_check_origins)] = Field(
        default=[], description="The other origins whose pages may call the API, or `*` for all."
    )
    trusted_proxies: Annotated[CommaList, AfterValidator(_check_networks)] = Field(
        default=[], description="The addresses or networks whose `X-Forwarded-For` is believed."
    )

    token_keys: Annotated[CommaList, AfterValidator(_check_keys)] = Field(
        repr=False, description="The secrets that access tokens are checked with. The first signs."
    )
    access_token_seconds: int = Field(
        default=900, ge=1, le=86_400, description="How long an access token lasts."
    )
    idle_guest_days: int | None = Field(
        default=None,
        ge=2,
        description="Deletes guests who never played, once they have been away for this long.",
    )
    invite_only: bool = Field(
        default=False, description="Whether only an admin or a roster can make an account."
    )
    forbidden_name_words: CommaList = Field(
        default=[], description="What names and handles may not contain, in any case or accents."
    )
    oidc_issuers: Annotated[CommaList, AfterValidator(_check_issuers)] = Field(
        default=[], description="The OpenID Connect providers to trust, each as its exact `iss`."
    )
    oidc_audiences: CommaList = Field(
        default=[], description="The client ids that are accepted from players who have no app."
    )
    oidc_web_clients: CommaList = Field(
        default=[], description="The providers that the web client offers, as `ISSUER=CLIENT_ID,…`."
    )
    apple_issuer: str = Field(
        default="https://appleid.apple.com", description="The issuer that is treated as Apple."
    )
    apple_key_file: FilePath | None = Field(
        default=None, description="The Sign in with Apple key (.p8), for players who have no app."
    )
    apple_key_id: str | None = Field(default=None, description="That key's id.")
    apple_team_id: str | None = Field(default=None, description="The id of its team.")

    push_contact: Annotated[str, AfterValidator(_check_contact)] | None = Field(
        default=None,
        description="A `mailto:` or `https://` address at which push services can reach you. "
        "Unset means the web client's own address.",
    )
    webhook_networks: Annotated[CommaList, AfterValidator(_check_networks)] = Field(
        default=[],
        description="The private addresses or networks that webhooks and pushes may reach.",
    )
    webhook_allow_http: bool = Field(
        default=False, description="Whether they may use `http://` as well as `https://`."
    )

    player_calls_per_minute: int = Field(
        default=12_000, ge=1, description="The limit on one player's calls and `Play` actions."
    )
    address_calls_per_minute: int = Field(
        default=120_000, ge=1, description="The same limit for one address."
    )
    app_calls_per_minute: int = Field(
        default=1_200_000, ge=1, description="The same limit for an app's players and backend."
    )
    address_guests_per_hour: int = Field(
        default=5_000, ge=1, description="How many guests one address may make."
    )
    address_sign_ins_per_hour: int = Field(
        default=2_000, ge=1, description="How many nonces and wrong entry codes an address may use."
    )
    player_creations_per_hour: int = Field(
        default=600, ge=1, description="How many games, tables and so on one player may create."
    )
    address_creations_per_hour: int = Field(
        default=20_000, ge=1, description="The same limit for one address."
    )
    costly_work_per_second: int = Field(
        default=150, ge=1, description="The pace of one caller's costly calls, in units of cost."
    )
    player_streams: int = Field(
        default=200, ge=1, description="How many streams one player may have open."
    )
    address_streams: int = Field(
        default=1_000, ge=1, description="How many streams one address may have open, signed out."
    )

    @model_validator(mode="after")
    def _check_tls(self) -> Self:
        if (self.tls_cert_file is None) != (self.tls_key_file is None):
            raise ValueError("set both BREWHOUSE_TLS_CERT_FILE and BREWHOUSE_TLS_KEY_FILE")
        return self

    @model_validator(mode="after")
    def _check_providers(self) -> Self:
        if len({not self.apple_key_file, not self.apple_key_id, not self.apple_team_id}) > 1:
            raise ValueError(
                "set all of BREWHOUSE_APPLE_KEY_FILE, BREWHOUSE_APPLE_KEY_ID and "
                "BREWHOUSE_APPLE_TEAM_ID"
            )
        if not all(a.client_id and a.issuer in self.oidc_issuers for a in self.web_audiences):
            raise ValueError(
                "each of BREWHOUSE_OIDC_WEB_CLIENTS must be ISSUER=CLIENT_ID, with an issuer from "
                "BREWHOUSE_OIDC_ISSUERS"
            )
        return self

    @property
    def web_audiences(self) -> list[Audience]:
        pairs = (each.partition("=") for each in self.oidc_web_clients)
        return [Audience(issuer=issuer, client_id=client_id) for issuer, _, client_id in pairs]

    @property
    def audiences_without_app(self) -> list[Audience]:
        pairs = product(self.oidc_issuers, self.oidc_audiences)
        native = (Audience(issuer=issuer, client_id=client_id) for issuer, client_id in pairs)
        return [*native, *self.web_audiences]
