"""Works out from a change to a table who must hear of it, so that no way to change one forgets."""

from functools import partial

from brewhouse.internal.v1.matchmaking_pb2 import StoredTable
from brewhouse.v1.table_pb2 import TABLE_STATE_CLOSED
from brewhouse_matchmaking import keys, notices
from brewhouse_matchmaking.players.blocks import is_kept_from
from brewhouse_matchmaking.tables import seating
from brewhouse_server.store.transaction import Transaction


async def tell_of_change(
    transaction: Transaction, before: StoredTable, after: StoredTable, now_ms: int
) -> None:
    """It also keeps each player's list of invitations."""
    table, seated = after.table, seating.players_at(after.table)
    tell, about = partial(notices.tell, transaction, time_ms=now_ms), {"table_id": table.id}
    offered, on_offer = seating.on_offer(before), seating.on_offer(after)
    quitters = _said_no(after) - _said_no(before)
    told = set(quitters)

    async def has_heard(guest_id: str) -> bool:
        score = await transaction.read("ZSCORE", keys.invitations_of(guest_id), table.id)
        return score is not None

    # An offer that a block has held back arrives once the other player has left the table.
    company = [seat.player_id for seat in table.seats if seat.player_id]
    for guest_id in on_offer:
        if await has_heard(guest_id) or await is_kept_from(transaction, guest_id, company):
            continue
        transaction.write("ZADD", keys.invitations_of(guest_id), table.create_time_ms, table.id)
        offer = {**about, "from_player_id": on_offer[guest_id]}
        if table.rematch_of_game_id:
            tell(guest_id, rematch_offer={**offer, "game_id": table.rematch_of_game_id})
        else:
            tell(guest_id, invitation=offer)

    for guest_id in offered.keys() - on_offer.keys():
        heard = await has_heard(guest_id)
        transaction.write("ZREM", keys.invitations_of(guest_id), table.id)
        if guest_id in quitters:
            tell(offered[guest_id], invitation_declined={**about, "from_player_id": guest_id})
            told.add(offered[guest_id])
        elif heard and guest_id not in seated:
            tell(guest_id, invitation_withdrawn=about)

    unseated = set(after.removed_player_ids) - set(before.removed_player_ids)
    if table.state == TABLE_STATE_CLOSED != before.table.state:
        unseated = set(seated) - told
    for player_id in unseated:
        tell(player_id, table_closed=about)

    filled = (
        seating.has_room(before) and seating.is_gathering(after) and not seating.has_room(after)
    )
    if filled and table.seats[-1].player_id:
        tell(table.host_player_id, table_full=about)


def _said_no(stored: StoredTable) -> set[str]:
    return {*stored.departed_player_ids, *stored.declined_player_ids}
