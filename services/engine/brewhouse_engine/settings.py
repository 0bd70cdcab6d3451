"""The engine's settings."""

import base64
import binascii
import re
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from brewhouse_engine.archive.places import check_url
from brewhouse_server.settings import CommaList, ServiceSettings

PlaceUrl = Annotated[str, AfterValidator(check_url)]

_KEY_BYTES = 32


def key_bytes(key: SecretStr) -> bytes:
    try:
        value = base64.urlsafe_b64decode(key.get_secret_value().strip() + "==")
    except (binascii.Error, ValueError):
        value = b""
    if len(value) != _KEY_BYTES:
        raise ValueError(f"it must be {_KEY_BYTES} bytes in base64")
    return value


def _check_key(key: SecretStr) -> SecretStr:
    key_bytes(key)
    return key


def _check_key_ids(key_ids: list[str]) -> list[str]:
    if not all(re.fullmatch("[0-9a-f]{16}", key_id) for key_id in key_ids):
        raise ValueError("each must be a key's id from ListKeys: 16 hexadecimal digits")
    return key_ids


class EngineSettings(ServiceSettings):
    signing_key: Annotated[SecretStr, AfterValidator(_check_key)] = Field(
        description="The Ed25519 key for receipts and seals: 32 bytes in base64. "
        "To rotate it, change it; the old key stays published, and is refused from then on."
    )
    revoked_keys: Annotated[CommaList, AfterValidator(_check_key_ids)] = Field(
        default=[], description="The ids of earlier signing keys that may have been stolen."
    )
    ruleset_files: CommaList = Field(
        default=[],
        description="More rulesets to offer. One with a built-in's name replaces it for new games.",
    )
    rules_version: int | None = Field(
        default=None,
        ge=1,
        description="The version of the rules code for new games. Unset means the latest. Set it "
        "for as long as you may roll back to a release that lacks that.",
    )
    sandbox: bool = Field(default=False, description="Lets clients choose a game's seed.")
    join_seconds: int = Field(
        default=90, ge=1, le=86_400, description="How long the players of a live game have to join."
    )
    unfinished_games_per_player: int = Field(
        default=50, ge=1, description="A player with this many can't queue or sit at a table."
    )
    idle_game_days: int = Field(
        default=180,
        ge=1,
        description="An untimed or paused game is called off after this long with no entry.",
    )
    cached_games: int = Field(
        default=10_000, ge=1, description="How many unwatched games to keep in memory."
    )
    archive_url: PlaceUrl | None = Field(
        default=None,
        description="Where finished games and the journal go: the absolute path of a folder "
        "that every engine shares, or `s3://bucket/prefix`. Unset, games stay in Redis.",
    )
    journal_url: PlaceUrl | None = Field(
        default=None,
        description="Where the journal is kept if there is no archive, in the same forms. "
        "`brewhouse up` keeps it in its data folder.",
    )
    archive_after_seconds: int = Field(
        default=86_400, ge=0, description="How long a finished game stays in Redis first."
    )
    search_bot_processes: int = Field(
        default=1,
        ge=1,
        le=64,
        description="How many search bots, experts, hints and reviews can be worked on at once.",
    )
    search_bot_seconds: float = Field(
        default=0.5,
        gt=0,
        le=1,
        description="How long a search bot or an expert thinks about a move.",
    )
    reviews_per_hour: int = Field(
        default=60,
        ge=1,
        description="How many reviews a player or an app may begin. All who have not signed in "
        "count as one.",
    )
