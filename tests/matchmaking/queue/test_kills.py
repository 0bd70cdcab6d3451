"""Two real replicas, one of which is killed again and again while it is serving players."""

import asyncio
import collections
import contextlib
import random

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1 import game_pb2
from brewhouse.v1 import matchmaking_pb2 as api
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.settings import ServiceSettings
from tests.support.waiting import wait_until

PLAYERS, KILLS, AT_ONCE = 1000, 8, 25


@contextlib.asynccontextmanager
async def peer_of(stack, service):
    async with Replicas([service.grpc_address], service.name) as replicas:
        yield ServiceClient(replicas, stack.settings_for(ServiceSettings))


class Queuer:
    def __init__(self, chance):
        self.caller = Caller(player_id=new_id())
        self.size = chance.choice([2, 3, 4])
        # Such games wait days for their players, so all are still there to count at the end.
        # With several pools to choose from, a cancel beats the match about as often as not.
        self.days = chance.randint(1, 6)
        self.cancelled = []
        self.kept = None
        self.cut_off_calls = 0

    async def ask(self, peers, request, response_type):
        """Tries the first replica, and repeats the call unchanged on the last."""
        try:
            return (await peers[0].ask(request, response_type, self.caller)).ticket
        except ApiError as error:
            if error.code != Code.UNAVAILABLE:
                raise
        self.cut_off_calls += 1
        return await self.ask(peers[-1:], request, response_type)

    async def queue(self, peers):
        request = api.CreateTicketRequest(
            player_counts=[self.size],
            request_id=new_id(),
            settings={"time_control": {"correspondence": {"days_per_turn": self.days}}},
        )
        self.kept = await self.ask(peers, request, api.CreateTicketResponse)

    async def queue_cancel_and_queue_again(self, peers):
        await self.queue(peers)
        cancel = api.CancelTicketRequest(ticket_id=self.kept.id)
        try:
            self.cancelled.append(await self.ask(peers, cancel, api.CancelTicketResponse))
        except ApiError as error:
            if error.reason != "TICKET_MATCHED":
                raise
        else:
            await self.queue(peers)

    async def match_pool(self, peer, ticket):
        request = api.GetTicketRequest(ticket_id=ticket.id)
        return await self.ask([peer], request, api.GetTicketResponse)


async def run_wave(stack, wave, chance):
    """Sends a wave of players to both replicas, and kills one when some of them are through."""
    victim, survivor = stack.matchmakers
    kill_at, waiting = chance.randrange(10, len(wave) - AT_ONCE), list(wave)
    async with peer_of(stack, victim) as doomed, peer_of(stack, survivor) as safe:

        async def lane():
            while waiting:
                if len(waiting) == kill_at:
                    victim.kill()
                peers = chance.choice([[doomed, safe], [doomed, safe], [safe]])
                await waiting.pop().queue_cancel_and_queue_again(peers)

        await asyncio.gather(*(lane() for _ in range(AT_ONCE)))
    victim.start()
    await stack.ready()


async def each(queuers, ask):
    answers = []
    for first in range(0, len(queuers), 100):
        answers += await asyncio.gather(*map(ask, queuers[first : first + 100]))
    return answers


@pytest.mark.slow
@pytest.mark.timeout(600)
async def test_nobody_is_seated_twice_or_lost_or_seated_after_a_cancel(start_stack):
    chance = random.Random(4)
    stack = start_stack(replicas={"matchmaking": 2})
    queuers = [Queuer(chance) for _ in range(PLAYERS)]
    for wave in range(KILLS):
        await run_wave(stack, queuers[wave::KILLS], chance)

    async with (
        peer_of(stack, stack.matchmakers[0]) as matchmaking,
        peer_of(stack, stack.engines[0]) as engine,
    ):

        async def nobody_is_left_who_could_be_seated():
            unseated = [queuer for queuer in queuers if not queuer.kept.game_id]
            now = await each(unseated, lambda queuer: queuer.match_pool(matchmaking, queuer.kept))
            for queuer, ticket in zip(unseated, now, strict=True):
                queuer.kept = ticket
            wishes = collections.Counter((q.size, q.days) for q in queuers if not q.kept.game_id)
            return all(count < size for (size, _days), count in wishes.items())

        async def check(queuer):
            listed = await engine.ask(
                game_pb2.ListMyGamesRequest(), game_pb2.ListMyGamesResponse, queuer.caller
            )
            seats = [(game.id, len(game.seats)) for game in listed.games]
            assert (
                await queuer.match_pool(matchmaking, queuer.kept)
            ).game_id == queuer.kept.game_id
            if queuer.kept.game_id:
                assert seats == [(queuer.kept.game_id, queuer.size)]
            else:
                assert (seats, queuer.kept.state) == ([], api.TICKET_STATE_WAITING)
            for ticket in queuer.cancelled:
                ticket = await queuer.match_pool(matchmaking, ticket)
                assert (ticket.state, ticket.game_id) == (api.TICKET_STATE_CANCELLED, "")

        await wait_until(nobody_is_left_who_could_be_seated)
        await each(queuers, check)

    cancels = sum(len(queuer.cancelled) for queuer in queuers)
    cut_off = sum(queuer.cut_off_calls for queuer in queuers)
    seated = sum(bool(queuer.kept.game_id) for queuer in queuers)
    print(f"{seated} seated, {cancels} cancels won, {PLAYERS - cancels} lost, {cut_off} repeats")
    assert PLAYERS / 10 < cancels < PLAYERS * 9 / 10
    assert cut_off >= KILLS
