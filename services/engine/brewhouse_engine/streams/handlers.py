"""GameService: the two streams that follow a game."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog

from brewhouse.v1.game_pb2 import PlayRequest, PlayResponse, WatchGameRequest
from brewhouse.wire.framing import field
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.views import Views, entry_bytes
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.streams.subscribers import ENTRY, GAME, StreamOptions, Subscriber
from brewhouse_engine.wiring import Engine
from brewhouse_server.link.server import LinkedCall
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.refusals import play_refusal
from brewhouse_server.rpc.requests import parse_request

_Opening = WatchGameRequest | PlayRequest

_log = structlog.get_logger()


class StreamHandlers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def watch_game(self, request: WatchGameRequest, call: LinkedCall) -> None:
        async with self._watching(request, call) as watcher:
            await watcher.finished.wait()

    async def play(self, opening: PlayRequest, call: LinkedCall) -> None:
        async with self._watching(opening, call) as watcher:
            if opening.entropy or opening.seed_commitment:
                await self._join(opening, call)
            # In a task of its own, so that each action resumes fewer coroutines.
            await asyncio.create_task(self._take_actions(opening.game_id, watcher.outlook, call))
            await watcher.finished.wait()

    async def _join(self, opening: PlayRequest, call: LinkedCall) -> None:
        engine = self._engine
        async with engine.cache.hold(opening.game_id) as live:
            if live.fold is None:
                await engine.replayer.catch_up(live)
            seat = await engine.access.seat(live, call.caller)
            receipt = await engine.join(live, seat, opening.entropy, opening.seed_commitment)
            await call.reply(PlayResponse(receipt=receipt))

    async def _take_actions(self, game_id: str, outlook: StreamOptions, call: LinkedCall) -> None:
        engine, seat = self._engine, outlook.seat
        while (data := await call.receive()) is not None:
            request = parse_request(PlayRequest, data)
            try:
                if seat is None:
                    raise GameReason.NOT_SEATED.error("You have no seat in this game.")
                async with engine.cache.hold(game_id) as live:
                    move = await engine.moves.make(live, seat, request)
                    if move.repeated:
                        await self._repeat(live, move.entry, outlook, request.request_id, call)
            except ApiError as error:
                _log.info("action refused", game_id=game_id, reason=error.reason)
                await call.reply(play_refusal(request.request_id, error))

    @asynccontextmanager
    async def _watching(self, request: _Opening, call: LinkedCall) -> AsyncIterator[Subscriber]:
        engine, watcher = self._engine, None
        try:
            async with engine.current(request.game_id) as live:
                seat = await engine.access.seat_or_spectator(live, call.caller)
                outlook = StreamOptions(
                    seat, request.include_text, request.include_payload, request.changes_only
                )
                watcher = Subscriber(call, outlook, request.include_presence)
                missed = await self._missed(live, request)
                live.audience.admit(watcher, live.game, await engine.moment(live.game), missed)
                if not live.game.result:
                    await engine.following.follow(live, watcher)
            yield watcher
        finally:
            if watcher is not None:
                engine.following.leave(live, watcher)

    async def _missed(self, live: CachedGame, request: _Opening) -> list[StoredEntry]:
        after, game = request.after_version, live.game
        if after == game.version and request.after_hash in (b"", game.hash):
            return []
        entries = await self._engine.logs.read(live.id, max(after, 1), game.version)
        if after == 0:
            return entries
        if not entries or request.after_hash not in (b"", entries[0].hash):
            raise GameReason.AHEAD_OF_LOG.error(
                f"The log does not have your version {after}; start again from 0."
            )
        return entries[1:]

    async def _repeat(
        self,
        live: CachedGame,
        made: StoredEntry,
        outlook: StreamOptions,
        request_id: str,
        call: LinkedCall,
    ) -> None:
        game = live.game
        entry = entry_bytes(made, game.state.ruleset, outlook.with_text, outlook.with_payload)
        view = Views(game, await self._engine.moment(game)).whole(outlook.seat, outlook.with_text)
        mark = PlayResponse(repeated_request_id=request_id).SerializeToString()
        await call.send(field(ENTRY, entry) + field(GAME, view) + mark)
