"""MatchmakingService."""

import asyncio
from dataclasses import dataclass, field

from brewhouse.ids import derived_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTicket
from brewhouse.v1 import matchmaking_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_bot_level
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.locks import Locks
from brewhouse_matchmaking.queue.grouping import PLAYER_COUNTS
from brewhouse_matchmaking.queue.matcher import Matcher
from brewhouse_matchmaking.queue.matches import Matches
from brewhouse_matchmaking.queue.no_shows import refuse_during_cooldown
from brewhouse_matchmaking.queue.pools import pool_name
from brewhouse_matchmaking.queue.tickets import Tickets
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.reasons import QueueReason
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.store import Store


@dataclass(frozen=True)
class QueueHandlers:
    store: Store
    clock: Clock
    engine: EngineClient
    ratings: Ratings
    tickets: Tickets
    matches: Matches
    matcher: Matcher
    _players: Locks = field(default_factory=Locks)
    """A player's calls take turns, so that each counts the unfinished games that the last made."""

    async def create_ticket(
        self, request: api.CreateTicketRequest, call: Call
    ) -> api.CreateTicketResponse:
        player_id = call.caller.player_id
        ticket = _asked_for(request, player_id)
        async with self._players.of(player_id):
            # A repeat must get its ticket even if the player could not make a new one now.
            if not await self.tickets.exists(ticket.id):
                await self._enqueue(ticket, player_id)
        return api.CreateTicketResponse(ticket=await self.tickets.poll(player_id, ticket.id))

    async def get_ticket(self, request: api.GetTicketRequest, call: Call) -> api.GetTicketResponse:
        ticket = await self.tickets.poll(call.caller.player_id, request.ticket_id)
        return api.GetTicketResponse(ticket=ticket)

    async def get_my_ticket(
        self, request: api.GetMyTicketRequest, call: Call
    ) -> api.GetMyTicketResponse:
        tickets = await self.tickets.of_player(call.caller.player_id)
        waiting = [ticket for ticket in tickets if ticket.state == api.TICKET_STATE_WAITING]
        return api.GetMyTicketResponse(ticket=next(iter(tickets), None), waiting=waiting)

    async def watch_ticket(self, request: api.WatchTicketRequest, call: Call) -> None:
        player_id = call.caller.player_id
        ticket = await self.tickets.poll(player_id, request.ticket_id)
        with self.store.signals.listen(keys.ticket(ticket.id)) as change:
            heartbeat = Heartbeat()
            while ticket.state == api.TICKET_STATE_WAITING:
                if heartbeat.due:
                    await heartbeat.reply(call, api.WatchTicketResponse(ticket=ticket))
                await heartbeat.wait(change)
                ticket = await self.tickets.poll(player_id, ticket.id)
        await call.reply(api.WatchTicketResponse(ticket=ticket))

    async def cancel_ticket(
        self, request: api.CancelTicketRequest, call: Call
    ) -> api.CancelTicketResponse:
        ticket = await self.tickets.cancel(call.caller.player_id, request.ticket_id)
        if ticket.state == api.TICKET_STATE_WAITING:
            # A match got there first. See it through, so that GetTicket then has the game.
            if game_id := await self.tickets.claimed_for(ticket.id):
                await self.matches.start(game_id)
            ticket = await self.tickets.poll(call.caller.player_id, ticket.id)
        if ticket.game_id:
            raise QueueReason.TICKET_MATCHED.error("It is too late: you have been given a game.")
        return api.CancelTicketResponse(ticket=ticket)

    async def _enqueue(self, ticket: api.Ticket, player_id: str) -> None:
        settings, _ = await asyncio.gather(
            self.engine.checked_settings(ticket.settings, player_id),
            refuse_during_cooldown(self.store, player_id, self.clock()),
        )
        rating = (await self.ratings.of([player_id]))[0].value if settings.rated else 0
        ticket.settings.CopyFrom(settings)
        ticket.create_time_ms = self.clock()
        await self.tickets.add(StoredTicket(ticket=ticket, player_id=player_id, rating=rating))
        await self.matcher.match_pool(pool_name(settings))


def _asked_for(request: api.CreateTicketRequest, player_id: str) -> api.Ticket:
    check_request_id(request.request_id)
    counts = set(request.player_counts)
    if not counts or not counts.issubset(PLAYER_COUNTS):
        raise CommonReason.BAD_REQUEST.error("`player_counts` must be one or more of 2, 3 and 4.")
    if request.settings.private or request.settings.time_control.HasField("untimed"):
        raise CommonReason.BAD_REQUEST.error(
            "The queue's games are public and timed. Create a table for any other."
        )
    ticket = api.Ticket(
        id=derived_id(f"ticket/{player_id}/{request.request_id}"),
        state=api.TICKET_STATE_WAITING,
        player_counts=sorted(counts),
        settings=request.settings,
    )
    if request.HasField("bot_fill"):
        if request.bot_fill.after_seconds * 1000 > DAY_MS:
            raise CommonReason.BAD_REQUEST.error(
                "A ticket can wait at most a day before bots fill in."
            )
        ticket.bot_fill.after_seconds = request.bot_fill.after_seconds
        ticket.bot_fill.level = checked_bot_level(request.bot_fill.level)
    return ticket
