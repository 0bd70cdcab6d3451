"""The `brewhouse` command: finds a subcommand, runs it, and words its failure."""

import gc
import importlib
import io
import os
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.threads import keep_numpy_to_one_thread
from brewhouse_cli.environment import drop_service_links, refuse_misspellings

# Each name is a module of `brewhouse_cli.commands` that holds a Typer `app`.
_COMMANDS = (
    "up",
    "play",
    "demo",
    "simulate",
    "ruleset",
    "export",
    "follow",
    "verify",
    "audit",
    "replay",
    "review",
    "tournament",
    "login",
    "admin",
    "secrets",
    "doctor",
    "backup",
    "backup-key",
    "restore",
    "load",
    "engine",
    "matchmaking",
    "gateway",
)
# `doctor` reports a misspelt setting among its findings, and the others read none.
_RUN_WITH_ANY_SETTINGS = {"backup-key", "doctor", "review", "secrets", "simulate", "verify"}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _LazyGroup(TyperGroup):
    """Imports only the subcommand that was asked for, so that each one starts quickly."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"brewhouse_cli.commands.{cmd_name.replace('-', '_')}")
        command = typer.main.get_command(module.app)
        command.name = cmd_name
        return command


app = typer.Typer(
    cls=_LazyGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"brewhouse {version('brewhouse')}")
        raise typer.Exit


@app.callback()
def _brewhouse(
    context: typer.Context,
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Host, play and audit games of Brew."""
    drop_service_links()
    if context.invoked_subcommand not in _RUN_WITH_ANY_SETTINGS:
        refuse_misspellings()


def main() -> None:
    # Nothing here forks without exec, and staying ready for that costs gRPC time at each message.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    keep_numpy_to_one_thread()
    # Imports make many objects and no garbage, so collecting among them only slows the start.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A name that the terminal's encoding lacks is no reason to crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="brewhouse")
    except BrewhouseError as error:
        print(f"brewhouse: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
    finally:
        # Python would walk them all again on its way out.
        gc.freeze()
