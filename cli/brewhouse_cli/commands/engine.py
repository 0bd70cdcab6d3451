"""`brewhouse engine`."""

import typer

app = typer.Typer(add_completion=False)


@app.command()
def engine() -> None:
    """Run the engine, which plays and stores games. BREWHOUSE_* variables configure it."""
    from brewhouse.runtime.process import run_service
    from brewhouse_engine.service import start
    from brewhouse_engine.settings import EngineSettings

    run_service("engine", EngineSettings, start)
