"""A best-first search: it keeps looking one step further along the line that seems best."""

import math
from collections.abc import Sequence

import numpy as np

from brewhouse.bots.learned.evaluation import Evaluation
from brewhouse.bots.learned.options import Future, shortlist
from brewhouse.rules import Action, State, legal_actions

_WIDTH = 8
_CURIOSITY = 0.7
"""In VP: how much a line is favoured for having been looked at less."""
_FIRST_LOOK = 0.15
"""How much a position's own evaluation counts, against that of its best action."""


def advantage(leads: Sequence[float], seat: int) -> float:
    """How far a seat is ahead of its rivals, of whom the leader counts most."""
    rivals = [*leads[:seat], *leads[seat + 1 :]]
    return leads[seat] - (max(rivals) + math.fsum(rivals) / len(rivals)) / 2


class Node:
    __slots__ = ("children", "closed", "first_look", "leads", "state", "visits", "worth")

    def __init__(self, state: State, leads: list[float], chooser: int) -> None:
        self.state = state
        self.leads = self.first_look = leads
        self.worth = advantage(leads, chooser)
        """To the seat whose action leads here."""
        self.children: dict[Action, Node] = {}
        self.visits = 0
        self.closed = state.to_act is None
        """Whether nothing is left to look at below it."""


class Tree:
    def __init__(
        self, evaluation: Evaluation, state: State, future: Future, options: Sequence[Action]
    ) -> None:
        """`state` has no hidden card."""
        self._evaluation = evaluation
        self._future = future
        self.root = Node(state, [0.0] * len(state.seats), 0)
        self._expand(self.root, options)
        _update(self.root, 0)

    def grow(self, first: Action | None = None) -> None:
        """Takes one step along the best line, or the best that begins with `first`."""
        line = [self.root] if first is None else [self.root, self.root.children[first]]
        if line[-1].closed:
            return
        while (node := line[-1]).children:
            pull = _CURIOSITY * math.sqrt(math.log(node.visits + 1))
            open_ones = (child for child in node.children.values() if not child.closed)
            line.append(max(open_ones, key=lambda c: c.worth + pull / math.sqrt(c.visits + 1)))
        self._expand(node, shortlist(node.state, legal_actions(node.state), _WIDTH))
        for at in reversed(range(len(line))):
            _update(line[at], line[at - 1].state.to_act or 0)

    def best(self) -> list[Action]:
        """The root's actions, best first."""
        children = self.root.children
        return sorted(children, key=lambda action: -children[action].worth)

    def chances_after(self, action: Action) -> list[float]:
        child = self.root.children[action]
        return self._evaluation.chances(child.state, np.array(child.leads, np.float32))

    def _expand(self, node: Node, options: Sequence[Action]) -> None:
        states = [self._future.after(node.state, action) for action in options]
        leads = self._evaluation.of(states).tolist()
        for action, state, lead in zip(options, states, leads, strict=True):
            node.children[action] = Node(state, lead, node.state.to_act or 0)


def _update(node: Node, chooser: int) -> None:
    best = max(node.children.values(), key=lambda child: child.worth)
    node.visits += 1
    node.closed = all(child.closed for child in node.children.values())
    own = 0.0 if node.closed else _FIRST_LOOK
    pairs = zip(node.first_look, best.leads, strict=True)
    node.leads = [own * first + (1 - own) * later for first, later in pairs]
    node.worth = advantage(node.leads, chooser)
