"""What the gateway puts in the journal, so that a restore can't undo it."""

from enum import StrEnum

from brewhouse.v1.app_pb2 import Audience
from brewhouse.v1.player_pb2 import Identity
from brewhouse_server.journal import Fact
from brewhouse_server.journal.secrets import fingerprint

GATEWAY = "gateway"


class Kind(StrEnum):
    """A fact's values are the arguments of its method in `Revocations`."""

    BANNED = "banned"
    UNBANNED = "unbanned"
    ROLE_SET = "role set"
    NAME_RESET = "name reset"
    SIGNED_OUT = "signed out"
    CODE_ENDED = "code ended"
    UNLINKED = "unlinked"
    DELETED = "deleted"
    APP_KEY_REVOKED = "app key revoked"
    AUDIENCE_REMOVED = "audience removed"
    WEBHOOK_CHANGED = "webhook changed"

    def fact(self, *values: str) -> Fact:
        return Fact(GATEWAY, self.value, values)


def mark_of(value: Identity | Audience) -> str:
    """Recognises a value that the journal may not hold."""
    subject = value.subject if isinstance(value, Identity) else value.client_id
    return fingerprint(f"{value.issuer} {subject}")
