"""`brewhouse matchmaking`: runs one replica of the matchmaking service."""

import typer

app = typer.Typer(add_completion=False)


@app.command()
def matchmaking() -> None:
    """Run the matchmaking service, as set up by BREWHOUSE_* variables."""
    # Imported here so that `brewhouse --help` need not load a service.
    from brewhouse_matchmaking.main import start
    from brewhouse_matchmaking.settings import MatchmakingSettings
    from brewhouse_server.process import run_service

    run_service("matchmaking", MatchmakingSettings, start)
