"""Makes ratings follow a tournament's rulings."""

from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.tournament.state import State, Table
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


async def rate_as_ruled(ratings: Ratings, state: State, table: Table) -> None:
    """Passes on all that the judges have decided so far about the table's latest game."""
    ruling = StoredRuling(disqualified_player_ids=state.disqualified_ids(table))
    for placing in table.placings if table.ruled and table.placings else ():
        ruling.ranks[state.entrant(placing.entrant).player_id] = placing.rank
    if ruling.ByteSize() and not state.settings.cardboard:
        await ratings.overrule(state.game_id(table), ruling)


async def rate_earlier_rulings(
    store: Store, tournaments: TournamentRepository, ratings: Ratings
) -> bool:
    """Visits one more tournament, since an earlier release stored rulings without rating by them.

    Returns whether there was one.
    """
    transaction = Transaction(store)
    last = await transaction.read("GET", keys.RULINGS_RATED_UP_TO) or b""
    found = await store.call("ZRANGE", keys.TOURNAMENTS, b"(" + last, "+", "BYLEX", "LIMIT", 0, 1)
    if not found:
        return False
    tournament_id, rulings = found[0].decode().split(":")[1], None
    # What is passed on here may overwrite a ruling that is made meanwhile.
    while len((state := (await tournaments.read(tournament_id)).state).rulings) != rulings:
        rulings = len(state.rulings)
        for table in list(state.tables()):
            await rate_as_ruled(ratings, state, table)
    transaction.allow_when_full()
    transaction.write("SET", keys.RULINGS_RATED_UP_TO, found[0])
    await transaction.commit()
    return True
