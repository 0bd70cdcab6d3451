"""Players who sign in, queue and play one game each, through proxies, on both protocols."""

import asyncio
import random

from brewhouse.client import CallError, Client

_THINK_SECONDS = 0.03
_RETRY_SECONDS = 300


class Players:
    def __init__(self, doors, ledger, seed):
        """`doors` has a pair of proxies, for HTTP and for gRPC, for each gateway."""
        self.hurry = False
        self._doors = doors
        self._ledger = ledger
        self._chance = random.Random(seed)
        self._tasks = []

    def start_game(self):
        seats = self._chance.choice([2, 2, 3, 4])
        for _ in range(seats):
            chance = random.Random(self._chance.random())
            self._tasks.append(asyncio.create_task(self._player(seats, chance)))

    async def finish(self, seconds):
        """Waits for the players, unless `seconds` pass without a move."""
        self.hurry = True
        stuck, moves = self._tasks, None
        while stuck and moves != self._ledger.moves:
            moves = self._ledger.moves
            _, stuck = await asyncio.wait(stuck, timeout=seconds)
        if stuck:
            self._ledger.problems.append(f"{len(stuck)} players never finished their game.")
        for task in self._tasks:
            task.cancel()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def _player(self, seats, chance):
        http, grpc = chance.choice(self._doors)
        native = chance.choice([grpc.address, None])
        async with Client(
            http.address, grpc_address=native, retry_seconds=_RETRY_SECONDS
        ) as client:
            try:
                await client.sign_in_as_guest("Chaos")
                ticket = (await client.matchmaking.create_ticket(player_counts=[seats])).ticket
                await self._play(client, await client.wait_for_match(ticket), chance)
            except CallError as error:
                self._ledger.problems.append(f"A player got {error.reason}: {error}")

    async def _play(self, client, game_id, chance):
        ledger = self._ledger
        ledger.note(game_id, [])
        async with client.play(game_id) as session:
            while game := await session.next_turn():
                ledger.note(game_id, session.entries[-20:])
                if entry := await session.act(game, chance.choice(game.legal_actions)):
                    ledger.note(game_id, [entry])
                    ledger.acknowledged[game_id] += 1
                await asyncio.sleep(0 if self.hurry else _THINK_SECONDS)
        ledger.note(game_id, session.entries)
        ledger.receipts[game_id] += session.receipts
        if session.restarts:
            ledger.problems.append(f"Game {game_id} was rewound under a player.")
