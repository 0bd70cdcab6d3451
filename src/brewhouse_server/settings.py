"""Settings, which come from `BREWHOUSE_*` variables and are checked at start."""

import ipaddress
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from brewhouse.errors import BrewhouseError

_PREFIX = "BREWHOUSE_"
_LAST_PORT = 65535


class SettingsError(BrewhouseError):
    """A setting is missing or wrong."""

    exit_status = 2


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.rpartition(":")
        if not host or "/" in host or not port.isdecimal() or not 0 < int(port) <= _LAST_PORT:
            raise ValueError("each address must be host:port")
        return cls(host.strip("[]"), int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class ListenError(BrewhouseError):
    def __init__(self, address: Address) -> None:
        super().__init__(f"Can't listen on {address}; is that port in use?")


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def _check_addresses(addresses: list[str]) -> list[str]:
    if not addresses:
        raise ValueError("it needs at least one host:port")
    return [str(Address.parse(address)) for address in addresses]


def _check_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value()
    if len(text) < 32 or not (text.isascii() and text.isprintable()):
        raise ValueError("it needs 32 or more printable ASCII characters")
    return token


CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split)]
AddressList = Annotated[CommaList, AfterValidator(_check_addresses)]
OneAddress = Annotated[str, AfterValidator(lambda text: str(Address.parse(text)))]
Port = Annotated[int, Field(ge=0, le=_LAST_PORT)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)


class RedisSettings(Settings):
    redis_mode: Literal["single", "sentinel", "cluster"] = Field(
        default="single", description="How Redis is deployed."
    )
    redis_addresses: AddressList = Field(
        default=["127.0.0.1:6379"],
        description="The node, the Sentinels, or some nodes of the Cluster, as `host:port,…`.",
    )
    redis_username: str | None = Field(default=None, description="The ACL user, if any.")
    redis_password: SecretStr | None = Field(default=None, description="Its password.")
    redis_tls: bool = Field(default=False, description="Whether to use TLS, to Sentinels too.")
    redis_ca_file: FilePath | None = Field(
        default=None, description="The authority to trust for Redis, beside the system's."
    )
    redis_sentinel_name: str = Field(
        default="brewhouse", description="The name under which the Sentinels know the primary."
    )
    redis_sentinel_password: SecretStr | None = Field(
        default=None, description="The Sentinels' own password."
    )
    redis_min_replicas: int | None = Field(
        default=None,
        ge=0,
        description="A write waits for every replica that could be promoted, and for at least "
        "this many. Unset means 1 under Sentinel and on a Cluster. 0 waits for none at all, so "
        "that a failover loses moves.",
    )
    redis_wait_seconds: float = Field(
        default=1, ge=0.01, le=60, description="How long to wait for those replicas."
    )
    redis_timeout_seconds: float = Field(
        default=3, ge=0.01, le=600, description="How long Redis may take to answer, besides that."
    )

    @property
    def replicas_to_wait_for(self) -> int:
        if self.redis_min_replicas is not None:
            return self.redis_min_replicas
        return 0 if self.redis_mode == "single" else 1


class ServiceSettings(RedisSettings):
    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    grpc_port: Port = Field(default=50051, description="The port for gRPC.")
    link_port: Port = Field(
        default=0,
        description="A private port on which an engine or matchmaking takes the other services' "
        "calls for less CPU. 0 picks a free one. Where it can't be reached, they use gRPC's.",
    )
    advertised_host: str | None = Field(
        default=None,
        description="The address of this very replica, which it gives to services that reach it "
        "through a balancer. It is `BREWHOUSE_HOST` unless set.",
    )
    ops_host: str | None = Field(
        default=None, description="The address of the ops port, if it is not `BREWHOUSE_HOST`."
    )
    ops_port: Port = Field(
        default=9100, description="The private port for `/metrics`, `/healthz` and `/readyz`."
    )
    service_token: Annotated[SecretStr, AfterValidator(_check_token)] = Field(
        description="The secret by which the services know each other."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="The least level that is logged."
    )
    drain_seconds: float = Field(
        default=10, ge=0, le=600, description="How long calls may go on after SIGTERM."
    )
    rate_limits: bool = Field(default=True, description="`off` lifts rate limits, for load tests.")


_S = TypeVar("_S", bound=BaseSettings)


def load_settings(kind: type[_S]) -> _S:
    """Reads the environment. An error names the variables, and never shows their values."""
    try:
        return kind()
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = f"{_PREFIX}{fault['loc'][0]}".upper() if fault["loc"] else "A setting"
            why = fault["msg"].removeprefix("Value error, ").rstrip(".")
            if fault["type"] == "missing":
                faults.append(f"{name} is not set (`brewhouse secrets` makes the secret ones)")
            else:
                faults.append(f"{name} is wrong: {why[0].lower()}{why[1:]}")
        raise SettingsError("; ".join(faults) + ".") from None
