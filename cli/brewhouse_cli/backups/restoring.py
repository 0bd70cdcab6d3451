"""A restore, from the check that Redis is empty to the start of a new journal."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.bundle import Backup
from brewhouse_cli.backups.liveness import engines_write_to, services_use
from brewhouse_cli.backups.loading import load_snapshot
from brewhouse_cli.backups.old_secrets import replacements
from brewhouse_cli.stack.secret_files import format_variables, read_variables, write_privately
from brewhouse_engine.admin.restore import RestoredGames
from brewhouse_engine.archive.places import Place
from brewhouse_engine.deployment.facts import ENGINE
from brewhouse_engine.deployment.files import read_label
from brewhouse_engine.deployment.identity import Identity, change_identity, read_identity
from brewhouse_engine.deployment.journal_reader import LaterFacts, read_later_facts
from brewhouse_engine.deployment.ownership import Ownership, WrongPlaceError
from brewhouse_engine.main import for_restore
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage import keys
from brewhouse_matchmaking.results.cursors import note_restore
from brewhouse_server.journal import Fact
from brewhouse_server.journal import keys as journal_keys
from brewhouse_server.journal.secrets import SECRETS
from brewhouse_server.store import Store
from brewhouse_server.store.checks import RESTORING_KEY

_FROM_FILE, _IN_PLACE = b"from a file", b"in place"


@dataclass(frozen=True)
class Plan:
    backup: Backup | None
    """None if Redis has been rewound already."""
    snapshots: Sequence[Path]
    secrets_files: Sequence[Path]
    """Where the restored deployment's secrets are, if the restore looks after them."""
    other_journal: str | None
    """A place to read journals from, besides the engines' own and the one that Redis names."""
    trial: bool
    archive_lost: bool
    move: bool
    """Whether the backup is a server's last, and the operator says that none has run from it."""


@dataclass(frozen=True)
class Outcome:
    restored: RestoredGames
    later: LaterFacts
    journals: list[str]
    """The places that were read."""
    identity: Identity
    replaced_secrets: list[str]
    moved: bool


async def restore_into(
    store: Store, settings: EngineSettings, plan: Plan, say: Callable[[str], None]
) -> Outcome:
    """A restore that failed can be run again."""
    ownership, restorer = for_restore(settings, store)
    if await services_use(store):
        raise BrewhouseError("Services are using that Redis, so nothing was changed; stop them.")
    await _fill(store, plan.snapshots, say)
    if plan.archive_lost:
        await _forget_archive(store)
    identity = await read_identity(store)
    await ownership.check_archive(identity)
    trial = plan.trial or identity.trial
    if ownership.archive and not trial:
        say("Looking whether the deployment still runs on its archive.")
        trial = await engines_write_to(ownership.archive)
    if (folder := ownership.folder) and folder is ownership.home(replace(identity, trial=trial)):
        await _require_unused(folder, becomes_trial=trial and not identity.trial)
    places = await _journal_places(ownership, identity, plan.other_journal)

    await store.call("SET", RESTORING_KEY, _IN_PLACE, "NX")
    position = plan.backup and plan.backup.position
    later = await read_later_facts(places, position or identity.position)
    if plan.move:
        await _require_no_later_facts(store, later)
    # A moved game needs no entry: its clock is credited the gap in the pulse, as for any outage.
    restored = RestoredGames() if plan.move else await restorer.restore(later.facts)
    await note_restore(store)
    await _leave_for_services(store, later.facts)
    replaced = await _replace_secrets(store, later.facts, plan.secrets_files)
    await change_identity(store, "set", "trial", int(trial), journal_keys.MOVED, 0)
    await ownership.begin_journal()
    await store.call("DEL", RESTORING_KEY)
    urls = [place.url for place in places]
    return Outcome(restored, later, urls, await read_identity(store), replaced, plan.move)


async def _fill(store: Store, snapshots: Sequence[Path], say: Callable[[str], None]) -> None:
    half_copied = await store.call("GET", RESTORING_KEY) == _FROM_FILE
    if not snapshots:
        if half_copied:
            raise BrewhouseError("A restore from a file has not finished; run that one again.")
        return
    await (_clear if half_copied else _require_empty)(store)
    await store.call("SET", RESTORING_KEY, _FROM_FILE)
    for snapshot in snapshots:
        say(f"Copied {await load_snapshot(snapshot, store):,} keys from {snapshot.name}.")


async def _require_no_later_facts(store: Store, later: LaterFacts) -> None:
    """An engine on a restored Redis writes a page before it serves anyone."""
    waiting = set(await store.call("LRANGE", journal_keys.PENDING, 0, -1))
    if any(fact.encode() not in waiting for fact in later.facts):
        raise BrewhouseError(
            "The journal shows that a server has run since this backup, so this is no move; "
            "restore with --no-move."
        )


async def _require_unused(folder: Place, becomes_trial: bool) -> None:
    if (becomes_trial and await read_label(folder)) or await engines_write_to(folder):
        raise BrewhouseError(
            f"{folder.url} is the deployment's own journal; stop it to restore for real, or give "
            "a trial another place."
        )


async def _journal_places(
    ownership: Ownership, identity: Identity, other_url: str | None
) -> list[Place]:
    """Those that hold journals of this deployment. It refuses to go on in another's."""
    own = [place.url for place in (ownership.archive, ownership.folder) if place]
    # An archive that has moved is known by its setting alone.
    named = "" if identity.archive and not identity.trial else identity.url
    places = []
    for url in dict.fromkeys(filter(None, (*own, other_url, named))):
        if (label := await read_label(place := Place(url))) is None:
            continue
        try:
            await ownership.check_label(place, label, identity)
        except WrongPlaceError:
            if url in (*own, other_url):
                raise
        else:
            places.append(place)
    return places


async def _leave_for_services(store: Store, facts: Sequence[Fact]) -> None:
    # A fact that was still waiting at the backup must not follow later ones into the new journal.
    written = {fact.encode() for fact in facts}
    for waiting in await store.call("LRANGE", journal_keys.PENDING, 0, -1):
        if waiting in written:
            await store.call("LREM", journal_keys.PENDING, 1, waiting)
    for fact in facts:
        if fact.service not in (ENGINE, SECRETS):
            await store.call("RPUSH", journal_keys.to_replay(fact.service), fact.encode())


async def _replace_secrets(store: Store, facts: Sequence[Fact], files: Sequence[Path]) -> list[str]:
    replaced = await replacements(store, facts, read_variables(files[0])) if files else {}
    for file in files if replaced else ():
        write_privately(file, format_variables(read_variables(file) | replaced))
    return sorted(replaced)


async def _forget_archive(store: Store) -> None:
    """Its games stay known, so that no id is used twice, but nothing more is expected of it."""
    for partition in keys.PARTITIONS:
        await store.call("SUNIONSTORE", partition.spent, partition.spent, partition.archived)
        await store.call("DEL", partition.archived)
    await change_identity(store, "set", "archive", 0, "url", "")


async def _clear(store: Store) -> None:
    """Deletes what an earlier attempt left. That began in an empty Redis, so it is all there is."""
    async for key in store.scan("*"):
        if key != RESTORING_KEY.encode():
            await store.call("UNLINK", key)


async def _require_empty(store: Store) -> None:
    async with aclosing(store.scan("*")) as found:
        if await anext(found, None):
            raise BrewhouseError(
                "That Redis is not empty, so nothing was restored; stop the services, and "
                "start an empty one."
            )
