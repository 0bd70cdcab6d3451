"""A player's action: made once, however often it is sent."""

import time

from msgspec import Struct

from brewhouse import rules, wire
from brewhouse.game.chain import request_digest
from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee, Refusal, out_of_turn
from brewhouse.v1.game_pb2 import PlayRequest, SubmitActionRequest
from brewhouse.v1.log_pb2 import ACTOR_PLAYER, EntryContent
from brewhouse_engine import metrics
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.replay import Replayer
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import awaits_move
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_server.rpc.requests import check_request_id

MoveRequest = SubmitActionRequest | PlayRequest


class Move(Struct, frozen=True):
    entry: StoredEntry
    repeated: bool


class Moves:
    def __init__(self, logs: GameLogs, replayer: Replayer, scribe: GameRepository) -> None:
        self._logs = logs
        self._replayer = replayer
        self._scribe = scribe

    async def make(self, live: CachedGame, seat: int, request: MoveRequest) -> Move:
        """Makes the move in a held game, or finds the entry that made it before."""
        started = time.perf_counter()
        request_id, version = request.request_id, request.expected_version
        check_request_id(request_id)
        choice, digest = _choice(request), request_digest(request_id)

        def command(referee: Referee, at: EntryTime) -> bytes | None:
            game = referee.game
            if game.version != version:
                return None
            if not awaits_move(game, seat):
                raise _out_of_turn(game, seat)
            return referee.act(seat, _action(game, choice), at, digest)

        if live.fold is None or live.fold.version != version:
            await self._replayer.catch_up(live)
        else:
            metrics.CACHE_LOOKUPS.labels("hit").inc()
        if entry := await self._scribe.write(live, command):
            metrics.MOVE_DURATION.observe(time.perf_counter() - started)
            return Move(entry, repeated=False)
        entry = await self._earlier(live, seat, version, digest, choice)
        return Move(entry, repeated=True)

    async def _earlier(
        self, live: CachedGame, seat: int, version: int, digest: bytes, choice: rules.Action | int
    ) -> StoredEntry:
        latest = live.game.version
        entries = (
            await self._logs.read(live.id, version + 1, version + 1) if version < latest else []
        )
        content = EntryContent.FromString(entries[0].payload if entries else b"")
        if (content.actor, content.seat, content.request_digest) != (ACTOR_PLAYER, seat, digest):
            raise GameReason.STALE_VERSION.error(
                f"You chose at version {version}, but the game is at version {latest}."
            )
        if isinstance(choice, int):
            choice = _action(await self._replayer.at_version(live.id, version), choice)
        if wire.decode_action(content.action) != choice:
            raise GameReason.REQUEST_ID_REUSED.error("That request id was for another action.")
        return entries[0]


def _choice(request: MoveRequest) -> rules.Action | int:
    match request.WhichOneof("choice"):
        case "action_index":
            return request.action_index
        case "action":
            try:
                return wire.decode_action(request.action)
            except wire.MalformedActionError as error:
                raise GameReason.MALFORMED_ACTION.error(str(error)) from None
    raise GameReason.MALFORMED_ACTION.error("Give an action, or an action_index.")


def _out_of_turn(game: Game, seat: int) -> RefusedError:
    """The referee would take a stand-in's move for the seat, but its player may not make one."""
    if game.seats[seat].departure_version and not game.result:
        return RefusedError(Refusal.SEAT_LEFT, "You have left this game.")
    return out_of_turn(game)


def _action(game: Game, choice: rules.Action | int) -> rules.Action:
    if not isinstance(choice, int):
        return choice
    actions = game.legal_actions()
    if choice >= len(actions):
        raise GameReason.MALFORMED_ACTION.error(
            f"There is no action {choice}; the list goes from 0 to {len(actions) - 1}."
        )
    return actions[choice]
