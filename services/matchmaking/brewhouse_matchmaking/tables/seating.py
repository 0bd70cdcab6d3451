"""What players may do at a table. Each function changes a StoredTable, and is safe to repeat."""

from collections.abc import MutableSequence

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTable
from brewhouse.v1.game_setup_pb2 import BotLevel
from brewhouse.v1.table_pb2 import TABLE_STATE_CLOSED, TABLE_STATE_OPEN, Table, TableSeat
from brewhouse_matchmaking.reasons import TableReason
from brewhouse_server.reasons import ApiError, CommonReason

MOST_INVITATIONS = 20
_MOST_REMEMBERED = 100


def seat_of(table: Table, player_id: str) -> TableSeat | None:
    return next((seat for seat in table.seats if player_id and seat.player_id == player_id), None)


def players_at(table: Table) -> list[str]:
    """Those who have taken their seats."""
    return [seat.player_id for seat in table.seats if seat.player_id and not seat.awaited]


def is_gathering(stored: StoredTable) -> bool:
    """Whether its seats can still change."""
    return stored.table.state == TABLE_STATE_OPEN and not stored.HasField("game")


def has_room(stored: StoredTable) -> bool:
    return is_gathering(stored) and len(stored.table.seats) < stored.table.seat_count


def is_public(table: Table) -> bool:
    return not (table.settings.private or table.challenged_player_id)


def on_offer(stored: StoredTable) -> dict[str, str]:
    """Each player whose answer the table waits for, and who asked them."""
    if not is_gathering(stored):
        return {}
    awaited = (seat.player_id for seat in stored.table.seats if seat.awaited)
    return {**stored.inviters, **dict.fromkeys(awaited, stored.table.host_player_id)}


def drop_lapsed_invitations(stored: StoredTable) -> None:
    """One ends for good with the last free seat, or when the player who made it goes."""
    seated = players_at(stored.table)
    for guest_id, inviter_id in list(stored.inviters.items()):
        if guest_id in seated or inviter_id not in seated or not has_room(stored):
            del stored.inviters[guest_id]


def characters_agreed(table: Table) -> bool:
    return table.settings.characters and all(seat.agrees_to_characters for seat in table.seats)


def may_see(stored: StoredTable, player_id: str) -> bool:
    """Whether the table's id is enough for this player, without its code."""
    return (
        is_public(stored.table)
        or seat_of(stored.table, player_id) is not None
        or player_id in stored.invited_player_ids
        or player_id in stored.departed_player_ids
        or player_id in stored.removed_player_ids
    )


def not_welcome() -> ApiError:
    """The same for a removed player as for a blocked one, who is not to learn of the block."""
    return TableReason.NOT_WELCOME.error("You can't join this table.")


def join(stored: StoredTable, player_id: str, *, agrees_to_characters: bool) -> None:
    table = stored.table
    is_anothers = table.challenged_player_id not in ("", player_id)
    if table.rematch_of_game_id:
        accept_rematch(stored, player_id)
    elif seat := seat_of(table, player_id):
        _require_not_closed(stored)
        if is_gathering(stored):
            seat.agrees_to_characters = agrees_to_characters
    elif is_anothers or player_id in stored.removed_player_ids:
        raise not_welcome()
    else:
        agrees = agrees_to_characters
        _add_seat(stored, TableSeat(id=new_id(), player_id=player_id, agrees_to_characters=agrees))


def leave(stored: StoredTable, player_id: str) -> None:
    table = stored.table
    seat = seat_of(table, player_id)
    if seat is None or table.state == TABLE_STATE_CLOSED:
        return
    _require_gathering(stored)
    _remember(stored.departed_player_ids, player_id)
    if table.rematch_of_game_id:
        table.state = TABLE_STATE_CLOSED
        return
    table.seats.remove(seat)
    if not players_at(table):
        table.state = TABLE_STATE_CLOSED
    elif table.host_player_id == player_id:
        table.host_player_id = players_at(table)[0]


def part(stored: StoredTable, player_id: str, blocked_id: str) -> None:
    """A host keeps the table. Anyone else who blocks a player there gives up their own seat."""
    table, seat = stored.table, seat_of(stored.table, blocked_id)
    if not is_gathering(stored) or not (seat or table.challenged_player_id == blocked_id):
        return
    if seat and table.host_player_id == player_id and not table.rematch_of_game_id:
        remove(stored, player_id, seat.id)
    else:
        leave(stored, player_id)


