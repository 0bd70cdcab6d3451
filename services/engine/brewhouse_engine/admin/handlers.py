"""GameAdminService, which works on a game whose log does not replay too."""

from brewhouse.game.chain import chain_hash
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.referee import call_off_broken
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import game_admin_pb2
from brewhouse.v1.log_pb2 import EntryContent, Result
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.replay import FOLD_FAILURES, fold_onto
from brewhouse_engine.games.views import summary
from brewhouse_engine.play import commands
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import AppendPlan, Milestone
from brewhouse_engine.wiring import Engine
from brewhouse_server.rpc.calls import Call


class AdminHandlers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def inspect_game(
        self, request: game_admin_pb2.InspectGameRequest, _call: Call
    ) -> game_admin_pb2.InspectGameResponse:
        engine = self._engine
        async with engine.current(request.game_id):
            entries = await engine.logs.read(request.game_id)
        response = game_admin_pb2.InspectGameResponse(entries=map(StoredEntry.message, entries))
        good: Game | None = None
        try:
            good = await engine.replayer.start(entries[0])
            for entry in entries[1:]:
                good = fold_onto(good.copy(), [entry])
        except FOLD_FAILURES as failure:
            response.problem = str(failure)
        if good is not None:
            response.summary.CopyFrom(summary(good, EntryTime(engine.clock()), ""))
        return response

    async def call_off_game(
        self, request: game_admin_pb2.CallOffGameRequest, _call: Call
    ) -> game_admin_pb2.CallOffGameResponse:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            seed = await engine.logs.seed(live.id)
            if live.fold is not None and (seed or live.fold.result):
                await engine.scribe.write(live, commands.call_off)
                result = live.game.result
            else:
                result = await self._call_off_broken(live, seed or b"")
        await engine.indexes.clear_broken(request.game_id)
        return game_admin_pb2.CallOffGameResponse(result=result)

    async def list_broken_games(
        self, _request: game_admin_pb2.ListBrokenGamesRequest, _call: Call
    ) -> game_admin_pb2.ListBrokenGamesResponse:
        return game_admin_pb2.ListBrokenGamesResponse(problems=await self._engine.indexes.broken())

    async def _call_off_broken(self, live: CachedGame, seed: bytes) -> Result:
        engine, now = self._engine, self._engine.clock()
        last = (await engine.logs.read(live.id))[-1]
        if last.seal:
            return EntryContent.FromString(last.payload).result
        version = last.version + 1
        payload = call_off_broken(version, now, seed)
        result, head = EntryContent.FromString(payload).result, chain_hash(last.hash, payload)
        ended = GameNews.Ended(result=result)
        news = GameNews(game=live.create, version=version, time_ms=now, ended=ended)
        filing = AppendPlan(
            now, 0, news.SerializeToString() if live.create else b"", Milestone.ENDED
        )
        entry = StoredEntry(version, payload, head, engine.scribe.seal(live.id, version, head))
        if not await engine.logs.append(live.id, last.hash, entry, filing):
            raise GameReason.GAME_BUSY.error("The game has just changed; try again.")
        engine.following.doubt(live)
        await engine.play_facts.record_ending(live.id)
        return result
