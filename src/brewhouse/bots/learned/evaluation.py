"""Says how far ahead each seat will finish, and so its chance of winning.

One network gives each seat's chance of claiming each Forest. A second takes those chances, with all
else that the seat and its rivals have, and corrects a plain count of their points.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import IO, NamedTuple, Self

import numpy as np

from brewhouse.bots.learned.features import MOST_SEATS, Positions, describe
from brewhouse.bots.learned.network import Array, Network, output
from brewhouse.rules import State, scores

POINTS_A_UNIT = 4.0
"""Of the second network's output."""

_FORMAT = 1
_LEADS = np.arange(-2, 3, dtype=np.float32)


class Workings(NamedTuple):
    """The inputs of the two networks, and the plain count."""

    contests: Array
    seats: Array
    points: Array


@dataclass(frozen=True)
class Evaluation:
    claims: Network
    leads: Network
    doubts: Array
    """How unsure a lead is, in VP, at the end and further at the start."""

    @classmethod
    def load(cls, file: IO[bytes] | Path) -> Self:
        with np.load(file) as stored:
            if stored["format"] != _FORMAT:
                raise ValueError("These weights are in a format that this release can't read.")
            claims, leads = (
                [stored[name] for name in stored.files if name.startswith(part)]
                for part in ("claims", "leads")
            )
            return cls(claims, leads, stored["doubts"])

    def save(self, path: Path) -> None:
        networks = {"claims": self.claims, "leads": self.leads}
        named = {f"{part}{n}": one for part, ones in networks.items() for n, one in enumerate(ones)}
        with path.open("wb") as file:
            np.savez_compressed(
                file, allow_pickle=False, format=_FORMAT, doubts=self.doubts, **named
            )

    def of(self, states: Sequence[State]) -> Array:
        """By state and seat, the final score that is expected, less the mean of all seats'."""
        leads = self.from_workings(self.workings(describe(states)))
        for at, state in enumerate(states):
            if state.over:
                leads[at] = final_leads(state)
        return leads

    def chances(self, state: State, leads: Array) -> list[float]:
        """Each seat's chance of winning, given its lead. Those who share a victory split it."""
        if state.over:
            won = leads == leads.max()
            return list(map(float, won / won.sum()))
        to_come = describe([state]).to_come[0]
        return list(map(float, chances_of(leads, self.doubts, to_come)))

    def from_workings(self, workings: Workings) -> Array:
        return centred(workings.points + POINTS_A_UNIT * output(self.leads, workings.seats))

    def workings(self, positions: Positions) -> Workings:
        contests, dice, reach = contests_of(positions)
        prizes, points, to_come = positions.gains[..., 0], *positions.standing.transpose(2, 0, 1)
        claims = sigmoid(output(self.claims, contests)) * (positions.forests[:, None, :, -1] > 0)
        won = (claims * prizes).sum(2)
        outlook = np.stack([claims.sum(2), won / 8, (claims * (1 - claims)).sum(2) * 3], 2)
        own = np.concatenate([dice, positions.means, reach, outlook], 2)
        table = np.repeat(positions.table[:, None], own.shape[1], 1)
        parts = own, own * to_come[..., None], _of_rivals(own), table, to_come[..., None] * 2
        return Workings(contests, np.concatenate(parts, 2), points + won)


@cache
def trained() -> Evaluation:
    """The weights that come with Brewhouse."""
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return Evaluation.load(file)


def final_leads(state: State) -> Array:
    totals = [score.total + score.tiebreak / 1000 for score in scores(state)]
    return centred(np.array(totals, np.float32))


def chances_of(leads: Array, doubts: Array, to_come: Array) -> Array:
    """A lead counts for less, the greater the share of the game that is to come."""
    doubt = np.sqrt(doubts[0] ** 2 + to_come * doubts[1] ** 2)
    odds = np.exp((leads - leads.max(-1, keepdims=True)).astype(float) / doubt)
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def centred(by_seat: Array) -> Array:
    return np.asarray(by_seat - by_seat.sum(-1, keepdims=True) / by_seat.shape[-1])


def sigmoid(logits: Array) -> Array:
    return np.tanh(logits / 2) / 2 + np.float32(0.5)


def _of_rivals(by_seat: Array) -> Array:
    """Their mean."""
    if by_seat.shape[1] == 2:
        return by_seat[:, ::-1]
    return np.asarray((by_seat.sum(1, keepdims=True) - by_seat) / (by_seat.shape[1] - 1))


def _best_rival(by_seat: Array) -> Array:
    if by_seat.shape[1] == 2:
        return by_seat[:, ::-1]
    ranked = np.sort(by_seat, 1)
    return np.where(by_seat == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])


def _dice(positions: Positions) -> Array:
    """A seat's tactics, with its Forage dice as a count, and whether it places last."""
    tactics = positions.tactics
    forage = tactics[..., :3].sum(2)
    finish = forage + tactics[..., 3:7].sum(2)
    later = finish - _best_rival(finish)
    counts = np.stack([forage / 2, (finish >= 1), later.clip(-2, 2), (later > 0)], 2)
    return np.concatenate([counts, tactics[..., 3:]], 2, dtype=np.float32)


def contests_of(positions: Positions) -> tuple[Array, Array, Array]:
    """The first network's inputs by seat and Forest; each seat's dice; and what those can reach."""
    dice = _dice(positions)
    forests, gains, seats = positions.forests, positions.gains, dice.shape[1]
    own = forests[..., :seats].transpose(0, 2, 1)
    covered = forests[..., MOST_SEATS : MOST_SEATS + seats].transpose(0, 2, 1)
    rest = forests[:, None, :, 2 * MOST_SEATS :]
    elements, symbols, training = rest[..., 0], rest[..., 1:4], rest[..., 4:7]
    pool, rival, empty = positions.tactics[:, :, None, :3], _best_rival(own), symbols.sum(3)
    fits = np.minimum(pool, symbols).sum(3)
    lead, behind = own - np.maximum(rival, elements), rival - np.maximum(own, elements)
    held, lost = (lead > 0).sum(2, keepdims=True), (behind > 0).sum(2, keepdims=True)
    numbers = (
        *(own / 2, rival / 2, elements / 2, lead / 2, behind.clip(-1, 3) / 2, empty / 3),
        *(empty == 0, empty == 1, fits / 2, _best_rival(fits) / 2, covered, _of_rivals(covered)),
        *(gains[..., 0] / 4 - 2, gains[..., 2], _of_rivals(gains[..., 2]), held / 2, lost / 2),
        *(training.sum(3), rest[..., 7] - 5, own.sum(2, keepdims=True) / 3, seats - 2.5),
        *(lead.clip(-2, 2) == each for each in _LEADS),
    )
    width, count = dice.shape[2], len(numbers)
    contests = np.empty((*own.shape, count + 2 * width), np.float32)
    for at, number in enumerate(numbers):
        contests[..., at] = number
    contests[..., count:-width] = dice[:, :, None]
    contests[..., -width:] = _of_rivals(dice)[:, :, None]
    reach = (
        np.minimum(pool[:, :, 0], symbols.sum(2)).sum(2) / 2,
        np.minimum(pool[:, :, 0], training.sum(2)).sum(2) / 2,
        (gains[..., 1] * empty).sum(2) / 4,
        own.sum(2) / 3,
        (empty + 0 * own).sum(2) / 10,
        (training.sum(3) + 0 * own).sum(2) / 3,
    )
    return contests, dice, np.stack(reach, 2)
