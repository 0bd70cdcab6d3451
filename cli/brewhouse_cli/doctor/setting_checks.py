"""Checks the environment as each service would, and for what no service would notice."""

import difflib
import os
from collections.abc import Iterable, Iterator

from brewhouse.errors import BrewhouseError
from brewhouse.rules import load_ruleset
from brewhouse.runtime.settings import ServiceSettings, load_settings
from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_engine.settings import EngineSettings
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_matchmaking.settings import MatchmakingSettings

SERVICE_SETTINGS: dict[str, type[ServiceSettings]] = {
    "engine": EngineSettings,
    "matchmaking": MatchmakingSettings,
    "gateway": GatewaySettings,
}
COMMAND_LINE_SETTINGS = {
    "BREWHOUSE_SERVER": "The gateway's HTTP address, when `--server` is not given.",
    "BREWHOUSE_TOKEN": "An access token or an app's secret key, in place of the saved sign-in.",
    "BREWHOUSE_HOME": "Where sign-ins and receipts are kept. Unset means `~/.config/brewhouse`.",
}


def variable_name(field: str) -> str:
    return f"BREWHOUSE_{field.upper()}"


def check_settings(services: Iterable[str]) -> Iterator[Finding]:
    risks: dict[Finding, None] = {}
    for service in services:
        try:
            settings = load_settings(SERVICE_SETTINGS[service])
            if isinstance(settings, EngineSettings):
                for file in settings.ruleset_files:
                    load_ruleset(file)
        except BrewhouseError as error:
            yield fail(f"{service}: {error}")
        else:
            yield ok(f"{service}: its settings are valid.")
            risks |= dict.fromkeys(_risks(settings))
    yield from risks
    yield from _misspellings()


def _risks(settings: ServiceSettings) -> Iterator[Finding]:
    if not settings.rate_limits:
        yield warn("Rate limits are off; unset BREWHOUSE_RATE_LIMITS unless this is a load test.")
    if isinstance(settings, EngineSettings) and settings.sandbox:
        yield warn("Clients may choose seeds; unset BREWHOUSE_SANDBOX on a public server.")


def _misspellings() -> Iterator[Finding]:
    known = {variable_name(f) for kind in SERVICE_SETTINGS.values() for f in kind.model_fields}
    known |= COMMAND_LINE_SETTINGS.keys()
    # The shared prefix would make every name look like every other.
    endings = [name.removeprefix("BREWHOUSE_") for name in known]
    for name in sorted(os.environ.keys() - known):
        if name.startswith("BREWHOUSE_"):
            close = difflib.get_close_matches(name.removeprefix("BREWHOUSE_"), endings, n=1)
            advice = f"did you mean BREWHOUSE_{close[0]}?" if close else "unset it."
            yield warn(f"{name} is not a setting; {advice}")
