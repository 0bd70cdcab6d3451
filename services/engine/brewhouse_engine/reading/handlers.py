"""GameService: the calls that read one game."""

from dataclasses import dataclass

from brewhouse import rules, wire
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.signing import SigningKey
from brewhouse.record.writer import record_lines
from brewhouse.v1 import game_pb2
from brewhouse.wire.framing import field
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.pacing import Pacer
from brewhouse_engine.games.replay import each_version
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.view_reader import ViewReader
from brewhouse_engine.games.views import Views, entries_at_once, entry_bytes
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_number, page_size, page_token

_LINES_PER_EXPORT_MESSAGE = 10


@dataclass
class ReadingHandlers:
    games: GameRepository
    logs: GameLogs
    access: Access
    views: ViewReader
    rulesets: Rulesets
    public_keys: PublicKeys
    key: SigningKey
    pacer: Pacer
    clock: Clock

    async def get_game(self, request: game_pb2.GetGameRequest, call: Call) -> bytes:
        cached = await self.games.read(request.game_id)
        seat = await self.access.seat_or_spectator(cached, call.caller)
        latest, unveiled = cached.game, request.open_hands or request.HasField("as_seat")
        if unveiled and not latest.result:
            raise GameReason.GAME_NOT_OVER.error("Hands stay hidden until the game is over.")
        if request.HasField("as_seat") and (seat := request.as_seat) >= len(latest.seats):
            raise CommonReason.BAD_REQUEST.error(f"The game has no seat {seat}.")
        if _version(request.at_version, latest) == latest.version:
            return await self.views.response(latest, seat, request.include_text)
        earlier = await self.games.read_at(request.game_id, request.at_version)
        views = Views(earlier, EntryTime(self.clock()), open_hands=request.open_hands)
        view = views.whole(seat, request.include_text)
        return field(game_pb2.GetGameResponse.GAME_FIELD_NUMBER, view)

    async def list_entries(self, request: game_pb2.ListEntriesRequest, call: Call) -> bytes:
        game, scope = await self._visible(request.game_id, call), f"entries/{request.game_id}"
        after = page_number(scope, request.page_token)
        last = min(after + page_size(request.page_size, default=500, most=1000), game.version)
        response = game_pb2.ListEntriesResponse(
            next_page_token=page_token(scope, last) if last < game.version else ""
        )
        parts, form = (
            [response.SerializeToString()],
            (request.include_text, request.include_payload),
        )
        entries = await self.logs.read(game.id, after + 1, last)
        async for some in self.pacer.slices(entries, entries_at_once(request.include_text)):
            encoded = (entry_bytes(entry, game.state.ruleset, *form) for entry in some)
            parts += (field(response.ENTRIES_FIELD_NUMBER, one) for one in encoded)
        return b"".join(parts)

    async def list_scores(
        self, request: game_pb2.ListScoresRequest, call: Call
    ) -> game_pb2.ListScoresResponse:
        if not (await self._visible(request.game_id, call)).result:
            raise GameReason.GAME_NOT_OVER.error("The game has not finished yet.")
        response, before = game_pb2.ListScoresResponse(), None
        async for game in each_version(await self.logs.read(request.game_id), self.rulesets):
            if game.state.round and (scores := rules.scores(game.state)) != before:
                response.steps.add(version=game.version, scores=map(wire.encode_score, scores))
                before = scores
                await self.pacer.wait_for_turn()
        return response

    async def get_receipt(
        self, request: game_pb2.GetReceiptRequest, call: Call
    ) -> game_pb2.GetReceiptResponse:
        game = await self._visible(request.game_id, call)
        version = _version(request.version, game)
        head = (
            game.hash if version == game.version else (await self.logs.entry(game.id, version)).hash
        )
        return game_pb2.GetReceiptResponse(receipt=self.key.receipt(game.id, version, head))

    async def export_game(self, request: game_pb2.ExportGameRequest, call: Call) -> None:
        cached = await self.games.read(request.game_id)
        await self.access.seat_or_spectator(cached, call.caller)
        game = cached.game
        if not (game.result or await self.access.is_official(cached, call.caller)):
            raise GameReason.GAME_NOT_OVER.error("The game has not finished yet.")
        entries = [entry.message() for entry in await self.logs.read(game.id, last=game.version)]
        lines = record_lines(game.state.ruleset, entries, await self.public_keys.all())
        async for some in self.pacer.slices(lines, _LINES_PER_EXPORT_MESSAGE):
            await call.reply(game_pb2.ExportGameResponse(lines="".join(some)))

    async def _visible(self, game_id: str, call: Call) -> Game:
        cached = await self.games.read(game_id)
        await self.access.seat_or_spectator(cached, call.caller)
        return cached.game


def _version(asked: int, game: Game) -> int:
    if asked > game.version:
        raise GameReason.NO_SUCH_VERSION.error(f"The game has only {game.version} entries.")
    return asked or game.version
