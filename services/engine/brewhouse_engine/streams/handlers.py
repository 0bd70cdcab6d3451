"""GameService: the two streams that follow a game."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import structlog

from brewhouse.game.clocks import EntryTime
from brewhouse.v1.game_pb2 import PlayRequest, PlayResponse, WatchGameRequest
from brewhouse.wire.framing import field
from brewhouse_engine import metrics
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.pacing import Pacer
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import Views, entries_at_once
from brewhouse_engine.play.moves import Move, Moves
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.streams.subscribers import GAME, StreamOptions, Subscriber, Subscribers
from brewhouse_engine.streams.sync import StreamSync
from brewhouse_server.link.server import LinkedCall
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.refusals import play_refusal
from brewhouse_server.rpc.requests import parse_request

_Opening = WatchGameRequest | PlayRequest

_log = structlog.get_logger()


@dataclass
class StreamHandlers:
    cache: Cache
    games: GameRepository
    logs: GameLogs
    access: Access
    outages: Outages
    moves: Moves
    subscribers: Subscribers
    sync: StreamSync
    pacer: Pacer

    async def watch_game(self, request: WatchGameRequest, call: LinkedCall) -> None:
        async with self._subscribed(request, call) as subscriber:
            await subscriber.finished.wait()

    async def play(self, opening: PlayRequest, call: LinkedCall) -> None:
        async with self._subscribed(opening, call) as subscriber:
            if opening.entropy or opening.seed_commitment:
                await call.reply(
                    PlayResponse(receipt=(await self.moves.join(opening, call)).receipt)
                )
            await self._take_actions(opening.game_id, subscriber.options, call)
            await subscriber.finished.wait()

    async def _take_actions(self, game_id: str, options: StreamOptions, call: LinkedCall) -> None:
        while (data := await call.receive()) is not None:
            request = parse_request(PlayRequest, data)
            try:
                move = await self.moves.make(game_id, request, call)
                if move.repeated:
                    await call.send(await self._repeat(move, options, request.request_id))
            except ApiError as error:
                _log.info("action refused", game_id=game_id, reason=error.reason)
                await call.reply(play_refusal(request.request_id, error))

    @asynccontextmanager
    async def _subscribed(self, request: _Opening, call: LinkedCall) -> AsyncIterator[Subscriber]:
        with self.cache.place_of(request.game_id) as cached, metrics.WATCHERS.track_inprogress():
            seat = await self.access.seat_or_spectator(
                await self.games.read(cached.id), call.caller
            )
            options = StreamOptions(
                seat, request.include_text, request.include_payload, request.changes_only
            )
            subscriber = Subscriber(call, options, request.include_presence)
            await self._catch_up_and_subscribe(cached, subscriber, request)
            try:
                if not subscriber.finished.is_set():
                    await self.sync.follow(cached.id, subscriber)
                yield subscriber
            finally:
                self.subscribers.remove(cached.id, subscriber)
                # The entry that ends a game has deleted its presence.
                changed = seat is not None or cached.id not in self.subscribers.by_game
                if changed and not subscriber.finished.is_set():
                    self.sync.recheck(cached.id)

    async def _catch_up_and_subscribe(
        self, cached: CachedGame, subscriber: Subscriber, request: _Opening
    ) -> None:
        """The game moves on meanwhile, so this goes on until it is level with no wait since."""
        version, head, options = request.after_version, request.after_hash, subscriber.options
        while True:
            game, missed = cached.game, []
            if version != game.version or head not in (b"", game.hash):
                missed = await self.logs.read(cached.id, max(version, 1), game.version)
                if version and (not missed or head not in (b"", missed.pop(0).hash)):
                    raise GameReason.AHEAD_OF_LOG.error(
                        f"The log does not have your version {version}; start again from 0."
                    )
            # The last is held back, to go with the view.
            async for some in self.pacer.slices(missed[:-1], entries_at_once(options.with_text)):
                for entry in some:
                    subscriber.call.push(options.entry_message(entry, game))
                    version, head = entry.version, entry.hash
            at = await self.outages.entry_time(game)
            if cached.published is game:
                return self.subscribers.add(cached, subscriber, missed[-1:], at)
            await self.games.read(cached.id, fresh=False)

    async def _repeat(self, move: Move, options: StreamOptions, request_id: str) -> bytes:
        """Its view is the latest that was published, so that the stream never goes back."""
        at = await self.outages.entry_time(move.game)
        game = (await self.games.read(move.game.id, fresh=False)).game
        views = Views(game, at if game is move.game else EntryTime(game.time_ms))
        view = field(GAME, views.whole(options.seat, options.with_text))
        mark = PlayResponse(repeated_request_id=request_id).SerializeToString()
        return options.entry_message(move.entries[0], game) + view + mark
