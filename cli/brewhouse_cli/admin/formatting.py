"""How accounts, times and lists are printed. All that a user typed goes through `printable`."""

from collections.abc import Sequence
from datetime import UTC, datetime

from rich.cells import cell_len

from brewhouse.files import print_privately
from brewhouse.terminal import printable
from brewhouse.v1.player_pb2 import Account, Player, Role


def say(line: str = "") -> None:
    print(printable(line))


def when(time_ms: int) -> str:
    return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"


def in_words(enum_name: str, prefix: str) -> str:
    """("END_REASON_NO_SHOW", "END_REASON_") gives "no show"."""
    return enum_name.removeprefix(prefix).lower().replace("_", " ")


def who(player: Player) -> str:
    return f"{player.display_name} ({player.id})"


def role_of(account: Account) -> str:
    return in_words(Role.Name(account.role), "ROLE_")


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    """Aligned, and never wrapped or cut, so that an id can be copied."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def say_code(code: str) -> None:
    say("This code works once, within a week, on the Account page or with `login --code`:")
    print_privately(code)
