"""Finds members, lets them in, and acts for one who has lost their device."""

from pathlib import Path
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.files import replacing
from brewhouse_cli.admin.formatting import role_of, say_code, say_columns, who
from brewhouse_cli.admin.players import PlayerId
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.output import say

app = typer.Typer()

Yes = Annotated[bool, typer.Option("--yes", help="Don't ask first.")]


@app.command()
def members(
    query: Annotated[str, typer.Argument(help="The start of a name, a surname or a handle.")] = "",
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """List the accounts, or search them by name."""

    async def work(client: Client) -> None:
        pages = client.admin.list_members.pages(query=query, page_size=200)
        rows = [
            (
                each.player.id,
                role_of(each) + ", banned" * each.banned,
                each.player.handle,
                each.player.display_name,
            )
            async for page in pages
            for each in page.accounts
        ]
        say_columns(
            [("ID", "ROLE", "HANDLE", "NAME"), *rows] if rows else [("No member matches.",)]
        )

    run(server, work, signed_in=True)


@app.command()
def invite(
    name: Annotated[str, typer.Argument(help="The new member's name.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Make an account for somebody, and print the code that they sign in with."""
    reply = run(server, lambda c: c.admin.invite_member(display_name=name), signed_in=True)
    say(f"{who(reply.account.player)} is a member.")
    say_code(reply.code)


@app.command()
def recovery_code(player_id: PlayerId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Print a code that lets a player back in. They get a notice of it."""
    reply = run(server, lambda c: c.admin.issue_recovery_code(player_id=player_id), signed_in=True)
    say_code(reply.code)


@app.command()
def export_member(
    player_id: PlayerId,
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Save all that the server keeps about a player."""
    reply = run(server, lambda c: c.admin.export_member(player_id=player_id), signed_in=True)
    with replacing(output) as file:
        file.write(reply.document.encode())
    say(f"Saved {output}.")


@app.command()
def delete_member(
    player_id: PlayerId, yes: Yes = False, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Delete a player's account, for good."""
    name = _confirm(server, player_id, "Delete the account of", yes)
    run(server, lambda client: client.admin.delete_member(player_id=player_id), signed_in=True)
    say(f"The account of {name} is deleted.")


@app.command()
def void(
    game_id: Annotated[str, typer.Argument(help="A finished game's id.")] = "",
    all_of: Annotated[str, typer.Option(metavar="PLAYER_ID", help="All of one player's.")] = "",
    yes: Yes = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Strike out a finished game, or all of a cheat's. Ratings follow."""
    if bool(game_id) == bool(all_of):
        raise typer.BadParameter("give either a game's id or --all-of")
    if all_of:
        _confirm(server, all_of, "Void every finished game of", yes)
    request = {"game_id": game_id, "player_id": all_of}
    count = run(server, lambda c: c.history.void_games(**request), signed_in=True).game_count
    if not count:
        say("No finished game has that player.")
        return
    say(f"{count} {'game is' if count == 1 else 'games are'} void. Ratings follow in a moment.")


def _confirm(server: str, player_id: str, question: str, yes: bool) -> str:
    """Shows the name, so that a wrong id is noticed in time."""
    found = run(server, lambda c: c.player.batch_get_players(player_ids=[player_id])).players
    name = who(found[0]) if found else player_id
    if not yes:
        say(f"{question} {name}? It can't be undone.")
        typer.confirm("Go on?", abort=True)
    return name
