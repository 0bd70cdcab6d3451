"""Decides whether a credential may make a call."""

from brewhouse.methods import Method
from brewhouse.v1 import access_pb2
from brewhouse_gateway.auth.credentials import Credential
from brewhouse_gateway.reasons import AdmissionReason


def paths(service: str, *methods: str) -> frozenset[str]:
    return frozenset(f"/brewhouse.v1.{service}/{method}" for method in methods)


# Clients tend to send their access token with everything, and here it has usually expired.
IGNORES_AUTHORIZATION = paths("PlayerService", "RefreshToken")

_OPEN_TO_THE_BANNED = paths(
    "PlayerService", "GetAccount", "SignOut", "ExportMyData", "DeleteAccount"
)


def check_access(method: Method, credential: Credential) -> None:
    caller = credential.caller
    match method.access:
        case access_pb2.ACCESS_ANYONE:
            allowed, needed = True, ""
        case access_pb2.ACCESS_PLAYER:
            allowed, needed = bool(caller.player_id), "a player's access token"
        case access_pb2.ACCESS_ORGANISER:
            allowed, needed = caller.organiser, "the role of organiser, which an admin can grant"
        case access_pb2.ACCESS_ADMIN:
            allowed, needed = caller.admin, "the role of admin"
        case access_pb2.ACCESS_APP:
            allowed, needed = credential.is_app, "an app's secret key"
        case _:
            allowed, needed = False, "an access rule, and declares none"
    allowed = allowed or (method.open_to_apps and credential.is_app)
    if not (allowed or credential.holder):
        raise AdmissionReason.TOKEN_MISSING.error(f"Sign in first: this call needs {needed}.")
    if not allowed:
        raise AdmissionReason.ROLE_REQUIRED.error(f"This call needs {needed}.")
    if credential.ban_reason and method.path not in _OPEN_TO_THE_BANNED:
        raise AdmissionReason.ACCOUNT_BANNED.error(
            f"This account is banned: {credential.ban_reason}"
        )
