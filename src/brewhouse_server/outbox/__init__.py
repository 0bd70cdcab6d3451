"""How one service tells the others what it has done: at least once, and in any order."""

from brewhouse_server.outbox.consumer import Consumer
from brewhouse_server.outbox.outboxes import ENGINE_OUTBOX, MATCHMAKING_OUTBOX, Outbox
from brewhouse_server.outbox.set_aside import SetAside, list_set_aside, retry_set_aside

__all__ = [
    "ENGINE_OUTBOX",
    "MATCHMAKING_OUTBOX",
    "Consumer",
    "Outbox",
    "SetAside",
    "list_set_aside",
    "retry_set_aside",
]
