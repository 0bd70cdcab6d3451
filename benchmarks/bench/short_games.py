"""Rated public games that end after one move, so that starting and ending is all that they cost."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from brewhouse.client import Client
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_server.tasks import stop_task

_RATED = GameSettings(rated=True)


class ShortGames:
    def __init__(self, players: Sequence[Client]) -> None:
        self.finished = 0
        self._players = players
        self._first_joiners: dict[str, Client] = {}

    @asynccontextmanager
    async def playing(self, *, by_queue: bool) -> AsyncIterator[None]:
        """One game after another, as fast as they go."""
        pairs = zip(self._players[::2], self._players[1::2], strict=True)
        async with asyncio.TaskGroup() as group:
            loops = map(self._queue, self._players) if by_queue else map(self._sit, pairs)
            tasks = [group.create_task(loop) for loop in loops]
            yield
            await asyncio.gather(*map(stop_task, tasks))

    async def _queue(self, player: Client) -> None:
        while True:
            asked = await player.matchmaking.create_ticket(player_counts=[2], settings=_RATED)
            await self._join(player, await player.wait_for_match(asked.ticket))

    async def _sit(self, pair: tuple[Client, Client]) -> None:
        host, guest = pair
        while True:
            made = await host.table.create_table(
                seat_count=2, settings=_RATED, start_when_full=True
            )
            joined = await guest.table.join_table(invite_code=made.table.invite_code)
            for player in pair:
                await self._join(player, joined.table.game_id)

    async def _join(self, player: Client, game_id: str) -> None:
        """The second to join sees the game to its end."""
        await player.game.join_game(game_id=game_id, entropy=secrets.token_bytes(32))
        if (other := self._first_joiners.setdefault(game_id, player)) is player:
            return
        del self._first_joiners[game_id]
        for mover in (player, other):
            game = (await mover.game.get_game(game_id=game_id)).game
            if game.legal_actions:
                await mover.game.submit_action(
                    game_id=game_id, expected_version=game.version, action_index=0
                )
                break
        await player.game.resign_game(game_id=game_id)
        self.finished += 1