def invite(stored: StoredTable, player_id: str, guest_id: str) -> bool:
    """Returns whether the guest has something new to be told."""
    _require_ordinary(stored)
    _require_gathering(stored)
    if seat_of(stored.table, player_id) is None:
        raise TableReason.NOT_AT_TABLE.error("Only a player at the table can invite others.")
    if guest_id in stored.removed_player_ids:
        _require_host(stored, player_id, "invite back a player who was removed")
        stored.removed_player_ids.remove(guest_id)
    elif guest_id in (*stored.inviters, *stored.declined_player_ids, *players_at(stored.table)):
        return False
    require_room(stored)
    if guest_id not in stored.invited_player_ids:
        if len(stored.invited_player_ids) >= MOST_INVITATIONS:
            message = f"A table can send at most {MOST_INVITATIONS} invitations."
            raise TableReason.TOO_MANY_INVITATIONS.error(message)
        stored.invited_player_ids.append(guest_id)
    # The answer to this invitation must show as a change, whatever the guest did before.
    for earlier in (stored.departed_player_ids, stored.declined_player_ids):
        if guest_id in earlier:
            earlier.remove(guest_id)
    stored.inviters[guest_id] = player_id
    return True


def decline(stored: StoredTable, player_id: str) -> None:
    if player_id not in on_offer(stored):
        return
    if stored.table.rematch_of_game_id:
        leave(stored, player_id)
        return
    del stored.inviters[player_id]
    _remember(stored.declined_player_ids, player_id)
    if stored.table.challenged_player_id:
        stored.table.state = TABLE_STATE_CLOSED


def seat_bot(stored: StoredTable, player_id: str, seat_id: str, level: BotLevel.ValueType) -> None:
    if seat_id in stored.removed_seat_ids or any(seat.id == seat_id for seat in stored.table.seats):
        return
    _require_host(stored, player_id, "seat a bot")
    if stored.table.settings.rated:
        raise TableReason.TABLE_RATED.error("A bot can't sit at a rated table.")
    _add_seat(stored, TableSeat(id=seat_id, bot_level=level, agrees_to_characters=True))


def remove(stored: StoredTable, player_id: str, seat_id: str) -> None:
    _require_host(stored, player_id, "remove somebody")
    seat = next((seat for seat in stored.table.seats if seat.id == seat_id), None)
    if seat is None:
        return
    _require_gathering(stored)
    if seat.player_id == player_id:
        raise CommonReason.BAD_REQUEST.error("You can't remove yourself. Leave the table instead.")
    if seat.player_id:
        _remember(stored.removed_player_ids, seat.player_id)
    else:
        _remember(stored.removed_seat_ids, seat.id)
    stored.table.seats.remove(seat)


def start(stored: StoredTable, player_id: str) -> None:
    _require_host(stored, player_id, "start the game")
    _require_not_closed(stored)
    if len(stored.table.seats) < 2:
        raise TableReason.TABLE_NOT_READY.error("A game needs at least two seats taken.")
    _promise_game(stored)


def accept_rematch(stored: StoredTable, player_id: str) -> None:
    seat = seat_of(stored.table, player_id)
    if seat is None:
        raise not_welcome()
    _require_not_closed(stored)
    seat.awaited = False
    if not any(other.awaited for other in stored.table.seats):
        _promise_game(stored)


def was_declined(stored: StoredTable, player_id: str) -> bool:
    """Whether somebody else turned down a rematch that this player had asked for."""
    decliners = stored.departed_player_ids
    return bool(decliners) and player_id not in decliners and player_id in players_at(stored.table)


def require_room(stored: StoredTable) -> None:
    _require_gathering(stored)
    if not has_room(stored):
        raise TableReason.TABLE_FULL.error("Every seat at this table is taken.")


def _promise_game(stored: StoredTable) -> None:
    if stored.HasField("game"):
        return
    stored.game.game_id = new_id()
    stored.game.settings.CopyFrom(stored.table.settings)
    stored.game.settings.characters = characters_agreed(stored.table)
    for seat in stored.table.seats:
        stored.game.occupants.add(player_id=seat.player_id, bot_level=seat.bot_level)


def _add_seat(stored: StoredTable, seat: TableSeat) -> None:
    table = stored.table
    require_room(stored)
    table.seats.append(seat)
    if table.start_when_full and len(table.seats) == table.seat_count:
        _promise_game(stored)


def _remember(ids: MutableSequence[str], one: str) -> None:
    if one not in ids:
        ids.append(one)
        del ids[:-_MOST_REMEMBERED]


def _require_not_closed(stored: StoredTable) -> None:
    if stored.table.state == TABLE_STATE_CLOSED:
        raise TableReason.TABLE_CLOSED.error("This table has closed.")


def _require_gathering(stored: StoredTable) -> None:
    _require_not_closed(stored)
    if not is_gathering(stored):
        raise TableReason.TABLE_STARTED.error("This table's game has already started.")


def _require_ordinary(stored: StoredTable) -> None:
    if stored.table.rematch_of_game_id:
        raise TableReason.TABLE_IS_REMATCH.error(
            "A rematch keeps the same seats, and starts when everyone has accepted."
        )
    if stored.table.challenged_player_id:
        raise TableReason.TABLE_IS_CHALLENGE.error(
            "A challenge is between two players, and starts when it is accepted."
        )


def _require_host(stored: StoredTable, player_id: str, to_do: str) -> None:
    _require_ordinary(stored)
    if stored.table.host_player_id != player_id:
        raise TableReason.NOT_THE_HOST.error(f"Only the table's host can {to_do}.")
