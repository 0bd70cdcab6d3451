"""What a player does in a game. Each happens once, however often it is sent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from brewhouse import rules, wire
from brewhouse.game.chain import request_digest
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee
from brewhouse.game.signing import SigningKey
from brewhouse.v1.game_pb2 import (
    JoinGameRequest,
    PlayRequest,
    PledgeEntropyRequest,
    SubmitActionRequest,
    SubmitActionsRequest,
)
from brewhouse.v1.log_pb2 import ACTOR_PLAYER, EntryContent, Receipt
from brewhouse_engine import metrics
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.repository import Change, GameRepository
from brewhouse_engine.play import commands, drafts
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id

MoveRequest = SubmitActionRequest | SubmitActionsRequest | PlayRequest


class Move(NamedTuple):
    game: Game
    seat: int
    entries: Sequence[StoredEntry]
    repeated: bool


class Receipted(NamedTuple):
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
        """Makes the moves, or finds the entries that made them before."""
        started = time.perf_counter()
        seat, version = await self._seat(game_id, call), request.expected_version
        check_request_id(request.request_id)
        choice, digest = _choice(request), request_digest(request.request_id)

        def command(referee: Referee, at: EntryTime) -> None:
            game = referee.game
            if game.version != version or request.expected_hash not in (b"", game.hash):
                return
            drafts.require_turn(game, seat)
            first, *rest = actions = _actions(game, choice)
            if isinstance(request, SubmitActionsRequest):
                drafts.follow(game.state, actions)
            referee.act(seat, first, at, digest)
            for action in rest:
                referee.act(seat, action, EntryTime(game.time_ms))

        game, entries = await self.games.change(game_id, command, call.arrival_ms)
        if not entries:
            await self._require_same_log(game, request)
            return Move(game, seat, await self._earlier(game, seat, version, digest, choice), True)
        metrics.MOVE_DURATION.observe(time.perf_counter() - started)
        return Move(game, seat, entries, repeated=False)

    async def pledge(self, request: PledgeEntropyRequest, call: Call) -> Receipted:
        seat = await self._seat(request.game_id, call)
        command = commands.pledge(seat, request.pledge)
        change = await self.games.change(request.game_id, command, call.arrival_ms)
        return await self._receipted(change, seat, change.game.seats[seat].pledge_version)

    async def join(self, request: JoinGameRequest | PlayRequest, call: Call) -> Receipted:
        seat = await self._seat(request.game_id, call)
        command = commands.join(seat, request.entropy, request.seed_commitment)
        change = await self.games.change(request.game_id, command, call.arrival_ms)
        return await self._receipted(change, seat, change.game.seats[seat].join_version)

    async def resign(self, game_id: str, call: Call) -> tuple[Game, int]:
        seat = await self._seat(game_id, call)
        return (await self.games.change(game_id, commands.resign(seat), call.arrival_ms)).game, seat

    async def _receipted(self, change: Change, seat: int, version: int) -> Receipted:
        """A repeat gets the receipt for the first time."""
        game, made = change
        entry = made[0] if made else await self.logs.entry(game.id, version)
        return Receipted(game, seat, self.key.receipt(game.id, version, entry.hash))

    async def _seat(self, game_id: str, call: Call) -> int:
        return await self.access.seat(await self.games.read(game_id, fresh=False), call.caller)

    async def _require_same_log(self, game: Game, request: MoveRequest) -> None:
        version, expected_hash = request.expected_version, request.expected_hash
        if not (expected_hash and 1 <= version <= game.version):
            return
        if (await self.logs.entry(game.id, version)).hash != expected_hash:
            raise drafts.other_history(version)

    async def _earlier(
        self, game: Game, seat: int, version: int, digest: bytes, choice: list[rules.Action] | int
    ) -> list[StoredEntry]:
        last = min(version + drafts.MOST_ACTIONS, game.version)
        entries = await self.logs.read(game.id, version + 1, last) if version < last else []
        first, *later = [EntryContent.FromString(one.payload) for one in entries] or [
            EntryContent()
        ]
        if (first.actor, first.seat, first.request_digest) != (ACTOR_PLAYER, seat, digest):
            raise drafts.stale(game, version)
        made = [wire.decode_action(one.action) for one in (first, *takewhile(_continues, later))]
        if isinstance(choice, int):
            choice = _actions(await self.games.read_at(game.id, version), choice)
        if made != choice:
            raise GameReason.REQUEST_ID_REUSED.error("That request id was for another action.")
        return entries[: len(made)]


def _continues(content: EntryContent) -> bool:
    """Whether an entry came in one request with the entry before it."""
    is_move = content.actor == ACTOR_PLAYER and content.HasField("action")
    return is_move and not content.request_digest


def _choice(request: MoveRequest) -> list[rules.Action] | int:
    if isinstance(request, SubmitActionsRequest):
        if not request.actions:
            raise CommonReason.BAD_REQUEST.error("Give at least one action.")
        return drafts.decode_draft(request.actions)
    match request.WhichOneof("choice"):
        case "action_index":
            return request.action_index
        case "action":
            return [drafts.decode(request.action)]
    raise GameReason.MALFORMED_ACTION.error("Give an action, or an action_index.")


def _actions(game: Game, choice: list[rules.Action] | int) -> list[rules.Action]:
    if not isinstance(choice, int):
        return choice
    actions = game.legal_actions()
    if choice >= len(actions):
        raise GameReason.MALFORMED_ACTION.error(
            f"There is no action {choice}; the list goes from 0 to {len(actions) - 1}."
        )
    return [actions[choice]]
