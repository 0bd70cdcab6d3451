"""Measures Brewhouse beside boardgame.io and at scale, and writes the figures as JSON."""

import argparse
import json
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path

import uvloop

from benchmarks.bench.batches import batches
from benchmarks.bench.chart import chart
from benchmarks.bench.cluster import cluster
from benchmarks.bench.comparison import compare
from benchmarks.bench.crowd import crowd, flood
from benchmarks.bench.feed import feed
from benchmarks.bench.finished_games import finished_games
from benchmarks.bench.growth import growth
from benchmarks.bench.isolation import isolation
from benchmarks.bench.runs import Figures
from benchmarks.bench.soak import soak
from benchmarks.bench.spectators import spectators
from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.redis_install import ensure_redis

RESULTS = Path(__file__).parents[1] / "out" / "results.json"

_TO_REACH: dict[str, Callable[[float], bool]] = {
    "cpu_ratio_vs_memory": lambda ratio: ratio <= 1.2,
    "socket_cpu_ratio_vs_memory": lambda ratio: ratio <= 1.0,
    "json_cpu_ratio_vs_memory": lambda ratio: ratio <= 2.2,
    "light_cpu_ratio_vs_memory": lambda ratio: ratio <= 1.5,
    "throughput_ratio_vs_postgres": lambda ratio: ratio >= 9,
    "bytes_per_client_move": lambda size: size <= 1_000,
    "redis_kb_per_game": lambda size: size <= 45,
}


def main() -> None:
    parts: dict[str, Callable[[], Coroutine[None, None, Figures]]] = {
        "compare": lambda: compare(arguments.runs, arguments.seconds),
        "batches": batches,
        "finished": finished_games,
        "growth": lambda: growth(arguments.runs, arguments.seconds),
        "cluster": cluster,
        "spectators": spectators,
        "crowd": crowd,
        "flood": flood,
        "isolation": isolation,
        "feed": feed,
        "soak": soak,
    }
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(parts)}; default: all but soak"
    )
    parser.add_argument("--runs", type=int, default=7, help="for each median")
    parser.add_argument("--seconds", type=float, default=4, help="of each run")
    parser.add_argument("--out", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part named {unknown.pop()}")
    if arguments.runs < 1 or arguments.seconds < 1:
        parser.error("--runs and --seconds must be 1 or more")
    if sys.platform != "linux":
        sys.exit("The benchmark reads CPU time from /proc, so it needs Linux.")

    results: Figures = {"machine": _machine()}
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or [name for name in parts if name != "soak"]:
        print(f"{name}:")
        try:
            results |= uvloop.run(parts[name]())
        except BrewhouseError as error:
            sys.exit(str(error))
        arguments.out.write_text(json.dumps(results, indent=2) + "\n")

    if "flat_out" in results:
        arguments.out.with_name("performance.svg").write_text(chart(results["flat_out"]), "utf-8")
    for key, reached in _TO_REACH.items():
        if key in results:
            print(f"{key:30} {results[key]:8}  {'reached' if reached(results[key]) else 'MISSED'}")
    print(f"Every figure is in {arguments.out}.")


def _machine() -> Figures:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return {
        "cpu": next(models, platform.machine()),
        "cores": len(os.sched_getaffinity(0)),
        "load_average_before": round(os.getloadavg()[0], 2),
        "python": platform.python_version(),
        "redis": subprocess.check_output([ensure_redis(), "--version"], text=True).split(" sha")[0],
    }


if __name__ == "__main__":
    main()
