"""Keeps a backup from bringing back a secret that has been rotated since."""

from collections.abc import Mapping, Sequence

from pydantic import SecretStr

from brewhouse.game.signing import SigningKey
from brewhouse_cli.stack.secret_files import new_secrets
from brewhouse_engine.settings import key_bytes
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_server.journal import Fact
from brewhouse_server.journal.secrets import SECRETS, fingerprint
from brewhouse_server.store import Store

_SIGNING_KEY, _TOKEN_KEYS = "BREWHOUSE_SIGNING_KEY", "BREWHOUSE_TOKEN_KEYS"


async def replacements(
    store: Store, facts: Sequence[Fact], secrets: Mapping[str, str]
) -> dict[str, str]:
    """A new value for each of `secrets` that holds a retired one."""
    fresh, replaced = new_secrets(), {}
    if await PublicKeys(store).is_retired(
        SigningKey(key_bytes(SecretStr(secrets[_SIGNING_KEY]))).id
    ):
        replaced[_SIGNING_KEY] = fresh[_SIGNING_KEY]
    in_use = {fact.kind: fact.values for fact in facts if fact.service == SECRETS}
    for name in in_use.keys() & secrets.keys():
        held = secrets[name].split(",") if name == _TOKEN_KEYS else [secrets[name]]
        kept = [one for one in held if fingerprint(one.strip()) in in_use[name]]
        if kept != held:
            replaced[name] = ",".join(kept) or fresh[name]
    return replaced
