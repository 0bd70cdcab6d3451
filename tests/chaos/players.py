"""Players who sign in, queue and play one game each, on both protocols."""

import asyncio
import random
from contextlib import suppress

from brewhouse.client import CallError, Client

_RETRY_SECONDS = 300


class Players:
    def __init__(self, gateways, ledger, seed, think_seconds=0.03):
        """`gateways` has a pair of addresses, for HTTP and for gRPC, for each way in."""
        self.hurry = False
        self.pledge = None
        """False while a game may be made by 0.1.0, which takes no pledges."""
        self.games = 0
        self.retired = []
        """The credentials of those whose game is over."""
        self._gateways = gateways
        self._think_seconds = think_seconds
        self._ledger = ledger
        self._chance = random.Random(seed)
        self._tasks = []

    @property
    def playing(self):
        return sum(not task.done() for task in self._tasks)

    def start_game(self):
        self.games += 1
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
        http, grpc = chance.choice(self._gateways)
        native = chance.choice([grpc, None])
        game_id, pledge = "", self.pledge
        async with Client(http, grpc_address=native, retry_seconds=_RETRY_SECONDS) as client:
            try:
                await client.sign_in_as_guest("Chaos")
                ticket = (await client.matchmaking.create_ticket(player_counts=[seats])).ticket
                game_id = await client.wait_for_match(ticket)
                await self._play(client, game_id, chance, pledge)
                self.retired.append(client.credential)
            except CallError as error:
                self._ledger.problems.append(f"A player got {error.reason}: {error}")
                if game_id:
                    # Only a game that has ended has a record, to show what was lost.
                    with suppress(CallError):
                        await client.game.resign_game(game_id=game_id)

    async def _play(self, client, game_id, chance, pledge):
        ledger = self._ledger
        ledger.note(game_id, [])
        async with client.play(game_id, pledge=pledge) as session:
            while game := await session.next_turn():
                ledger.note(game_id, session.entries[-20:])
                if entry := await session.act(game, chance.choice(game.legal_actions)):
                    ledger.note(game_id, [entry])
                    ledger.acknowledged[game_id] += 1
                await asyncio.sleep(0 if self.hurry else self._think_seconds)
        ledger.note(game_id, session.entries)
        ledger.receipts[game_id] += session.proof.receipts
        if session.made_elsewhere:
            ledger.problems.append(f"A player of game {game_id} disowned {session.made_elsewhere}.")
        if session.restarts:
            ledger.problems.append(f"Game {game_id} was rewound under a player.")
