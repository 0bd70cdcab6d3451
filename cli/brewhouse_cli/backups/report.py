"""Tells the operator what a restore has done, and what it could not."""

from collections.abc import Iterator

from brewhouse_cli.backups.restoring import Outcome
from brewhouse_engine.deployment.identity import Identity

_MAY_BE_BACK = (
    "These may have come back, if they were ended after the backup: banned and deleted accounts, "
    "signed-out devices, roles, unlinked identities, names that an admin reset, apps' keys and "
    "audiences, webhooks and their secrets, entry codes, and the server's own keys."
)


def report(outcome: Outcome) -> Iterator[str]:
    if outcome.moved:
        yield "This is a move: every game goes on as it was, and no clock is charged for the gap."
    else:
        yield from _rewind(outcome)
    yield from _prospects(outcome.identity)


def _rewind(outcome: Outcome) -> Iterator[str]:
    restored = outcome.restored
    yield f"Unfinished games that go on, marked and unrated: {restored.marked:,}."
    yield f"Games whose later ending was found in the archive: {restored.ended_in_archive:,}."
    if restored.lost:
        yield f"Later games that had ended, and are gone: {restored.lost:,}."
    for game_id, problem in restored.problems.items():
        yield f"Game {game_id} needs an admin: {problem}"
    if outcome.journals:
        count, places = len(outcome.later.facts), " and ".join(outcome.journals)
        yield f"Later facts that stand, from the journal in {places}: {count:,}."
    if not outcome.later.whole:
        yield f"No journal covers all the time since the backup. {_MAY_BE_BACK}"
    for name in outcome.replaced_secrets:
        yield f"{name} was rotated after the backup, so the retired secret has been replaced."


def _prospects(identity: Identity) -> Iterator[str]:
    if identity.trial:
        yield (
            "This is a trial: it reads the archive, and can never write to it. To restore for "
            "real, stop the deployment's engines and restore again, without --trial."
        )
    elif not identity.journal:
        yield "No journal is kept from here on; set BREWHOUSE_ARCHIVE_URL or BREWHOUSE_JOURNAL_URL."
    yield "Restored. The services can start."
