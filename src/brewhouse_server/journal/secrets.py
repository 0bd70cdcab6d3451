"""Journals a fingerprint of each secret in use, so that a restore brings back no retired one."""

from collections.abc import Iterable

from brewhouse.ids import derived_id
from brewhouse_server.journal import keys
from brewhouse_server.journal.journal import Fact, Journal
from brewhouse_server.store import Script, Store

SECRETS = "secrets"
"""Takes the place of a service in these facts, whose kind is the variable's name."""

_SET_FIELD = Script.beside(__file__, "set_field.lua")


def fingerprint(secret: str) -> str:
    return derived_id(f"fingerprint/{secret}")


async def note_secrets(store: Store, variable: str, secrets: Iterable[str]) -> None:
    fact = Fact(SECRETS, variable, tuple(map(fingerprint, secrets)))
    in_use = " ".join(fact.values).encode()
    if await store.call("HGET", keys.DEPLOYMENT, variable) == in_use:
        return
    if await Journal(store).note(fact):
        await store.run(_SET_FIELD, (keys.DEPLOYMENT,), (variable, in_use))
