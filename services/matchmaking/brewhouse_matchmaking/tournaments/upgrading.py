"""Visits each tournament once, as release 0.1.0 neither rated by rulings nor listed staff."""

from brewhouse.tournament.state import State, Status, Table
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.listings import id_in
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.tournaments.rating import rate_as_ruled
from brewhouse_matchmaking.tournaments.repository import TournamentRepository, staff_listing
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


async def upgrade_next(store: Store, tournaments: TournamentRepository, ratings: Ratings) -> bool:
    """Returns whether there was one more."""
    transaction = Transaction(store)
    last = await transaction.read("GET", keys.UPGRADED_UP_TO) or b""
    found = await store.call("ZRANGE", keys.TOURNAMENTS, b"(" + last, "+", "BYLEX", "LIMIT", 0, 1)
    if not found:
        return False
    tournament_id, rulings = id_in(found[0]), None
    # What is passed on here may overwrite a ruling that is made meanwhile.
    while len((state := (await tournaments.read(tournament_id)).state).rulings) != rulings:
        rulings = len(state.rulings)
        for table in list(state.tables()):
            if table.ruled or _has_disqualified(state, table):
                await rate_as_ruled(ratings, state, table)
    head = await transaction.read("HGET", keys.tournament_head(tournament_id), "hash")
    cached = await tournaments.read(tournament_id)
    if cached.hash != head:
        return True
    for staff_id in cached.state.staff_ids:
        if not await transaction.read("SISMEMBER", keys.ERASED, staff_id):
            transaction.write("ZADD", staff_listing(cached.state, staff_id), 0, found[0])
    transaction.allow_when_full()
    transaction.write("SET", keys.UPGRADED_UP_TO, found[0])
    await transaction.commit()
    return True


def _has_disqualified(state: State, table: Table) -> bool:
    return any(state.entrant(number).status is Status.DISQUALIFIED for number in table.entrants)
