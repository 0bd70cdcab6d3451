"""Plays games through faults, and checks that nothing that a client saw was lost."""

import argparse
import asyncio
import sys

from tests.chaos.run import run_chaos

parser = argparse.ArgumentParser(prog="make chaos ARGS=", description=__doc__)
parser.add_argument("--games", type=int, default=200)
parser.add_argument("--faults", type=int, default=50)
parser.add_argument("--seed", type=int, default=1, help="decides the faults and the players")
parser.add_argument("--cluster", action="store_true", help="three primaries, instead of Sentinel")
parser.add_argument("--no-wait", action="store_true", help="answer before replication, and lose")
asked = parser.parse_args()
if not 0 < asked.faults <= asked.games:
    parser.error("--faults must be from 1 to the number of games")

ledger = asyncio.run(
    run_chaos(
        asked.games,
        asked.faults,
        seed=asked.seed,
        cluster=asked.cluster,
        wait=not asked.no_wait,
        say=lambda line: print(line, flush=True),
    )
)
for problem in ledger.problems:
    print(problem)
seen = sum(map(len, ledger.seen.values()))
print(
    f"{len(ledger.seen)} games, {asked.faults} faults, {seen:,} entries seen, "
    f"{ledger.lost_entries} lost, {len(ledger.problems)} problems."
)
sys.exit(bool(ledger.problems))
