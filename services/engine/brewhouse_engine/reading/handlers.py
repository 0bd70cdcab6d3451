"""GameService: the calls that read one game."""

import asyncio
from itertools import islice

from brewhouse import rules, wire
from brewhouse.game.clocks import EntryTime
from brewhouse.record.writer import record_lines
from brewhouse.v1 import game_pb2
from brewhouse.wire.framing import field
from brewhouse_engine.games.views import Views, entry_bytes
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.public_keys import published_keys
from brewhouse_engine.wiring import Engine
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_position, page_token

_DEFAULT_PAGE_SIZE = 500
_LARGEST_PAGE_SIZE = 1000
_LINES_PER_EXPORT_MESSAGE = 20


class ReadingHandlers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def get_game(self, request: game_pb2.GetGameRequest, call: Call) -> bytes:
        engine, number = self._engine, game_pb2.GetGameResponse.GAME_FIELD_NUMBER
        async with engine.current(request.game_id) as live:
            seat = await engine.access.seat_or_spectator(live, call.caller)
            game = live.game
            if _version(request.at_version, game.version) == game.version:
                views = Views(game, await engine.moment(game), live.audience.table)
                return field(number, views.whole(seat, request.include_text))
        earlier = await engine.replayer.at_version(request.game_id, request.at_version)
        return field(
            number, Views(earlier, EntryTime(engine.clock())).whole(seat, request.include_text)
        )

    async def list_entries(self, request: game_pb2.ListEntriesRequest, call: Call) -> bytes:
        engine, scope = self._engine, f"entries/{request.game_id}"
        async with engine.current(request.game_id) as live:
            await engine.access.seat_or_spectator(live, call.caller)
            ruleset, latest = live.game.state.ruleset, live.game.version
        position = page_position(scope, request.page_token) or "0"
        if not (position.isascii() and position.isdecimal() and len(position) < 10):
            raise CommonReason.BAD_PAGE_TOKEN.error("That page token did not come from this list.")
        size = min(request.page_size or _DEFAULT_PAGE_SIZE, _LARGEST_PAGE_SIZE)
        last = min(int(position) + size, latest)
        entries = await engine.logs.read(request.game_id, int(position) + 1, last)
        response = game_pb2.ListEntriesResponse(
            next_page_token=page_token(scope, str(last)) if last < latest else ""
        )
        return response.SerializeToString() + b"".join(
            field(
                response.ENTRIES_FIELD_NUMBER,
                entry_bytes(entry, ruleset, request.include_text, request.include_payload),
            )
            for entry in entries
        )

    async def list_scores(
        self, request: game_pb2.ListScoresRequest, call: Call
    ) -> game_pb2.ListScoresResponse:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            await engine.access.seat_or_spectator(live, call.caller)
            if not live.game.result:
                raise GameReason.GAME_NOT_OVER.error("The game has not finished yet.")
            first, *later = await engine.logs.read(live.id)
        game = await engine.replayer.start(first)
        response, before = game_pb2.ListScoresResponse(), None
        for entry in later:
            game.apply(entry.payload)
            if game.state.round and (scores := rules.scores(game.state)) != before:
                response.steps.add(version=game.version, scores=map(wire.encode_score, scores))
                before = scores
                # Scoring a whole game at once would hold up moves.
                await asyncio.sleep(0)
        return response

    async def get_receipt(
        self, request: game_pb2.GetReceiptRequest, call: Call
    ) -> game_pb2.GetReceiptResponse:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            await engine.access.seat_or_spectator(live, call.caller)
            version, head = _version(request.version, live.game.version), live.game.hash
            if version < live.game.version:
                (entry,) = await engine.logs.read(live.id, version, version)
                head = entry.hash
        return game_pb2.GetReceiptResponse(receipt=engine.key.receipt(live.id, version, head))

    async def export_game(self, request: game_pb2.ExportGameRequest, call: Call) -> None:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            await engine.access.seat_or_spectator(live, call.caller)
            game = live.game
            if not (game.result or await engine.access.is_official(live, call.caller)):
                raise GameReason.GAME_NOT_OVER.error("The game has not finished yet.")
            entries = await engine.logs.read(live.id, last=game.version)
        keys = await published_keys(engine.store, engine.key)
        lines = record_lines(game.state.ruleset, [entry.message() for entry in entries], keys)
        while chunk := "".join(islice(lines, _LINES_PER_EXPORT_MESSAGE)):
            await call.reply(game_pb2.ExportGameResponse(lines=chunk))
            # Decoding a whole game at once would hold up moves.
            await asyncio.sleep(0)


def _version(asked: int, latest: int) -> int:
    if asked > latest:
        raise GameReason.NO_SUCH_VERSION.error(f"The game has only {latest} entries.")
    return asked or latest
