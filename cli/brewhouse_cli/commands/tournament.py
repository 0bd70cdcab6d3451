"""`brewhouse tournament`: an organiser's whole day."""

import typer

from brewhouse_cli.tournament import entering, judging, offline, setting_up, starting, watching

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    help="Run a tournament, from its announcement to its verified standings.",
)
for part in (offline, setting_up, entering, starting, judging, watching):
    app.add_typer(part.app)
