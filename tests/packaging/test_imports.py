"""What import-linter's contracts in pyproject.toml can't say."""

import graphlib
import subprocess
import sys
import tomllib

import grimp

from tests.support.tools import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGES = PROJECT["tool"]["importlinter"]["root_packages"]


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    # A CycleError names the modules of the cycle.
    assert "brewhouse.client" in graphlib.TopologicalSorter(imports).static_order()


def test_importing_the_client_loads_no_server_code():
    program = "import sys, brewhouse.client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())

    assert loaded & {*PACKAGES, "brewhouse.internal", "redis", "structlog"} == {"brewhouse"}


def test_no_command_or_service_loads_numpy_before_it_asks_the_expert():
    commands = (ROOT / "cli/brewhouse_cli/commands").glob("[a-z]*.py")
    modules = [f"brewhouse_cli.commands.{command.stem}" for command in commands]
    modules += [f"brewhouse_{service}.main" for service in ("engine", "gateway", "matchmaking")]
    program = f"import sys, {', '.join(modules)}; print(*sys.modules)"

    assert (
        "numpy" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
