"""The journal: facts that a restore must not undo, kept outside Redis.

A service records a fact after its act is in Redis, and before it answers:

    await Journal(store).record(Fact("matchmaking", "code spent", (tournament_id, player_id)))

The fact waits in Redis until an engine has written it to the archive or the journal's folder.
`brewhouse restore` reads the facts that are later than the backup, and leaves each for its
service, which applies them in order before it serves:

    appliers = {"code spent": codes.spend_again}  # async def spend_again(tournament_id, player_id)
    await process.retry_at_start(lambda: Journal(store).replay("matchmaking", appliers))

A fact holds ids, numbers and public keys, and never a name, free text or a secret. It is kept for
good, so a kind's values never change their meaning. An applier must be safe to repeat, and must do
nothing if the backup is older than the fact's subject. If it raises ApiError, it is run again.
"""

from brewhouse_server.journal.journal import Applier, Fact, Journal

__all__ = ["Applier", "Fact", "Journal"]
