"""`brewhouse engine`."""

import typer

app = typer.Typer(add_completion=False)


@app.command()
def engine() -> None:
    """Run the engine, which plays and stores games. BREWHOUSE_* variables configure it."""
    from brewhouse_engine.main import start
    from brewhouse_engine.settings import EngineSettings
    from brewhouse_server.process import run_service

    run_service("engine", EngineSettings, start)
