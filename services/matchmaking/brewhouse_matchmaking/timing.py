"""The spans of time that tickets and tables have in common."""

MINUTE_MS = 60_000

READABLE_AFTERWARDS_MS = 10 * MINUTE_MS
"""How long a ticket or a table can be read once it has reached a final state."""

START_GRACE_MS = 2000
"""How long a promised game is left to the replica that promised it, before any other steps in."""
