"""The level that looks ahead with the heuristic."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random

from brewhouse.bots.appraisal import appraise
from brewhouse.bots.seeded_chance import SeededChance, random_for_move
from brewhouse.bots.worth import prospects
from brewhouse.rules import Action, State, advance, guess_hidden, legal_actions
from brewhouse.rules.pieces import Seat

_MOST_CANDIDATES = 8
_FEWEST_CANDIDATES = 2
_FUTURES_BEFORE_A_CUT = 4
_HOPELESS = 3.0
"""An action that looks this many VP worse than the best is not worth a playout."""
_WHIM = 0.5
"""How many VP a seat may misjudge an action by, so that futures differ."""
_TRUST = 0.3
"""How much the first impression counts, where a playout counts 1."""
_TIME_IN_HAND = 0.1
"""The share of the budget that is left unspent, since a busy machine can pause us at any point."""


@dataclass(frozen=True)
class SearchBot:
    """Tries the most promising actions in sampled futures, and plays the one that does best.

    A future deals the hidden cards at random, and has every seat play on by the heuristic to the
    end of the round. The bot stops after `playouts` of these or `think_seconds` on `clock`,
    whichever comes first. With no time at all it plays as the heuristic does. Its moves are
    repeatable as long as the time doesn't run out.
    """

    seed: int = 0
    _: KW_ONLY
    think_seconds: float = 1.0
    playouts: int = 200
    clock: Callable[[], float] = time.monotonic

    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        deadline = self.clock() + self.think_seconds * (1 - _TIME_IN_HAND)
        totals = _shortlist(state, actions, min(_MOST_CANDIDATES, self.playouts))
        chance = random_for_move(self.seed, state)
        playouts, futures = self.playouts, 0
        while _FEWEST_CANDIDATES <= len(totals) <= playouts:
            # Every candidate meets the same future, so that luck cancels out between them.
            future = chance.getrandbits(64)
            leads = {}
            for action in totals:
                lead = self._play_out(state, action, future, futures > 0, deadline)
                if lead is None:
                    break
                leads[action] = totals[action] + lead
            playouts -= len(totals)
            futures += 1
            if len(leads) < len(totals):
                return _best(leads if futures == 1 and leads else totals)
            totals = _without_worst(leads) if futures % _FUTURES_BEFORE_A_CUT == 0 else leads
        return _best(totals)

    def _play_out(
        self, seen: State, action: Action, future: int, whimsical: bool, deadline: float
    ) -> float | None:
        """The lead that `action` brings by the end of the round, or None if time runs out."""
        chance, whims = SeededChance(future), Random(future + 1)
        state = guess_hidden(seen, chance)
        legal: Sequence[Action] = (action,)
        while self.clock() < deadline:
            advance(state, action, chance, legal)
            if state.over or state.round != seen.round:
                return _lead(state, seen.to_act or 0)
            legal = legal_actions(state)
            gains = appraise(state, legal)
            if whimsical:
                gains = [gain + _WHIM * whims.random() for gain in gains]
            action = legal[gains.index(max(gains))]
        return None


def _shortlist(state: State, actions: Sequence[Action], size: int) -> dict[Action, float]:
    """The candidates, best first, each with the head start that its looks earn it."""
    gains = appraise(state, actions)
    floor = max(gains) - _HOPELESS
    # Actions that look exactly as good are nearly always the same move in effect.
    by_gain = dict(zip(reversed(gains), reversed(actions), strict=True))
    best = [gain for gain in sorted(by_gain, reverse=True) if gain >= floor][: max(size, 1)]
    return {by_gain[gain]: _TRUST * gain for gain in best}


def _best(totals: dict[Action, float]) -> Action:
    return max(totals, key=totals.__getitem__)


def _without_worst(totals: dict[Action, float]) -> dict[Action, float]:
    kept = max(_FEWEST_CANDIDATES, math.ceil(len(totals) * 0.75))
    return {a: totals[a] for a in sorted(totals, key=totals.__getitem__, reverse=True)[:kept]}


def _lead(state: State, seat: Seat) -> float:
    rivals = prospects(state)
    own = rivals.pop(seat)
    return own - (max(rivals) + math.fsum(rivals) / len(rivals)) / 2
