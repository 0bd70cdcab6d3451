"""What players do with tables, with the checks that reach beyond one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from brewhouse.ids import derived_id, new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTable
from brewhouse.v1.game_pb2 import PHASE_OVER, Game
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.table_pb2 import (
    TABLE_STATE_CLOSED,
    TABLE_STATE_OPEN,
    ListMyInvitationsResponse,
    Table,
)
from brewhouse_matchmaking.absentees import absent_among
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.players.blocks import Blocks, is_kept_from
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.reasons import TableReason
from brewhouse_matchmaking.tables import seating
from brewhouse_matchmaking.tables.directory import Directory, assign_code
from brewhouse_matchmaking.tables.tables import Tables, not_found
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


@dataclass(frozen=True)
class Lobby:
    store: Store
    clock: Clock
    engine: EngineClient
    blocks: Blocks
    offers: Offers
    tables: Tables
    directory: Directory

    async def create(
        self,
        player_id: str,
        request_id: str,
        settings: GameSettings,
        seat_count: int,
        *,
        start_when_full: bool = False,
        challenged_id: str = "",
    ) -> Table:
        table_id = derived_id(f"table/{player_id}/{request_id}")

        async def open_table(stored: StoredTable, transaction: Transaction) -> None:
            if stored.table.id:
                return
            checked = await self.engine.checked_settings(settings, player_id)
            stored.table.CopyFrom(self._new_table(table_id, player_id, checked, seat_count))
            stored.table.start_when_full = start_when_full
            seating.join(stored, player_id, agrees_to_characters=checked.characters)
            if challenged_id:
                await self.offers.admit(transaction, player_id, challenged_id)
                seating.invite(stored, player_id, challenged_id)
                stored.table.challenged_player_id = challenged_id
            else:
                await assign_code(transaction, stored.table)

        return await self.tables.change(table_id, open_table)

    async def get(self, player_id: str, table_id: str, invite_code: str = "") -> Table:
        return (await self._find(player_id, table_id, invite_code)).table

    async def check_free_seat(self, table_id: str, invite_code: str) -> None:
        seating.require_room(await self._find("", table_id, invite_code))

    async def of_player(self, player_id: str) -> list[Table]:
        found = await self.tables.find_open(await self.directory.of_player(player_id))
        return sorted((each.table for each in found), key=lambda table: -table.create_time_ms)

    async def listed(self, player_id: str, token: str, size: int) -> tuple[list[Table], str]:
        """A page of the public tables that the player could join, and the token of the next."""
        table_ids, next_token = await self.directory.listed(token, size)
        return [each.table for each in await self._open_to(player_id, table_ids)], next_token

    async def invitations_of(self, player_id: str) -> list[ListMyInvitationsResponse.Invitation]:
        return [
            ListMyInvitationsResponse.Invitation(
                table_id=stored.table.id, from_player_id=inviter_id, table=stored.table
            )
            for stored in await self._open_to(player_id, await self.directory.inviting(player_id))
            if (inviter_id := seating.on_offer(stored).get(player_id))
        ]

    async def join(self, player_id: str, table: Table, *, agrees_to_characters: bool) -> Table:
        """Seats a player at a table that `get` has let them see."""
        if player_id not in seating.players_at(table):
            await self.engine.checked_settings(table.settings, player_id)

        async def sit(stored: StoredTable, transaction: Transaction) -> None:
            if not stored.table.id:
                raise not_found()
            await _require_welcome(transaction, stored.table, player_id)
            seating.join(stored, player_id, agrees_to_characters=agrees_to_characters)

        return await self.tables.change(table.id, sit)

    async def act(self, player_id: str, table_id: str, act: Callable[[StoredTable], None]) -> Table:
        """Does something from `seating` that touches nothing but the table."""

        async def edit(stored: StoredTable, _transaction: Transaction) -> None:
            _require_visible(stored, player_id)
            act(stored)

        return await self.tables.change(table_id, edit)

    async def withdraw(self, player_id: str) -> None:
        """Takes a player away from every table that has not started, and declines every offer."""
        seats = await self.directory.of_player(player_id)
        await self._at_each(seats, partial(seating.leave, player_id=player_id))
        offers = await self.directory.inviting(player_id, most=0)
        await self._at_each(offers, partial(seating.decline, player_id=player_id))

    async def part(self, player_id: str, blocked_id: str) -> None:
        seats = await self.directory.of_player(player_id)
        await self._at_each(seats, lambda stored: seating.part(stored, player_id, blocked_id))

    async def invite(self, player_id: str, table_id: str, guest_id: str) -> None:
        async def edit(stored: StoredTable, transaction: Transaction) -> None:
            _require_visible(stored, player_id)
            if seating.invite(stored, player_id, guest_id):
                await self.offers.admit(transaction, player_id, guest_id)

        await self.tables.change(table_id, edit)

    async def rematch(self, player_id: str, game_id: str) -> Table:
        game = await self.engine.game(game_id, player_id)
        _require_rematchable(game)
        others = [seat.player_id for seat in game.seats if seat.player_id not in ("", player_id)]
        table_id = derived_id(f"rematch/{game.id}")
        known = await self.tables.find(table_id)
        if not (known and player_id in seating.players_at(known.table)):
            if await absent_among(self.store, others):
                raise TableReason.NO_REMATCH.error("One of that game's players is no longer here.")
            await self.engine.checked_settings(game.settings, player_id)

        async def offer_or_accept(stored: StoredTable, transaction: Transaction) -> None:
            if seating.was_declined(stored, player_id):
                return
            if not stored.table.id or stored.table.state == TABLE_STATE_CLOSED:
                # The first offer after a game is free. Taking it back and making it again is not.
                for other_id in others if stored.table.id else ():
                    await self.offers.count(transaction, player_id, other_id)
                stored.CopyFrom(StoredTable(table=self._rematch_table(table_id, player_id, game)))
            await _require_welcome(transaction, stored.table, player_id)
            seating.accept_rematch(stored, player_id)

        return await self.tables.change(table_id, offer_or_accept)

    def _new_table(self, table_id: str, host_id: str, settings: GameSettings, seats: int) -> Table:
        return Table(
            id=table_id,
            state=TABLE_STATE_OPEN,
            host_player_id=host_id,
            settings=settings,
            seat_count=seats,
            create_time_ms=self.clock(),
        )

    def _rematch_table(self, table_id: str, host_id: str, game: Game) -> Table:
        table = self._new_table(table_id, host_id, game.settings, len(game.seats))
        table.rematch_of_game_id = game.id
        for seat in game.seats:
            table.seats.add(
                id=new_id(),
                player_id=seat.player_id,
                bot_level=seat.bot_level,
                agrees_to_characters=game.settings.characters or not seat.player_id,
                awaited=bool(seat.player_id),
            )
        return table

    async def _find(self, player_id: str, table_id: str, invite_code: str) -> StoredTable:
        if table_id and invite_code:
            raise CommonReason.BAD_REQUEST.error("Give a table's id or its invite code, not both.")
        if invite_code:
            table_id = await self.directory.by_code(invite_code, player_id)
        stored = await self.tables.find(table_id)
        if stored is None or not (invite_code or seating.may_see(stored, player_id)):
            raise not_found()
        return stored

    async def _open_to(self, player_id: str, table_ids: list[str]) -> list[StoredTable]:
        found = await self.tables.find_open(table_ids)
        seated = [other for each in found for other in seating.players_at(each.table)]
        avoided = await self.blocks.kept_from(player_id, seated)
        return [each for each in found if avoided.isdisjoint(seating.players_at(each.table))]

    async def _at_each(self, table_ids: list[str], act: Callable[[StoredTable], None]) -> None:
        async def edit(stored: StoredTable, _transaction: Transaction) -> None:
            if seating.is_gathering(stored):
                act(stored)

        for table_id in table_ids:
            await self.tables.change(table_id, edit)


async def _require_welcome(transaction: Transaction, table: Table, player_id: str) -> None:
    seated = seating.players_at(table)
    if player_id not in seated and await is_kept_from(transaction, player_id, seated):
        raise seating.not_welcome()


def _require_visible(stored: StoredTable, player_id: str) -> None:
    if not stored.table.id or not seating.may_see(stored, player_id):
        raise not_found()


def _require_rematchable(game: Game) -> None:
    if not game.HasField("your_seat"):
        raise TableReason.NO_REMATCH.error("Only a game's players can ask for a rematch.")
    if game.phase != PHASE_OVER:
        raise TableReason.NO_REMATCH.error("That game is not over yet.")
    if game.tournament_id:
        raise TableReason.NO_REMATCH.error("A tournament's game has no rematch.")
