"""Messages that kept failing, and wait for an admin."""

import re
from dataclasses import dataclass

from brewhouse_server.outbox.outboxes import OUTBOXES, set_aside_key
from brewhouse_server.store import Script, Store, fields

_RETRY = Script.beside(__file__, "retry.lua")
_ENTRY_ID = re.compile("[0-9]{1,15}-[0-9]{1,15}")
_MOST_LISTED_PER_STREAM = 100


@dataclass(frozen=True, slots=True)
class SetAside:
    id: str
    outbox: str
    group: str
    problem: str
    time_ms: int
    message: bytes


async def list_set_aside(store: Store) -> list[SetAside]:
    """Oldest first, and at most the first hundred of each stream."""
    found = []
    for outbox in OUTBOXES:
        for number, stream in enumerate(outbox.streams):
            command = ("XRANGE", set_aside_key(stream), "-", "+", "COUNT", _MOST_LISTED_PER_STREAM)
            for entry_id, reply in await store.call(*command):
                entry = fields(reply)
                found.append(
                    SetAside(
                        id=f"{outbox.name}.{number}.{entry_id.decode()}",
                        outbox=outbox.name,
                        group=entry[b"group"].decode(),
                        problem=entry[b"problem"].decode(),
                        time_ms=int(entry_id.split(b"-")[0]),
                        message=entry[b"m"],
                    )
                )
    return sorted(found, key=lambda message: message.time_ms)


async def retry_set_aside(store: Store, message_id: str) -> bool:
    """Sends a message again. False if none has that id."""
    place, _, entry_id = message_id.rpartition(".")
    for outbox in OUTBOXES:
        for number, stream in enumerate(outbox.streams):
            if place == f"{outbox.name}.{number}" and _ENTRY_ID.fullmatch(entry_id):
                keys = (stream, set_aside_key(stream))
                return bool(await store.run(_RETRY, keys, (entry_id, outbox.channel)))
    return False
