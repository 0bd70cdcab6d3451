"""Starts the engine."""

from brewhouse.rules import RULES_VERSION
from brewhouse_engine.admin.gauges import GAUGE_SECONDS, measure
from brewhouse_engine.api.routes import routes
from brewhouse_engine.archive.archiver import ARCHIVE_SECONDS, Archiver
from brewhouse_engine.clocks.outages import BEAT_SECONDS
from brewhouse_engine.deployment.starting import join_deployment
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage.keys import DATA_FORMAT
from brewhouse_engine.storage.presence import ROSTER_SECONDS
from brewhouse_engine.storage.rulesets import offered_rulesets
from brewhouse_engine.streams.sync import SWEEP_SECONDS
from brewhouse_engine.wiring import Engine
from brewhouse_server.clock import Clock, system_clock
from brewhouse_server.process import Process
from brewhouse_server.settings import SettingsError


async def start(process: Process, settings: EngineSettings, clock: Clock = system_clock) -> Engine:
    if settings.rules_version > RULES_VERSION:
        raise SettingsError(f"BREWHOUSE_RULES_VERSION can be at most {RULES_VERSION}.")
    offered = offered_rulesets(settings.ruleset_files)
    store = await process.open_store(DATA_FORMAT)
    engine = Engine(settings, store, offered, clock)
    identity = await join_deployment(process, engine)

    async def beat() -> bool:
        more_due = await engine.deadlines.step()
        engine.links.set_accepting(not engine.schedule.cut_off)
        return more_due

    await process.enter(engine.thinkers)
    await process.enter(engine.bots)
    process.spawn("following", engine.following.run)
    process.repeat("heartbeats", engine.following.sweep, every=SWEEP_SECONDS)
    process.repeat("deadlines", beat, every=BEAT_SECONDS)
    process.repeat("roll call", engine.followers.register, every=ROSTER_SECONDS)
    process.repeat("census", lambda: measure(engine), every=GAUGE_SECONDS)
    if engine.shelf and not identity.trial:
        process.repeat("archive", Archiver(engine, engine.shelf).step, every=ARCHIVE_SECONDS)
    process.before_drain(engine.links.drain)
    await process.serve_services(routes(engine))
    return engine
