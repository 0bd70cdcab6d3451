"""Makes a deployment's secrets, and keeps settings in private files of NAME=value lines."""

import io
import re
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from brewhouse.files import replacing

SECRET_NAMES = (
    "BREWHOUSE_SERVICE_TOKEN",
    "BREWHOUSE_SIGNING_KEY",
    "BREWHOUSE_TOKEN_KEYS",
    "BREWHOUSE_REDIS_PASSWORD",
    "BREWHOUSE_REDIS_SENTINEL_PASSWORD",
)
_HEADER = "# Brewhouse settings, format 1. Keep this file private.\n"


def new_secrets() -> dict[str, str]:
    """Hex needs no quoting anywhere. The signing key is base64, as the engine reads it."""
    made = {name: secrets.token_hex(32) for name in SECRET_NAMES}
    return made | {"BREWHOUSE_SIGNING_KEY": urlsafe_b64encode(secrets.token_bytes(32)).decode()}


def format_variables(variables: Mapping[str, str]) -> str:
    """Lines that a shell, Compose and `kubectl create secret --from-env-file` all read."""
    return _HEADER + "".join(f"{name}={_quoted(value)}\n" for name, value in variables.items())


def _quoted(value: str) -> str:
    """Only what needs it, such as an awkward path, since kubectl would keep the quotes."""
    if re.fullmatch(r"[^\s'\"\\]*", value):
        return value
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


def read_variables(file: Path) -> dict[str, str]:
    return variables_in(file.read_text("utf-8-sig", "surrogateescape"))


def variables_in(text: str) -> dict[str, str]:
    found = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name: value for name, value in found.items() if value}


def write_privately(file: Path, text: str) -> None:
    """Replaces `file` in one durable step, with one that only its owner can read."""
    with replacing(file) as out:
        out.write(text.encode(errors="surrogateescape"))
