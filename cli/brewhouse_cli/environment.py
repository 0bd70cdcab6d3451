"""Finds the variables that are meant for Brewhouse, but that nothing would read.

Only the command line may import all three services, so only it knows every setting.
"""

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from brewhouse.errors import BrewhouseError

if TYPE_CHECKING:
    from brewhouse_server.settings import ServiceSettings

COMMAND_LINE_SETTINGS = {
    "BREWHOUSE_SERVER": "The gateway's HTTP address, when `--server` is not given.",
    "BREWHOUSE_TOKEN": "An access token or an app's secret key, in place of the saved sign-in.",
    "BREWHOUSE_HOME": "Where sign-ins and receipts are kept. Unset means `~/.config/brewhouse`.",
    "BREWHOUSE_BACKUP_RECIPIENT": "The public keys, from `brewhouse backup-key`, that backups are "
    "encrypted for.",
}
_PREFIX = "BREWHOUSE"
_SERVICE_LINK = re.compile(
    r"BREWHOUSE(_\w+)?_(SERVICE_HOST=.*|SERVICE_PORT(_\w+)?=\d+|PORT=(tcp|udp|sctp)://.*"
    r"|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?=.*)"
)


class UnknownSettingError(BrewhouseError):
    exit_status = 2


def service_settings() -> dict[str, type["ServiceSettings"]]:
    """Imported late, so that a command with nothing to check starts quickly."""
    from brewhouse_engine.settings import EngineSettings
    from brewhouse_gateway.settings import GatewaySettings
    from brewhouse_matchmaking.settings import MatchmakingSettings

    return {
        "engine": EngineSettings,
        "matchmaking": MatchmakingSettings,
        "gateway": GatewaySettings,
    }


def variable_name(field: str) -> str:
    return f"{_PREFIX}_{field.upper()}"


def drop_service_links() -> None:
    """Kubernetes sets these for a Service called `brewhouse`, or `brewhouse-grpc` and the like."""
    for name, value in list(os.environ.items()):
        if _SERVICE_LINK.fullmatch(f"{name}={value}"):
            del os.environ[name]


def refuse_misspellings() -> None:
    if found := list(misspellings()):
        raise UnknownSettingError(" ".join(found))


def misspellings() -> Iterator[str]:
    """A sentence for each, which names the likely setting."""
    ours = [name for name, value in os.environ.items() if value and _is_for_us(name)]
    if COMMAND_LINE_SETTINGS.keys() >= set(ours):
        return
    known = {variable_name(f) for kind in service_settings().values() for f in kind.model_fields}
    known |= COMMAND_LINE_SETTINGS.keys()
    # The shared prefix would make every name look like every other.
    endings = {name.partition("_")[2] for name in known}
    for name in sorted(ours):
        prefix, _, ending = name.upper().partition("_")
        if name.upper() in known or (prefix != _PREFIX and ending not in endings):
            continue
        likely = _closest(ending, endings, 0.6)
        advice = f"did you mean {variable_name(likely)}?" if likely else "unset it."
        yield f"{name} is not a setting; {advice}"


def _is_for_us(name: str) -> bool:
    """The prefix can be misspelt too."""
    return bool(_closest(name.upper().partition("_")[0], [_PREFIX], 0.88))


def _closest(word: str, choices: Iterable[str], likeness: float) -> str:
    return next(iter(difflib.get_close_matches(word, choices, n=1, cutoff=likeness)), "")
