"""Checks a Sign in with Apple key when it is given, and not when a player first needs it."""

import re

import jwt

from brewhouse.v1.app_pb2 import AppleKey
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.settings import SettingsError


def problem_with(key: AppleKey) -> str | None:
    if not all(re.fullmatch("[A-Z0-9]{10}", each) for each in (key.team_id, key.key_id)):
        return "Apple's team ids and key ids have ten capitals and digits."
    try:
        jwt.encode({}, key.private_key, "ES256")
    except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
        return "An Apple key is the text of a .p8 file: a P-256 private key in PEM."
    return None


def operators_key(settings: GatewaySettings) -> AppleKey | None:
    if settings.apple_key_file is None:
        return None
    key = AppleKey(
        team_id=settings.apple_team_id or "",
        key_id=settings.apple_key_id or "",
        private_key=settings.apple_key_file.read_text("utf-8-sig", errors="replace"),
    )
    if problem := problem_with(key):
        raise SettingsError(f"BREWHOUSE_APPLE_KEY_FILE, or one of its ids, is wrong. {problem}")
    return key
