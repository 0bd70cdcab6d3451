"""Starts the engine: opens Redis, starts its loops, and serves."""

from brewhouse.rules import RULES_VERSION
from brewhouse_engine.admin.gauges import GAUGE_SECONDS
from brewhouse_engine.admin.restore import GameRestorer
from brewhouse_engine.analysis.reviews import RENEW_SECONDS
from brewhouse_engine.archive.archiver import ARCHIVE_SECONDS
from brewhouse_engine.clocks.deadlines import LOOK_SECONDS
from brewhouse_engine.clocks.outages import PULSE_SECONDS
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage.keys import DATA_FORMAT
from brewhouse_engine.storage.presence import REGISTER_SECONDS
from brewhouse_engine.storage.rulesets import offered_rulesets
from brewhouse_engine.streams.sync import SWEEP_SECONDS
from brewhouse_engine.wiring import Wiring, wire
from brewhouse_server.clock import Clock, system_clock
from brewhouse_server.process import Process
from brewhouse_server.settings import SettingsError
from brewhouse_server.store import Store


async def start(process: Process, settings: EngineSettings, clock: Clock | None = None) -> Wiring:
    if (settings.rules_version or 0) > RULES_VERSION:
        raise SettingsError(f"BREWHOUSE_RULES_VERSION can be at most {RULES_VERSION}.")
    offered = offered_rulesets(settings.ruleset_files)
    store = await process.open_store(DATA_FORMAT)
    parts = wire(settings, store, offered, clock or await process.open_clock(store))
    identity = await parts.deployment.join(process)
    parts.games.listeners += parts.subscribers, parts.sync, parts.bots, parts.compactor

    async def pulse() -> None:
        await parts.outages.pulse()
        parts.links.set_accepting(not parts.outages.cut_off)

    await process.enter(parts.bot_pool)
    await process.enter(parts.bots.turns)
    await process.enter(parts.reviews.making)
    await process.enter(parts.due_games.visits)
    await process.enter(parts.compactor.compactions)
    process.spawn("stream sync", parts.sync.run)
    process.repeat("heartbeats", parts.sync.sweep, every=SWEEP_SECONDS)
    process.repeat("pulse", pulse, every=PULSE_SECONDS)
    process.repeat("due games", parts.due_games.step, every=LOOK_SECONDS)
    process.repeat("idle games", parts.due_games.adopt_idle_games, every=3600)
    process.repeat("register", parts.presence.register, every=REGISTER_SECONDS)
    process.repeat("review leases", parts.reviews.renew_leases, every=RENEW_SECONDS)
    process.repeat("gauges", parts.gauges.measure, every=GAUGE_SECONDS)
    if parts.archiver and not identity.trial:
        process.repeat("archive", parts.archiver.step, every=ARCHIVE_SECONDS)
    process.before_drain(parts.links.drain)
    await process.serve_services(parts.routes, parts.links)
    return parts


def for_restore(settings: EngineSettings, store: Store) -> tuple[Ownership, GameRestorer]:
    """What `brewhouse restore` runs while no engine does. No loop is started, and no bot moves."""
    parts = wire(settings, store, {}, system_clock)
    return parts.deployment.ownership, parts.restorer
