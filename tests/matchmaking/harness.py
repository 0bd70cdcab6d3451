"""Matchmaking inside the test's own process, where the test turns the clock and runs the loops."""

import asyncio
import contextlib

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.methods import method_for
from brewhouse.v1 import friend_pb2, log_pb2, matchmaking_pb2, table_pb2
from brewhouse_server.outbox import MATCHMAKING_OUTBOX
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call
from tests.support.waiting import wait_until


class TurnedClock:
    def __init__(self):
        self.now_ms = 1_800_000_000_000

    def __call__(self):
        return self.now_ms

    def advance(self, seconds):
        self.now_ms += int(seconds * 1000)


class _LocalCall(Call):
    def __init__(self, request, caller):
        super().__init__({})
        self.caller = caller
        self.replies = asyncio.Queue()
        self._request = request

    async def receive(self):
        return self._request.SerializeToString()

    async def send(self, data):
        self.replies.put_nowait(method_for(self._request).response_type.FromString(data))


class Player:
    """Calls the handlers as the gateway would for one caller."""

    def __init__(self, matchmaking, player_id=None, **roles):
        self.id = new_id() if player_id is None else player_id
        self._caller = Caller(player_id=self.id, **roles)
        self._handlers = {route.method.path: route.handler for route in matchmaking.routes}

    async def ask(self, request):
        if hasattr(request, "request_id") and not request.request_id:
            request.request_id = new_id()
        return await self.ask_as_is(request)

    async def ask_as_is(self, request):
        call = _LocalCall(request, self._caller)
        await self._handlers[method_for(request).path](call)
        return call.replies.get_nowait()

    @contextlib.asynccontextmanager
    async def watch(self, request):
        """Gives a function that waits for the next message, or for None at the stream's end."""
        call = _LocalCall(request, self._caller)
        handler = asyncio.create_task(self._handlers[method_for(request).path](call))
        handler.add_done_callback(lambda _: call.replies.put_nowait(None))

        async def receive():
            return await call.replies.get() or handler.result()

        try:
            yield receive
        finally:
            handler.cancel()
            await asyncio.gather(handler, return_exceptions=True)

    async def queue(self, *player_counts, **fields):
        request = matchmaking_pb2.CreateTicketRequest(player_counts=player_counts or [2], **fields)
        return (await self.ask(request)).ticket

    async def poll(self, ticket):
        return (await self.ask(matchmaking_pb2.GetTicketRequest(ticket_id=ticket.id))).ticket

    async def cancel(self, ticket):
        return (await self.ask(matchmaking_pb2.CancelTicketRequest(ticket_id=ticket.id))).ticket

    async def invitations(self):
        """Who offers a seat, by table."""
        listed = await self.ask(table_pb2.ListMyInvitationsRequest())
        return {each.table_id: each.from_player_id for each in listed.invitations}

    async def challenge(self, other, **fields):
        request = table_pb2.ChallengePlayerRequest(player_id=other.id, **fields)
        return (await self.ask(request)).table

    async def add_friend(self, other):
        return (await self.ask(friend_pb2.AddFriendRequest(player_id=other.id))).friendship


@contextlib.contextmanager
def refused(reason):
    with pytest.raises(ApiError) as refusal:
        yield refusal
    assert refusal.value.reason == reason, refusal.value.message


def ended(*player_ids, ranks=None, rated=True, private=False):
    """The engine's news of a game that these players finished, by default in this order."""
    news = GameNews(version=100, time_ms=1_800_000_000_000)
    news.game.game_id = new_id()
    news.game.settings.rated = news.ended.result.rated = rated
    news.game.settings.private = private
    news.ended.result.reason = log_pb2.END_REASON_SCORED
    for seat, player_id in enumerate(player_ids):
        news.game.occupants.add(player_id=player_id)
        news.ended.result.standings.add(
            seat=seat, player_id=player_id, rank=ranks[seat] if ranks else seat + 1
        )
    return news


def called_off(game_id, *absent_ids, time_ms):
    news = GameNews(version=2, time_ms=time_ms)
    news.game.game_id = game_id
    news.ended.result.reason = log_pb2.END_REASON_NO_SHOW
    news.ended.absent_player_ids.extend(absent_ids)
    return news


async def deliver(matchmaking, *news):
    """Hands over news in order, and lets the ratings take it in."""
    for item in news:
        await matchmaking.on_game_news(item.SerializeToString())
    await matchmaking.ratings.catch_up()
    await matchmaking.topics.catch_up()


async def finish_rebuilds(matchmaking):
    while await matchmaking.rebuilds.step():
        pass


async def sent_news(store):
    entries = await store.call("XRANGE", MATCHMAKING_OUTBOX.streams[0], "-", "+")
    return [MatchmakingNews.FromString(message) for _id, (_field, message) in entries]


async def take_news(store):
    """Who has been told what kind of thing, since this was last asked."""
    news = await sent_news(store)
    await store.call("DEL", MATCHMAKING_OUTBOX.streams[0])
    return [(each.player_id, each.WhichOneof("kind")) for each in news]


async def game_of(player, ticket):
    return (await player.poll(ticket)).game_id


async def matched(player, ticket):
    """The ticket's game, once it has one."""
    return await wait_until(lambda: game_of(player, ticket), "a match")
