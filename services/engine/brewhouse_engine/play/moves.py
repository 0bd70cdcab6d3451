"""What a player does in a game. Each happens once, however often it is sent."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from brewhouse import rules, wire
from brewhouse.game.chain import request_digest
from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee, Refusal, out_of_turn
from brewhouse.game.signing import SigningKey
from brewhouse.v1.game_pb2 import JoinGameRequest, PlayRequest, SubmitActionRequest
from brewhouse.v1.log_pb2 import ACTOR_PLAYER, EntryContent, Receipt
from brewhouse_engine import metrics
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import awaits_move
from brewhouse_engine.play import commands
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id

MoveRequest = SubmitActionRequest | PlayRequest


class Move(NamedTuple):
    game: Game
    seat: int
    entry: StoredEntry
    repeated: bool


class Joined(NamedTuple):
    game: Game
    seat: int
    receipt: Receipt


@dataclass
class Moves:
    games: GameRepository
    logs: GameLogs
    access: Access
    key: SigningKey

    async def make(self, game_id: str, request: MoveRequest, call: Call) -> Move:
        """Makes the move, or finds the entry that made it before."""
        started = time.perf_counter()
        seat, version = await self._seat(game_id, call), request.expected_version
        check_request_id(request.request_id)
        choice, digest = _choice(request), request_digest(request.request_id)

        def command(referee: Referee, at: EntryTime) -> bytes | None:
            game = referee.game
            if game.version != version or request.expected_hash not in (b"", game.hash):
                return None
            if not awaits_move(game, seat):
                raise _out_of_turn(game, seat)
            return referee.act(seat, _action(game, choice), at, digest)

        game, entry = await self.games.change(game_id, command, call.arrival_ms)
        if entry is None:
            await self._require_same_log(game, request)
            return Move(game, seat, await self._earlier(game, seat, version, digest, choice), True)
        metrics.MOVE_DURATION.observe(time.perf_counter() - started)
        return Move(game, seat, entry, repeated=False)

    async def join(self, request: JoinGameRequest | PlayRequest, call: Call) -> Joined:
        """A repeat gets the receipt for the first time."""
        seat = await self._seat(request.game_id, call)
        command = commands.join(seat, request.entropy, request.seed_commitment)
        game, entry = await self.games.change(request.game_id, command, call.arrival_ms)
        entry = entry or await self.logs.entry(game.id, game.seats[seat].join_version)
        return Joined(game, seat, self.key.receipt(game.id, entry.version, entry.hash))

    async def resign(self, game_id: str, call: Call) -> tuple[Game, int]:
        seat = await self._seat(game_id, call)
        return (await self.games.change(game_id, commands.resign(seat), call.arrival_ms)).game, seat

    async def _seat(self, game_id: str, call: Call) -> int:
        return await self.access.seat(await self.games.read(game_id, fresh=False), call.caller)

    async def _require_same_log(self, game: Game, request: MoveRequest) -> None:
        version, expected_hash = request.expected_version, request.expected_hash
        if not (expected_hash and 1 <= version <= game.version):
            return
        if (await self.logs.entry(game.id, version)).hash != expected_hash:
            raise GameReason.STALE_VERSION.error(
                f"Version {version} of this game is not the one that you chose at."
            )

    async def _earlier(
        self, game: Game, seat: int, version: int, digest: bytes, choice: rules.Action | int
    ) -> StoredEntry:
        latest = game.version
        entries = [await self.logs.entry(game.id, version + 1)] if version < latest else []
        content = EntryContent.FromString(entries[0].payload if entries else b"")
        if (content.actor, content.seat, content.request_digest) != (ACTOR_PLAYER, seat, digest):
            raise GameReason.STALE_VERSION.error(
                f"You chose at version {version}, but the game is at version {latest}."
            )
        if isinstance(choice, int):
            choice = _action(await self.games.read_at(game.id, version), choice)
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
