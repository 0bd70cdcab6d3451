"""Plays games through faults, and checks that nothing that a client saw was lost."""

import argparse
import asyncio
import sys

from tests.chaos.machine import enter_own_mounts
from tests.chaos.run import SHAPES, run_chaos

parser = argparse.ArgumentParser(prog="make chaos ARGS=", description=__doc__)
parser.add_argument("--games", type=int, default=64, help="on each shape")
parser.add_argument("--faults", type=int, default=32, help="on each shape")
parser.add_argument("--seed", type=int, default=1, help="decides the faults and the players")
parser.add_argument("--redis", choices=SHAPES, help="one shape of Redis, instead of each in turn")
parser.add_argument("--no-wait", action="store_true", help="answer before replication, and lose")
parser.add_argument("--only", nargs="+", help="the kinds of fault to bring, by name")
asked = parser.parse_args()
if not 0 < asked.faults <= asked.games:
    parser.error("--faults must be from 1 to the number of games")

enter_own_mounts()
failed = False
for shape in [asked.redis] if asked.redis else SHAPES:
    ledger = asyncio.run(
        run_chaos(
            shape,
            asked.games,
            asked.faults,
            seed=asked.seed,
            only=asked.only,
            wait=not asked.no_wait,
            say=lambda line: print(line, flush=True),
        )
    )
    print(f"{shape}, {asked.faults} faults: {ledger.summary()}", flush=True)
    failed = failed or bool(ledger.problems)
sys.exit(failed)
