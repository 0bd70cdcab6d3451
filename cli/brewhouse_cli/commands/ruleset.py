"""`brewhouse ruleset`: lists, checks, shows and compares rulesets."""

import asyncio
import sys
from typing import Annotated

import typer

from brewhouse.rules import RulesetError, builtin_rulesets
from brewhouse.rules.errors import RulesetFileError
from brewhouse.rules.writing import as_toml
from brewhouse.terminal import printable
from brewhouse_cli.output import say
from brewhouse_cli.plain_tables import print_apart, table
from brewhouse_cli.rulesets.differences import differences
from brewhouse_cli.rulesets.finding import find_ruleset
from brewhouse_cli.rulesets.showing import headline, shown

app = typer.Typer(
    add_completion=False, no_args_is_help=True, help="List, check, show and compare rulesets."
)

_HELP = "A TOML file, or a built-in ruleset such as standard or standard@1."
Name = Annotated[str, typer.Argument(help=_HELP)]


@app.command("list")
def list_rulesets(
    server: Annotated[
        str | None,
        typer.Option(envvar="BREWHOUSE_SERVER", help="List those that this server offers."),
    ] = None,
) -> None:
    """List the built-in rulesets, or a server's, with their descriptions."""
    rows = [(r.name, r.hash.hex()[:12], r.description) for r in builtin_rulesets().values()]
    if server:
        rows = asyncio.run(_offered(server))
    print_apart([table(("Ruleset", "Hash", "Description"), rows, "left")])


@app.command()
def check(rulesets: Annotated[list[str], typer.Argument(help=_HELP)]) -> None:
    """Name every fault of each file, or else give its hash."""
    faults = []
    for name in rulesets:
        try:
            say(f"{name} is sound: {headline(find_ruleset(name))}")
        except RulesetFileError as error:
            faults += [f"{error.file}: {fault}" for fault in error.faults]
        except RulesetError as error:
            faults.append(str(error))
    if faults:
        print(*map(printable, dict.fromkeys(faults)), sep="\n", file=sys.stderr)
        raise typer.Exit(1)


@app.command()
def show(
    ruleset: Name,
    toml: Annotated[
        bool, typer.Option("--toml", help="Print it as one file that extends no other.")
    ] = False,
) -> None:
    """Show a ruleset's numbers, Village and cards, with all that it extends filled in."""
    if toml:
        sys.stdout.buffer.write(as_toml(find_ruleset(ruleset)).encode())
    else:
        print_apart(shown(find_ruleset(ruleset)))


@app.command()
def diff(first: Name, second: Name) -> None:
    """Say what the second ruleset changes from the first."""
    lines = list(differences(find_ruleset(first), find_ruleset(second)))
    print(*map(printable, lines or ["They are the same."]), sep="\n")


async def _offered(server: str) -> list[tuple[str, str, str]]:
    # The client is slow to import, and the other subcommands need no server.
    from brewhouse_cli.connection import connect

    async with connect(server, fresh=True) as client:
        offers = (await client.game.list_rulesets()).rulesets
    return [(offer.name, offer.hash.hex()[:12], offer.description) for offer in offers]
