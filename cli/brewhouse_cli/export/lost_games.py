"""Games that the server lists but can't read, which must not stop the rest from being saved."""

import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from grpc import StatusCode

from brewhouse.client import CallError
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable


def is_lost(error: CallError) -> bool:
    return error.code is StatusCode.DATA_LOSS or error.reason == "ARCHIVE_UNAVAILABLE"


def set_aside(earlier: Path | None) -> None:
    """Keeps a file that is about to be replaced, since it may hold a lost game's only copy."""
    if earlier and earlier.is_file():
        names = (earlier.with_name(f"earlier-{number}-{earlier.name}") for number in count(1))
        kept = earlier.resolve().rename(next(name for name in names if not name.exists()))
        print(printable(f"The earlier {earlier} is kept as {kept}."), file=sys.stderr)


def report_lost(lost: Mapping[str, str]) -> None:
    """Names each game with the server's reason, and fails if there is any."""
    for game_id, reason in lost.items():
        print(printable(f"Game {game_id} is left out. {reason}"), file=sys.stderr)
    if lost:
        raise BrewhouseError(f"Games that the server could not read: {len(lost):,}.")
