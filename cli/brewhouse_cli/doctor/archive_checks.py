"""Checks that the archive and the journal are this deployment's, and in their place."""

from collections.abc import AsyncIterator

from redis.exceptions import RedisError

from brewhouse.errors import BrewhouseError
from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.deployment.files import read_label
from brewhouse_engine.deployment.identity import read_identity
from brewhouse_engine.deployment.ownership import Ownership, superseded
from brewhouse_engine.settings import EngineSettings
from brewhouse_server.clock import system_clock
from brewhouse_server.journal.rewinds import refuse_if_rewound
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.settings import SettingsError, load_settings
from brewhouse_server.store import Store


async def check_archive() -> AsyncIterator[Finding]:
    """Bad settings and a Redis that is away are left to the checks of those."""
    try:
        settings = load_settings(EngineSettings)
    except SettingsError:
        return
    try:
        async with Store(settings) as store:
            yield await _check(store, settings)
    except RedisError:
        return
    except BrewhouseError as error:
        if not (
            isinstance(error, ApiError) and error.reason == CommonReason.STORE_UNAVAILABLE.name
        ):
            yield fail(str(error))


async def _check(store: Store, settings: EngineSettings) -> Finding:
    files = ArchiveFiles(settings.archive_url) if settings.archive_url else None
    ownership = Ownership(store, files, settings.journal_url, system_clock)
    identity = await read_identity(store)
    await refuse_if_rewound(store)
    await ownership.check_archive(identity)
    if identity.trial:
        return warn("This is a trial, which archives nothing; restore again to serve for real.")
    if not identity.journal:
        return warn(
            "No journal is kept, so a restore would undo bans and sign-outs; set "
            "BREWHOUSE_ARCHIVE_URL or BREWHOUSE_JOURNAL_URL on the engines."
        )
    if home := ownership.home(identity):
        if (label := await read_label(home)) is None:
            return fail(
                f"{home.url} lacks this deployment's journal; mount it, or start an engine."
            )
        await ownership.check_label(home, label, identity)
        if label.journal != identity.journal:
            raise superseded(home, label, identity)
    return ok(f"Deployment {identity.id} keeps its journal in {identity.url}.")
