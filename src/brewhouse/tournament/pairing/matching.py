"""Tables of two, by maximum-weight matching."""

from collections.abc import Sequence
from itertools import combinations

import rustworkx

from brewhouse.tournament.pairing.costs import UNFAIR, Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.layout import Table

# Matching is cubic, so a large field is matched in blocks of neighbours.
_BLOCK = 100
# The low bits of a weight are drawn, so that one matching is best, and it makes no difference how
# this or any later rustworkx would break a tie. Its weights have 127 bits.
_NOISE_BITS = 48


def match(players: Sequence[int], owed: Sequence[int], costs: Costs, draws: Draws) -> list[Table]:
    """Pairs of `players`, whose neighbours in the list suit them best.

    An odd field leaves out the first of `owed` that causes no repeat. A block is more than twice as
    large as anyone's list of opponents, so by Dirac's theorem it has a matching without repeats,
    unless a quota binds. Under a quota, the list taken two by two must meet it.
    """
    block = max(_BLOCK, 2 * max(len(costs.history.met[player]) for player in players) + 4)
    owed = owed if len(players) % 2 else ()
    if len(players) < 2 * block:
        return _best_matching(players, owed, costs, draws)
    seated = [player for player in players if player not in owed[:1]]
    starts = range(0, len(seated) - block + 1, block)
    return [
        table
        for start, end in zip(starts, [*starts[1:], len(seated)], strict=True)
        for table in _best_matching(seated[start:end], (), costs, draws)
    ]


def _best_matching(
    players: Sequence[int], owed: Sequence[int], costs: Costs, draws: Draws
) -> list[Table]:
    bye = len(players)
    apart = costs.quota.group
    edges = [
        (i, j, costs.of_pair(a, b))
        for (i, a), (j, b) in combinations(enumerate(players), 2)
        if a not in apart or b not in apart
    ]
    edges += [(players.index(player), bye, place * UNFAIR) for place, player in enumerate(owed)]
    ceiling = max(cost for _, _, cost in edges) + 1
    noise = (1 << _NOISE_BITS) // len(players)

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(bye + 1))
    graph.add_edges_from(
        [(i, j, ((ceiling - cost) << _NOISE_BITS) + draws.below(noise)) for i, j, cost in edges]
    )
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [[players[i], players[j]] for i, j in sorted(map(sorted, matched)) if j != bye]
