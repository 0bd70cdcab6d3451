"""Ties a starting engine to its deployment, and keeps the journal while it runs."""

from dataclasses import dataclass

import structlog

from brewhouse_engine.deployment.facts import PLAY_SECONDS, PlayFacts
from brewhouse_engine.deployment.identity import Identity, read_identity
from brewhouse_engine.deployment.journal_writer import HEARTBEAT_SECONDS, JournalWriter
from brewhouse_engine.deployment.key_rotation import KeyRotation
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_server.journal.rewinds import RewoundError
from brewhouse_server.process import Process
from brewhouse_server.store import Store
from brewhouse_server.tasks import Step

_log = structlog.get_logger()


@dataclass
class Deployment:
    store: Store
    ownership: Ownership
    facts: PlayFacts
    rotation: KeyRotation

    async def join(self, process: Process) -> Identity:
        store, ownership = self.store, self.ownership
        identity = await process.retry_at_start(ownership.open)
        home = ownership.home(identity)
        if identity.trial:
            _log.warning("this is a trial, so it only reads the archive")
        if home is None:
            _log.warning("no journal is kept; set BREWHOUSE_ARCHIVE_URL or BREWHOUSE_JOURNAL_URL")
            await process.retry_at_start(lambda: self.rotation.take_up_key(is_new_journal=False))
            return identity

        writer = JournalWriter(store, home, identity.journal)
        await process.retry_at_start(writer.flush)
        is_new = not (await process.retry_at_start(lambda: read_identity(store))).pages
        await process.retry_at_start(lambda: self.rotation.take_up_key(is_new))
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
