"""What an action costs when it is drafted with PreviewActions and sent with SubmitActions."""

import asyncio
import random
from collections.abc import Awaitable, Iterable
from contextlib import AsyncExitStack

from benchmarks.bench.ours import new_stack
from benchmarks.bench.processes import cpu_seconds
from benchmarks.bench.runs import GAMES_AT_ONCE, Figures
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_cli.load.seat import Seat, Target
from brewhouse_cli.load.socket_seat import SocketSeat

_LONGEST_DRAFT = 32


class _Game:
    """Two guests on sockets, who play at random up to each action that can't be undone."""

    def __init__(self, target: Target) -> None:
        self.seats = SocketSeat(target), SocketSeat(target)
        self.draft: list[Action] = []

    @property
    def _mover(self) -> Seat:
        return max(self.seats, key=lambda seat: seat.choices)

    async def start(self) -> None:
        host, guest = self.seats
        for seat in self.seats:
            await seat.sign_in()
        made = await host.api.table.create_table(
            seat_count=2, settings=GameSettings(private=True), start_when_full=True
        )
        joined = await guest.api.table.join_table(invite_code=made.table.invite_code)
        for seat in self.seats:
            await seat.join(joined.table.game_id)
        while not self._mover.choices or host.version != guest.version:
            await min(self.seats, key=lambda seat: seat.version).read()

    async def make_draft(self) -> None:
        mover, self.draft, final = self._mover, [], False
        while not final and len(self.draft) < _LONGEST_DRAFT:
            preview = await mover.api.game.preview_actions(
                game_id=mover.game_id,
                expected_version=mover.version,
                expected_hash=mover.hash,
                actions=self.draft,
            )
            index = random.randrange(len(preview.game.legal_actions))
            self.draft.append(preview.game.legal_actions[index])
            final = index in preview.final_indexes

    async def submit(self) -> None:
        mover = self._mover
        reply = await mover.api.game.submit_actions(
            game_id=mover.game_id,
            expected_version=mover.version,
            expected_hash=mover.hash,
            request_id=str(mover.version),
            actions=self.draft,
        )
        for seat in self.seats:
            while seat.version < reply.game.version:
                await seat.read()


async def batches(count: int = GAMES_AT_ONCE) -> Figures:
    """All the games draft, and then all submit, so that the two costs can be told apart."""
    async with AsyncExitStack() as exits:
        stack = await exits.enter_async_context(new_stack())
        games = [_Game(Target(stack.http_url, stack.grpc_address)) for _ in range(count)]
        for game in games:
            for seat in game.seats:
                exits.push_async_callback(seat.close)
            await game.start()

        async def cpu_us(work: Iterable[Awaitable[None]]) -> float:
            before = sum(cpu_seconds(stack.children).values())
            await asyncio.gather(*work)
            return (sum(cpu_seconds(stack.children).values()) - before) * 1e6

        drafting_us = submitting_us = 0.0
        sizes: list[int] = []
        while games := [game for game in games if not game.seats[0].over]:
            drafting_us += await cpu_us(game.make_draft() for game in games)
            submitting_us += await cpu_us(game.submit() for game in games)
            sizes += (len(game.draft) for game in games)
    return {
        "batches": {
            "actions_per_batch": round(sum(sizes) / len(sizes), 2),
            "submit_cpu_us_per_action": round(submitting_us / sum(sizes)),
            "preview_cpu_us_per_action": round(drafting_us / sum(sizes)),
        }
    }
