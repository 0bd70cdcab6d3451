"""Journals a fingerprint of each secret in use, so that a restore brings back no retired one."""

from collections.abc import Iterable

from brewhouse.ids import derived_id
from brewhouse_server.journal import keys
from brewhouse_server.journal.journal import Fact, Journal
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction

SECRETS = "secrets"
"""Takes the place of a service in these facts, whose kind is the variable's name."""


def fingerprint(secret: str) -> str:
    return derived_id(f"fingerprint/{secret}")


async def note_secrets(store: Store, variable: str, secrets: Iterable[str]) -> None:
    fact = Fact(SECRETS, variable, tuple(map(fingerprint, secrets)))
    in_use = " ".join(fact.values).encode()
    if await store.call("HGET", keys.DEPLOYMENT, variable) == in_use:
        return
    if await Journal(store).note(fact):
        transaction = Transaction(store)
        transaction.allow_when_full()
        transaction.write("HSET", keys.DEPLOYMENT, variable, in_use)
        await transaction.commit()
