"""How accounts and lists are printed. All that a user typed goes through `printable`."""

from collections.abc import Sequence

from brewhouse.files import print_privately
from brewhouse.v1.player_pb2 import Account, Player, Role
from brewhouse_cli.output import say
from brewhouse_cli.plain_tables import aligned


def in_words(enum_name: str, prefix: str) -> str:
    """("END_REASON_NO_SHOW", "END_REASON_") gives "no show"."""
    return enum_name.removeprefix(prefix).lower().replace("_", " ")


def who(player: Player) -> str:
    return f"{player.display_name} ({player.id})"


def role_of(account: Account) -> str:
    return in_words(Role.Name(account.role), "ROLE_")


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    print(*aligned(rows), sep="\n")


def say_code(code: str) -> None:
    say("This code works once, within a week, on the Account page or with `login --code`:")
    print_privately(code)
