"""Arguments that several tournament commands take, and what they mean."""

import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.lookalikes import NameIndex
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.connection import run

T = TypeVar("T")

TournamentId = Annotated[str, typer.Argument(metavar="ID", help="The tournament's id.")]
Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A name, or an entrant number.")]
ACCOUNTS = typer.Argument(metavar="ACCOUNT...", help="Handles, or players' ids.")
Accounts = Annotated[list[str], ACCOUNTS]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CsvFile = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Save it for a spreadsheet instead.")
]
Separator = Annotated[
    str, typer.Option(help='For --csv: "," or, where a comma marks decimals, ";".')
]


def with_tournament(
    server: str,
    tournament_id: str,
    work: Callable[[Client, Tournament], Awaitable[T]],
    *,
    signed_in: bool = True,
) -> T:
    """What `work` gives for the tournament as it stands."""

    async def fetched(client: Client) -> T:
        reply = await client.tournament.get_tournament(tournament_id=tournament_id)
        return await work(client, reply.tournament)

    return run(server, fetched, signed_in=signed_in)


def entrant_number(tournament: Tournament, typed: str) -> int:
    """The entrant with this name or number. With a # before it, a number is never a name."""
    number = re.fullmatch("(#?)([0-9]{1,9})", typed.strip())
    found = {e.number for e in tournament.entrants if number and e.number == int(number[2])}
    if not (found and number and number[1]):
        found |= _named(tournament, typed)
    if not found:
        raise BrewhouseError(f'No entrant has the name or number "{typed}".')
    if len(found) > 1:
        numbers = " or ".join(f"'#{each}'" for each in sorted(found))
        raise BrewhouseError(f'"{typed}" could be more than one entrant. Use {numbers}.')
    return found.pop()


def _named(tournament: Tournament, typed: str) -> set[int]:
    """Those with just this name, or else those whose names look like it."""
    names = NameIndex[int]()
    for entrant in tournament.entrants:
        names.add(entrant.name, entrant.number)
    return {e.number for e in tournament.entrants if e.name == typed} or set(names.like(typed))
