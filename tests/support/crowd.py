"""Players who keep playing through the library client while a test disturbs the servers."""

import asyncio
import contextlib
import random

from tests.support.waiting import wait_until


class Crowd:
    """Two guests for each client factory, who queue and play until the block ends.

    They then finish their games, and any error that one of them saw is raised.
    """

    def __init__(self, *new_clients, think_seconds=0.03):
        self._new_clients = new_clients
        self._think_seconds = think_seconds
        self._leaving = False
        self._pairs = []
        self.moves = [0] * len(new_clients)
        self.finished = []
        self.rewinds = 0  # times that the server had lost an entry that a player had seen

    async def __aenter__(self):
        self._queue = asyncio.Lock()
        self._pairs = [asyncio.create_task(self._pair(n)) for n in range(len(self.moves))]
        return self

    async def __aexit__(self, error_type, *_):
        self._leaving = True
        if error_type:
            for pair in self._pairs:
                pair.cancel()
        await asyncio.gather(*self._pairs, return_exceptions=bool(error_type))

    async def plays_on(self, moves=5):
        """Waits until every pair has made that many more moves."""
        goals = [made + moves for made in self.moves]

        def reached():
            for pair in self._pairs:
                if pair.done():
                    pair.result()
            return all(made >= goal for made, goal in zip(self.moves, goals, strict=True))

        await wait_until(reached, "play to go on")

    async def _pair(self, number):
        async with contextlib.AsyncExitStack() as exits:
            pair = [await exits.enter_async_context(self._new_clients[number]()) for _ in "AB"]
            for client in pair:
                await client.sign_in_as_guest("Regular")
            while True:
                game_id = await self._match(pair)
                async with asyncio.TaskGroup() as seats:
                    views = [seats.create_task(self._play(c, game_id, number)) for c in pair]
                self.finished.append(views[0].result())
                if self._leaving:
                    return

    async def _match(self, pair):
        # One pair queues at a time, so that its two meet each other.
        async with self._queue:
            tickets = [(await c.matchmaking.create_ticket(player_counts=[2])).ticket for c in pair]
            return await pair[0].wait_for_match(tickets[0])

    async def _play(self, client, game_id, number):
        async with client.play(game_id) as session:
            while game := await session.next_turn():
                if await session.act(game, random.choice(game.legal_actions)):
                    self.moves[number] += 1
                if not self._leaving:
                    await asyncio.sleep(self._think_seconds)
        self.rewinds += session.restarts
        return session.game
