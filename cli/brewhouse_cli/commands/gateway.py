"""`brewhouse gateway`: runs one replica of the gateway."""

import typer

app = typer.Typer(add_completion=False)


@app.command()
def gateway() -> None:
    """Run the gateway, as set up by BREWHOUSE_* variables."""
    # Imported here so that `brewhouse --help` need not load a service.
    from brewhouse_gateway.main import start
    from brewhouse_gateway.settings import GatewaySettings
    from brewhouse_server.process import run_service

    run_service("gateway", GatewaySettings, start)
