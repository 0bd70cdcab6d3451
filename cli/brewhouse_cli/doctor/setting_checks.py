"""Checks the environment as each service would."""

from collections.abc import Iterable, Iterator

from brewhouse.errors import BrewhouseError
from brewhouse.rules import load_ruleset
from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_cli.environment import misspellings, service_settings
from brewhouse_engine.settings import EngineSettings
from brewhouse_server.settings import ServiceSettings, load_settings


def check_settings(services: Iterable[str]) -> Iterator[Finding]:
    risks: dict[Finding, None] = {}
    for service in services:
        try:
            settings = load_settings(service_settings()[service])
            if isinstance(settings, EngineSettings):
                for file in settings.ruleset_files:
                    load_ruleset(file)
        except BrewhouseError as error:
            yield fail(f"{service}: {error}")
        else:
            yield ok(f"{service}: its settings are valid.")
            risks |= dict.fromkeys(_risks(settings))
    yield from risks
    yield from map(fail, misspellings())


def _risks(settings: ServiceSettings) -> Iterator[Finding]:
    if not settings.rate_limits:
        yield warn("Rate limits are off; unset BREWHOUSE_RATE_LIMITS unless this is a load test.")
    if isinstance(settings, EngineSettings) and settings.sandbox:
        yield warn("Clients may choose seeds; unset BREWHOUSE_SANDBOX on a public server.")
