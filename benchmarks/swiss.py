"""Times the pairing of each round of a large Swiss, and fails if one takes too long."""

import argparse
import random
import sys
import time

from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import TABLE_SIZES
from brewhouse.tournament.pairing.versions import ALGORITHMS

TARGET_SECONDS = 2.0


def run_event(players: int, table_size: int, rounds: int) -> tuple[list[float], int]:
    """The CPU seconds of each round, and the repeat meetings. Stronger players tend to win."""
    swiss_round, chance = ALGORITHMS[PAIRING_VERSION].swiss_round, random.Random(1)
    strength = [chance.gauss() for _ in range(players)]
    points, history, seconds = dict.fromkeys(range(players), 0), History(table_size), []
    for number in range(rounds):
        started = time.process_time()
        pairing = swiss_round(points, history, Draws(b"benchmark", str(number)))
        seconds.append(time.process_time() - started)
        history.record(*pairing)
        for table in pairing.tables:
            for beaten, player in enumerate(sorted(table, key=lambda p: chance.gauss(strength[p]))):
                points[player] += 6 * beaten // (len(table) - 1)
        for player in pairing.byes:
            points[player] += 6
    return seconds, sum(times - 1 for met in history.met.values() for times in met.values()) // 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    print("table size  mean round  slowest round  repeats")
    slowest = 0.0
    for size in TABLE_SIZES:
        seconds, repeats = run_event(arguments.players, size, arguments.rounds)
        slowest = max(slowest, *seconds)
        mean = sum(seconds) / len(seconds)
        print(f"{size:10}  {mean:8.2f} s  {max(seconds):11.2f} s  {repeats:7}")
    if slowest >= TARGET_SECONDS:
        sys.exit(f"A round took {slowest:.2f} s, and the target is under {TARGET_SECONDS:g} s.")


if __name__ == "__main__":
    main()
