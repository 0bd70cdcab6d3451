"""Decides whether an archive or a journal is this deployment's, and labels a new one."""

from brewhouse.errors import BrewhouseError
from brewhouse.ids import new_id
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.packing import unpack
from brewhouse_engine.archive.places import Place
from brewhouse_engine.deployment.files import HEARTBEAT, Label, list_pages, read_label, write_label
from brewhouse_engine.deployment.identity import Identity, change_identity, read_identity
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_server.clock import Clock
from brewhouse_server.journal.rewinds import RewoundError
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Store

_CLAIM_MS = 15_000


class WrongPlaceError(BrewhouseError):
    """The archive or the journal's folder is missing, or is not this deployment's."""


class Ownership:
    def __init__(
        self, store: Store, files: ArchiveFiles | None, journal_url: str | None, clock: Clock
    ) -> None:
        self.archive = files.place if files else None
        self.folder = Place(journal_url) if journal_url else None
        self._store = store
        self._files = files
        self._clock = clock
        self._claimant = new_id()

    def home(self, identity: Identity) -> Place | None:
        """Where the journal belongs."""
        return self.archive if self.archive and not identity.trial else self.folder

    async def open(self) -> Identity:
        """At an engine's start: refuses the wrong place, and labels one that is nobody's yet."""
        identity = await read_identity(self._store)
        await self.check_archive(identity)
        if (home := self.home(identity)) is None:
            if identity.journal:
                raise WrongPlaceError(
                    f"This deployment keeps a journal in {identity.url}; set BREWHOUSE_JOURNAL_URL."
                )
            await change_identity(self._store, "name", new_id())
            return await read_identity(self._store)

        label = await read_label(home) or await self._label_afresh(home, identity)
        # An engine that stopped between the label and Redis has left the rest to this one.
        if await _awaits(home, label, identity):
            await self._begin(identity, label, home)
        identity = await read_identity(self._store)
        await self.check_label(home, label, identity)
        if label.journal != identity.journal:
            raise superseded(home, label, identity)
        await change_identity(self._store, "set", "url", home.url)
        return identity

    async def begin_journal(self) -> None:
        """At the end of a restore. No other Redis can write to the journal's place afterwards."""
        identity = await read_identity(self._store)
        if (home := self.home(identity)) is None:
            await change_identity(self._store, "leave")
            return
        label = await self._new_label(identity, await read_label(home), follows=None)
        await write_label(home, label)
        await self._begin(identity, label, home)

    async def check_archive(self, identity: Identity) -> None:
        """Raises unless the archive is this deployment's, or can become so. It writes nothing."""
        archived = await Indexes(self._store).some_archived()
        if self._files is None:
            if identity.archive or archived:
                raise WrongPlaceError("This deployment has an archive; set BREWHOUSE_ARCHIVE_URL.")
            return
        place = self._files.place
        if label := await read_label(place):
            # Another engine may be labelling it right now, and has not told Redis yet.
            if not await _awaits(place, label, identity):
                await self.check_label(place, label, await read_identity(self._store))
            return
        games = await self._files.game_ids()
        if identity.archive or (archived and not archived & games):
            raise WrongPlaceError(
                f"{place.url} is not this deployment's archive; mount it, or correct "
                "BREWHOUSE_ARCHIVE_URL."
            )
        if games and not archived and not await self._has_a_game_of_ours(self._files, games):
            raise _foreign(place)

    async def check_label(self, place: Place, label: Label, identity: Identity) -> None:
        if label.deployment == identity.id:
            return
        may_predate_label = identity.trial or not identity.id
        if not (may_predate_label and await PublicKeys(self._store).ids() & set(label.key_ids)):
            raise _foreign(place)

    async def require_own_archive(self) -> None:
        """Raises unless the archive is in its place, and this Redis may write to it."""
        label = await read_label(self.archive) if self.archive else None
        if label is None or label.journal != (await read_identity(self._store)).journal:
            raise GameReason.ARCHIVE_UNAVAILABLE.error("This deployment's archive is not here.")

    async def _has_a_game_of_ours(self, files: ArchiveFiles, games: set[str]) -> bool:
        ours = await PublicKeys(self._store).ids()
        for game_id in games:
            copy = unpack(await files.read(game_id) or b"")
            if copy and copy.names_any_of(ours):
                return True
        return False

    async def _label_afresh(self, home: Place, identity: Identity) -> Label:
        # One engine at a time, so that of two with different folders only one is accepted.
        claimed = await change_identity(self._store, "claim", self._claimant, _CLAIM_MS)
        if not claimed or identity != await read_identity(self._store):
            raise CommonReason.SERVICE_UNAVAILABLE.error("Another engine is labelling the archive.")
        label = await self._new_label(identity, None, follows=identity.journal)
        await write_label(home, label)
        return label

    async def _new_label(self, identity: Identity, old: Label | None, follows: str | None) -> Label:
        # Journals are ordered by name, whatever the clock says.
        earlier = filter(None, (identity.journal, old.journal if old else ""))
        time_ms = max([self._clock(), *(int(name.partition("-")[0]) + 1 for name in earlier)])
        return Label(
            deployment=old.deployment if old else identity.id or new_id(),
            journal=f"{time_ms:015}-{new_id()[:8]}",
            follows=follows,
            key_ids=sorted(await PublicKeys(self._store).ids()),
        )

    async def _begin(self, identity: Identity, label: Label, home: Place) -> None:
        archive = int(identity.archive or home is self.archive)
        arguments = identity.journal, label.deployment, label.journal, home.url, archive
        await change_identity(self._store, "begin", *arguments)


async def _awaits(place: Place, label: Label, identity: Identity) -> bool:
    """Whether the label was made for a Redis in this state, and no Redis has used it yet."""
    if label.follows != identity.journal:
        return False
    return not (await place.read(HEARTBEAT) or await list_pages(place))


def superseded(home: Place, label: Label, identity: Identity) -> BrewhouseError:
    """Why a Redis can't write to a place of its own deployment that has another journal."""
    if label.journal > identity.journal:
        return RewoundError()
    return WrongPlaceError(f"{home.url} is an old copy; this deployment is in {identity.url}.")


def _foreign(place: Place) -> WrongPlaceError:
    return WrongPlaceError(
        f"{place.url} belongs to another deployment, or Redis has lost its data; name another "
        "place, or restore a backup."
    )
