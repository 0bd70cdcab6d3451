"""The deployment's identity, as Redis and so every backup has it."""

from typing import Any

import msgspec

from brewhouse_engine.deployment.files import Position
from brewhouse_server.journal import keys
from brewhouse_server.store import Argument, Script, Store, fields

_SCRIPT = Script.beside(__file__, "identity.lua")


class Identity(msgspec.Struct, frozen=True):
    id: str = ""
    """Empty in data that is older than identities."""
    journal: str = ""
    """The journal that is being written, if any. A later one has a name that sorts later."""
    left: str = ""
    """The last journal, if none is being written."""
    pages: int = 0
    url: str = ""
    """Where that journal is."""
    archive: bool = False
    """Whether the deployment has one."""
    trial: bool = False
    """Whether this is a copy of a deployment, which may only read the archive."""
    moved: bool = False
    """Whether the deployment has left this Redis for another."""
    last_backup_ms: int = 0
    """When the last backup that was finished had started."""

    @property
    def position(self) -> Position:
        """The last page whose facts Redis is sure to have."""
        return Position(self.journal or self.left, self.pages)


async def read_identity(store: Store) -> Identity:
    stored = fields(await store.call("HGETALL", keys.DEPLOYMENT))
    return msgspec.convert(
        {k.decode(): v.decode() for k, v in stored.items()}, Identity, strict=False
    )


async def change_identity(store: Store, operation: str, *arguments: Argument) -> Any:
    """Runs one of identity.lua's operations."""
    used = keys.DEPLOYMENT, keys.PENDING, keys.CLAIM
    return await store.run(_SCRIPT, used, (operation, *arguments))
