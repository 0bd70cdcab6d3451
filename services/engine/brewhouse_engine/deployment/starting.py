"""Ties a starting engine to its deployment, and keeps the journal while it runs."""

from dataclasses import dataclass, field

import structlog
from pydantic import SecretStr

from brewhouse.game.signing import SigningKey
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.deployment import succession
from brewhouse_engine.deployment.facts import PLAY_SECONDS, PlayFacts, signing_with
from brewhouse_engine.deployment.identity import Identity, read_identity
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_engine.deployment.writer import HEARTBEAT_SECONDS, JournalWriter
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_server.clock import Clock
from brewhouse_server.journal import Journal
from brewhouse_server.journal.rewinds import RewoundError
from brewhouse_server.journal.secrets import note_secrets
from brewhouse_server.process import Process
from brewhouse_server.settings import SettingsError
from brewhouse_server.store import Store
from brewhouse_server.tasks import Step

_log = structlog.get_logger()


@dataclass
class Membership:
    store: Store
    ownership: Ownership
    facts: PlayFacts
    public_keys: PublicKeys
    private_key: bytes = field(repr=False)
    service_token: SecretStr
    clock: Clock

    async def join(self, process: Process) -> Identity:
        store, ownership = self.store, self.ownership
        identity = await process.retry_at_start(ownership.open)
        home = ownership.home(identity)
        if identity.trial:
            _log.warning("this is a trial, so it only reads the archive")
        if home is None:
            _log.warning("no journal is kept; set BREWHOUSE_ARCHIVE_URL or BREWHOUSE_JOURNAL_URL")
            await process.retry_at_start(lambda: self._take_up_keys(is_new_journal=False))
            return identity

        writer = JournalWriter(store, home, identity.journal)
        await process.retry_at_start(writer.flush)
        is_new = not (await process.retry_at_start(lambda: read_identity(store))).pages
        await process.retry_at_start(lambda: self._take_up_keys(is_new))
        await process.retry_at_start(writer.flush)

        def or_stop(step: Step) -> Step:
            return process.stopping_on(RewoundError, step)

        async def note_last_play() -> None:
            await self.facts.note_play()
            await writer.flush()

        process.spawn("journal", or_stop(writer.run))
        process.repeat("journal play", self.facts.note_play, every=PLAY_SECONDS)
        process.after_drain(note_last_play)
        await process.retry_at_start(writer.beat)
        process.repeat("journal heartbeat", or_stop(writer.beat), every=HEARTBEAT_SECONDS)
        return identity

    async def _take_up_keys(self, is_new_journal: bool) -> None:
        """Nothing may be signed with a key that a rotation or a restore could leave unpublished."""
        store, key = self.store, SigningKey(self.private_key)
        token = self.service_token.get_secret_value()
        if await self.public_keys.is_retired(key.id):
            raise SettingsError(
                "BREWHOUSE_SIGNING_KEY has been retired, and never signs again; use the current "
                "key, or a new one from `brewhouse secrets`."
            )
        if key.id in self.public_keys.revoked_ids:
            raise SettingsError("BREWHOUSE_REVOKED_KEYS names the key in use; rotate it first.")
        public = await self._described(key.public, token)
        await self.public_keys.describe(public)
        if is_new_journal or await self.public_keys.signer() != key.id:
            await Journal(store).note(signing_with(public))
            await self.public_keys.set_signer(key.id)
        await self.public_keys.publish(public)
        await self.public_keys.keep_wrapped_signer(succession.wrap(self.private_key, token))
        await note_secrets(store, "BREWHOUSE_SERVICE_TOKEN", [token])

    async def _described(self, key: PublicKey, token: str) -> PublicKey:
        """A new key gets its date, and the word of the one before it."""
        published = await self.public_keys.all()
        if known := next((each for each in published if each.id == key.id), None):
            return known
        key.create_time_ms = self.clock()
        wrapped = await self.public_keys.wrapped_signer()
        previous = succession.unwrap(wrapped, token) if wrapped else None
        if previous and previous.id != key.id:
            key.endorsement.CopyFrom(previous.endorse(key))
        elif published and not previous:
            _log.warning("no earlier key vouches for this one, so players will be asked about it")
        return key
