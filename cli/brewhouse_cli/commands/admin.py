"""`brewhouse admin`: an admin's tools."""

import typer

from brewhouse_cli.admin import games, maintenance, members, players

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    help="Look after a server's players, games and ratings.",
)
app.add_typer(players.app)
app.add_typer(members.app)
app.add_typer(games.app)
app.add_typer(maintenance.app)
