"""Shows what judges and admins have made of a result, and tells the feed when that changes."""

import asyncio
import hashlib

from brewhouse.internal.v1.matchmaking_pb2 import StoredChange, StoredRuling
from brewhouse.v1.history_pb2 import CHANGE_KIND_CORRECTED, Change, FinishedGame
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.ratings.rulings import as_ruled
from brewhouse_matchmaking.results.results import Results, append
from brewhouse_server.store.transaction import Transaction


def overrules(ruling: StoredRuling) -> bool:
    return bool(ruling.ranks or ruling.disqualified_player_ids)


def correct(game: FinishedGame, ruling: StoredRuling, *, voided: bool) -> None:
    game.voided, game.overruled = voided, overrules(ruling)
    del game.standings[:]
    if voided:
        return
    game.standings.extend(game.result.standings)
    if game.overruled:
        ranks = [standing.rank for standing in as_ruled(game.result.standings, ruling)]
        for standing, rank in zip(game.standings, ranks, strict=True):
            standing.rank = 1 + sum(other < rank for other in ranks)
        game.standings.sort(key=lambda standing: (standing.rank, standing.seat))


async def tell_correction(
    transaction: Transaction,
    results: Results,
    position: int,
    time_ms: int,
    *,
    voided: bool | None = None,
    ruling: StoredRuling | None = None,
) -> FinishedGame:
    """Returns the game as it now stands, and appends that if it is news.

    Give what the transaction changes.
    """
    (game,), (public,) = await asyncio.gather(
        results.at([position]), results.are_public([position])
    )
    was_voided, stored_ruling, told = await asyncio.gather(
        transaction.read("SISMEMBER", keys.VOIDED, game.game_id),
        transaction.read("HGET", keys.RULINGS, game.game_id),
        transaction.read("HGET", keys.CORRECTIONS, game.game_id),
    )
    correct(game, StoredRuling(), voided=False)
    told = told or _digest(game)
    ruling = StoredRuling.FromString(stored_ruling or b"") if ruling is None else ruling
    correct(game, ruling, voided=bool(was_voided) if voided is None else voided)
    if _digest(game) != told:
        change = Change(kind=CHANGE_KIND_CORRECTED, game_id=game.game_id, game=game)
        change.time_ms = time_ms
        append(transaction, StoredChange(change=change, public=public))
        transaction.write("HSET", keys.CORRECTIONS, game.game_id, _digest(game))
    return game


def _digest(game: FinishedGame) -> bytes:
    places = [(standing.player_id, standing.rank) for standing in game.standings]
    return hashlib.sha256(repr((game.voided, game.overruled, places)).encode()).digest()[:8]
