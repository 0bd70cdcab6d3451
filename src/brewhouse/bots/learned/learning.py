"""Moves an evaluation towards what its games went on to show, by TD(λ) and Adam."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from brewhouse.bots.learned.evaluation import (
    POINTS_A_UNIT,
    Evaluation,
    centred,
    chances_of,
    contests_of,
    sigmoid,
)
from brewhouse.bots.learned.network import Array, Network, gradient, layers, new_network
from brewhouse.bots.learned.self_play import Games

_CLAIM_LAYERS, _LEAD_LAYERS = [64, 32], [96, 32]
_POSITIONS_A_STEP = 192
_FORGETTING = 0.03
_AVERAGED_STEPS = 400
"""What plays is a running mean of the weights, which is steadier than the weights themselves."""


class _Adam:
    def __init__(self, network: Network) -> None:
        self.mean = network
        self.network = [each.copy() for each in network]
        self._drift = [np.zeros_like(each) for each in network]
        self._size = [np.zeros_like(each) for each in network]
        self._steps = 0

    def step(self, slopes: Network, rate: float) -> None:
        self._steps += 1
        rate *= min(1, self._steps / 100)
        share = max(1 / _AVERAGED_STEPS, min(1, 5 / self._steps))
        parts = self.network, self.mean, self._drift, self._size, slopes
        for weights, mean, drift, size, slope in zip(*parts, strict=True):
            drift += 0.1 * (slope - drift)
            size += 0.01 * (slope * slope + 1e-16 - size)
            weights -= rate * (drift / np.sqrt(size) + _FORGETTING * weights)
            mean += share * (weights - mean)


def untrained(games: Games, random: np.random.Generator) -> Evaluation:
    """The networks take as many inputs as the positions give."""
    doubts = np.ones(2, np.float32)
    claims = new_network([contests_of(games.positions)[0].shape[-1], *_CLAIM_LAYERS], random)
    inputs = Evaluation(claims, [], doubts).workings(games.positions).seats.shape[-1]
    return Evaluation(claims, new_network([inputs, *_LEAD_LAYERS], random), doubts)


class Learner:
    def __init__(self, evaluation: Evaluation, random: np.random.Generator) -> None:
        """It changes the evaluation in place."""
        self.evaluation = evaluation
        self._random = random
        self._claims, self._leads = _Adam(evaluation.claims), _Adam(evaluation.leads)

    def study(self, batches: Sequence[Games], rate: float, trust: float) -> None:
        """`trust` is λ: how far a position is judged by later ones, and not by the next."""
        by_shape: dict[tuple[int, ...], list[tuple[Array, ...]]] = {}
        for games in batches:
            workings = self.evaluation.workings(games.positions)
            targets = _returns(games, self.evaluation.from_workings(workings), trust)
            corrections = centred(targets - workings.points) / POINTS_A_UNIT
            lesson = workings.contests, games.claims, games.positions.forests[..., -1]
            by_shape.setdefault(games.claims.shape[1:], []).append(
                (*lesson, workings.seats, corrections)
            )
        steps = []
        for lessons in by_shape.values():
            joined = [np.concatenate(part) for part in zip(*lessons, strict=True)]
            order = self._random.permutation(len(joined[0]))
            count = max(1, len(order) // _POSITIONS_A_STEP)
            steps += [(joined, some) for some in np.array_split(order, count)]
        for at in self._random.permutation(len(steps)):
            (contests, claims, sizes, seats, corrections), some = steps[at]
            few = some[: len(some) // claims.shape[1]]
            self._study_claims(contests[few], claims[few], sizes[few], rate)
            self._study_leads(seats[some], corrections[some], rate)

    def _study_claims(self, contests: Array, claims: Array, sizes: Array, rate: float) -> None:
        found = layers(self._claims.network, contests.reshape(-1, contests.shape[-1]))
        errors = (sigmoid(found[-1].reshape(claims.shape)) - claims) * (sizes[:, None] > 0)
        self._claims.step(gradient(self._claims.network, found, errors), rate)

    def _study_leads(self, seats: Array, corrections: Array, rate: float) -> None:
        found = layers(self._leads.network, seats.reshape(-1, seats.shape[-1]))
        errors = centred(found[-1].reshape(corrections.shape)) - corrections
        self._leads.step(gradient(self._leads.network, found, errors), rate)


def forecasts(evaluation: Evaluation, games: Games) -> tuple[Array, Array]:
    """By position and seat: the chance that it is given, and its share of the victory."""
    leads, to_come, wins = _outlooks(evaluation, games)
    return chances_of(leads, evaluation.doubts, to_come), wins


def calibrated(evaluation: Evaluation, batches: Sequence[Games]) -> Evaluation:
    """With the doubts under which these games' winners were likeliest."""
    tries = np.array([*product(np.arange(0.5, 4, 0.5), np.arange(3, 16, 0.5))], np.float32)
    fits = np.zeros(len(tries))
    for games in batches:
        leads, to_come, wins = _outlooks(evaluation, games)
        fits += [(wins * np.log(chances_of(leads, one, to_come) + 1e-9)).sum() for one in tries]
    return replace(evaluation, doubts=tries[fits.argmax()])


def _outlooks(evaluation: Evaluation, games: Games) -> tuple[Array, Array, Array]:
    leads = evaluation.from_workings(evaluation.workings(games.positions))
    won = np.repeat(games.results == games.results.max(1, keepdims=True), games.lengths, 0)
    return leads, games.positions.to_come, won / won.sum(1, keepdims=True)


def _returns(games: Games, leads: Array, trust: float) -> Array:
    """What each position should have been given, had no seat experimented after it."""
    targets, ends = np.empty_like(leads), np.cumsum(games.lengths)
    lengths, later = np.array(games.lengths), games.results.copy()
    for back in range(1, lengths.max() + 1):
        going = lengths >= back
        at = ends[going] - back
        targets[at] = later[going] + games.regrets[at]
        later[going] = trust * targets[at] + (1 - trust) * leads[at]
    return targets
