"""Trains the expert: `python -m brewhouse.bots.learned.training weights.npz`."""

import argparse
import multiprocessing
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from copy import deepcopy
from pathlib import Path

import numpy as np

from brewhouse.bots.learned.evaluation import Evaluation
from brewhouse.bots.learned.learning import Learner, calibrated, untrained
from brewhouse.bots.learned.self_play import Games, play_games
from brewhouse.rules import builtin_rulesets
from brewhouse.threads import keep_numpy_to_one_thread

_GENERATION = (
    *[("standard", 2, 16)] * 4,
    ("tabletop", 2, 12),
    ("standard", 3, 8),
    ("tabletop", 3, 3),
    ("standard", 4, 5),
)
"""Each batch's ruleset, seats and games."""
_BY_THE_HEURISTIC = 6
_REMEMBERED = 40
_STUDIED_AGAIN = 5
_FOR_CALIBRATING = 5
"""These four count generations."""
_FIRST_RATE, _LAST_RATE = 1.5e-3, 1.5e-4
_TRUST_IN_THE_HEURISTIC, _TRUST = 0.9, 0.75


def train(path: Path, generations: int, seed: int, start: Evaluation | None = None) -> None:
    """Saves the weights after each generation."""
    random, began = np.random.default_rng(seed), time.monotonic()
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        first = [_play(pool, start, random, 1) for _ in range(_BY_THE_HEURISTIC)]
        memory = deque((games for some in first for games in some), _REMEMBERED * len(_GENERATION))
        learner = Learner(start or untrained(memory[0], random), random)
        for _ in range(0 if start else _BY_THE_HEURISTIC):
            learner.study(memory, _FIRST_RATE, _TRUST_IN_THE_HEURISTIC)
        coming = _play(pool, learner.evaluation, random, 1)
        for number in range(1, generations + 1):
            more = _play(pool, learner.evaluation, random, 1) if number < generations else iter(())
            fresh, coming = list(coming), more
            again = random.permutation(len(memory))[: _STUDIED_AGAIN * len(fresh)]
            rate = _FIRST_RATE * (_LAST_RATE / _FIRST_RATE) ** (number / generations)
            learner.study([*fresh, *(memory[at] for at in again)], rate, _TRUST)
            memory.extend(fresh)
            learner.evaluation.save(path)
            print(
                f"Generation {number} of {generations}: {time.monotonic() - began:.0f} s",
                flush=True,
            )
        last = [_play(pool, learner.evaluation, random, 0) for _ in range(_FOR_CALIBRATING)]
        calibrated(learner.evaluation, [games for some in last for games in some]).save(path)


def _play(
    pool: Executor, evaluation: Evaluation | None, random: np.random.Generator, whim: float
) -> Iterator[Games]:
    """The games begin at once, and are played while the caller studies others."""
    rulesets, frozen = builtin_rulesets(), deepcopy(evaluation)
    seeds = random.integers(1 << 62, size=len(_GENERATION)).tolist()
    batches = [
        pool.submit(play_games, frozen, rulesets[name], seats, count, seed, whim)
        for (name, seats, count), seed in zip(_GENERATION, seeds, strict=True)
    ]
    return (batch.result() for batch in batches)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trains the expert's weights by self-play.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--generations", type=int, default=70)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    asked = parser.parse_args()
    keep_numpy_to_one_thread()
    train(asked.file, asked.generations, asked.seed, asked.start and Evaluation.load(asked.start))
