"""The standings that a game is rated by, once its judges have had their say."""

from collections.abc import Sequence

from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.v1.log_pb2 import DEPARTURE_REASON_NO_SHOW, Standing


def as_ruled(standings: Sequence[Standing], ruling: StoredRuling) -> list[Standing]:
    """In the same order. Whoever forfeits or is disqualified is last, like one who never came."""
    last = len(standings) + 1
    ranks = [
        last
        if played.player_id in ruling.disqualified_player_ids
        else ruling.ranks.get(played.player_id, played.rank) or last
        for played in standings
    ]
    ruled = []
    for played, rank in zip(standings, ranks, strict=True):
        standing = Standing(player_id=played.player_id, rank=rank)
        if rank == last:
            standing.departure_reason = DEPARTURE_REASON_NO_SHOW
        elif 1 + sum(other < rank for other in ranks) >= played.rank:
            # Whoever left is rated as last, unless a ruling has moved them up.
            standing.departure_reason = played.departure_reason
        ruled.append(standing)
    return ruled


def is_excused(standing: Standing, ruling: StoredRuling) -> bool:
    """No place that a judge sets changes this, or a judge could rate anybody's account."""
    stayed_away = standing.departure_reason == DEPARTURE_REASON_NO_SHOW
    return stayed_away and standing.player_id in ruling.excused_player_ids
