"""Plays games side by side, and keeps what there is to learn from them."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from brewhouse.bots.appraisal import appraise
from brewhouse.bots.learned.evaluation import Evaluation, final_leads
from brewhouse.bots.learned.features import Positions, describe
from brewhouse.bots.learned.network import Array
from brewhouse.bots.learned.options import Future, shortlist
from brewhouse.bots.learned.tree import advantage
from brewhouse.bots.seeded_chance import SeededChance
from brewhouse.rules import Action, Ruleset, State, advance, legal_actions, new_state, set_up

_WIDTH = 8
_WHIM = 0.25
"""In VP: how far an action is misjudged, so that close ones are all tried."""
_CHANCE_OF_ANY_ACTION = 0.04
_HEURISTICS_WHIM = 1.0


class Games(NamedTuple):
    """The positions of some games, one game after another."""

    positions: Positions
    regrets: Array
    """By position and seat, how its lead would have been otherwise had the best action followed."""
    claims: Array
    """By position, seat and Forest: whether the seat went on to claim it."""
    lengths: list[int]
    results: Array
    """By game and seat, the final lead."""


@dataclass
class _Game:
    state: State
    chance: SeededChance
    seen: list[State] = field(default_factory=list)
    regrets: list[Array | None] = field(default_factory=list)

    def note(self, state: State, regret: Array | None = None) -> None:
        self.seen.append(state.copy())
        self.regrets.append(regret)

    def play(self, action: Action, foreseen: State, regret: Array | None = None) -> None:
        self.note(self.state, regret)
        if not foreseen.dealt:
            self.note(foreseen)
        advance(self.state, action, self.chance, (action,))


def play_games(
    evaluation: Evaluation | None, ruleset: Ruleset, seats: int, count: int, seed: int, whim: float
) -> Games:
    """With no evaluation, the heuristic plays. With a `whim` of 0, no seat experiments."""
    random = Random(seed)
    games = [
        _Game(
            new_state(ruleset, seats, random.random() < 0.5), SeededChance(random.getrandbits(64))
        )
        for _ in range(count)
    ]
    for game in games:
        set_up(game.state, game.chance)
    while going := [game for game in games if not game.state.over]:
        if evaluation:
            _play_by(evaluation, going, random, whim)
        else:
            for game in going:
                _play_by_heuristic(game, random)
    return _lessons(games, ruleset.numbers.row_size(seats))


def _play_by_heuristic(game: _Game, random: Random) -> None:
    legal = legal_actions(game.state)
    gains = [gain + random.gauss(0, _HEURISTICS_WHIM) for gain in appraise(game.state, legal)]
    action = legal[gains.index(max(gains))]
    game.play(action, Future(0).after(game.state, action))


def _play_by(evaluation: Evaluation, games: list[_Game], random: Random, whim: float) -> None:
    future, options = Future(random.getrandbits(32)), []
    for game in games:
        legal = legal_actions(game.state)
        tried = dict.fromkeys([*shortlist(game.state, legal, _WIDTH), random.choice(legal)])
        options.append([(action, future.after(game.state, action)) for action in tried])
    leads = evaluation.of([state for some in options for _, state in some])
    for game, some in zip(games, options, strict=True):
        theirs, leads = leads[: len(some)], leads[len(some) :]
        worths = [advantage(lead, game.state.to_act or 0) for lead in theirs.tolist()]
        felt = [worth + random.gauss(0, whim * _WHIM) for worth in worths]
        chosen = felt.index(max(felt))
        if random.random() < whim * _CHANCE_OF_ANY_ACTION:
            chosen = random.randrange(len(some))
        game.play(*some[chosen], theirs[worths.index(max(worths))] - theirs[chosen])


def _lessons(games: list[_Game], width: int) -> Games:
    states = [state for game in games for state in game.seen]
    none = np.zeros(len(states[0].seats), np.float32)
    regrets = [none if one is None else one for game in games for one in game.regrets]
    claims = [
        [
            [one in held.forests for one in (*state.row, *[0] * width)[:width]]
            for held in game.state.seats
        ]
        for game in games
        for state in game.seen
    ]
    return Games(
        describe(states),
        np.array(regrets),
        np.array(claims, np.float32),
        [len(game.seen) for game in games],
        np.array([final_leads(game.state) for game in games]),
    )
