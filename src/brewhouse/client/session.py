"""One player's seat in one game."""

import asyncio
import hashlib
import secrets
from collections.abc import Callable
from contextlib import aclosing
from typing import Self

from grpc import StatusCode

from brewhouse.client.draft import Draft
from brewhouse.client.errors import CallError, code_numbered
from brewhouse.client.methods import new_request_id
from brewhouse.client.services import Services
from brewhouse.client.updates import GameStream, Update
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import (
    Game,
    GameSeat,
    PlayRequest,
    Presence,
    Refusal,
    SubmitActionRequest,
)
from brewhouse.v1.log_pb2 import Entry, Receipt

_ANSWER_SECONDS = 10
# After these, the same action as a unary call can still succeed, and gets that call's retries.
_WORTH_REPEATING = {
    StatusCode.UNAVAILABLE,
    StatusCode.RESOURCE_EXHAUSTED,
    StatusCode.UNAUTHENTICATED,
}


class GameSession:
    """Made by `Client.play`. Entering it joins the game, and follows it in the background."""

    game: Game
    """The latest whole view."""

    def __init__(
        self,
        services: Services,
        stream: GameStream,
        first_request: PlayRequest,
        entropy: bytes | None,
    ) -> None:
        self.entries: list[Entry] = []
        """The log so far, from its first entry."""
        self.receipts: list[Receipt] = []
        """The receipt for joining, then the latest one kept, such as that for the last entry."""
        self.entropy = secrets.token_bytes(32) if entropy is None else entropy
        """This player's share of the draws. Empty if the seat had been taken earlier."""
        self.presence = Presence()
        """Who is connected, with `include_presence`."""
        self.restarts = 0
        """How often the server's log turned out not to be the one followed so far."""
        self._offered_entropy = self.entropy
        self._services = services
        self._calls = services.game
        self._stream = stream
        self._first_request = first_request
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        game_id, include_text = self._first_request.game_id, self._first_request.include_text
        # The server must be bound to its seed before it learns our entropy.
        self.game = (await self._calls.get_game(game_id=game_id, include_text=include_text)).game
        await self._join()
        self._follower = asyncio.create_task(self._follow())
        self._follower.add_done_callback(lambda _: self._changed.set())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._follower.cancel()
        await asyncio.gather(self._follower, return_exceptions=True)

    async def next_turn(self) -> Game | None:
        """Waits until this player is to act, and gives the view. None once the game is over."""
        await self.wait_until(lambda: bool(self.game.legal_actions) or self._has_whole_log())
        if self.game.legal_actions:
            return self.game
        await self.keep_receipt()
        return None

    async def act(self, game: Game, action: Action | int) -> Entry | None:
        """Makes one of `game.legal_actions`, given as itself or by its index, exactly once.

        None if the game had moved on from that view, as when a clock ran out: choose again.
        """
        request = PlayRequest(
            expected_version=game.version, expected_hash=game.hash, request_id=new_request_id()
        )
        if isinstance(action, int):
            request.action_index = action
        else:
            request.action.CopyFrom(action)
        try:
            return await self._act_on_stream(request) or await self._act_by_call(request)
        except CallError as error:
            if error.code is not StatusCode.ABORTED:
                raise
        await self._look_again()
        return None

    async def draft(self, game: Game) -> Draft:
        """An empty draft on a view in which this player is to act. ABORTED if that is stale."""
        return await Draft.begin(self._services, game, self._first_request.include_text)

    async def submit(self, draft: Draft) -> list[Entry] | None:
        """Makes all the draft's actions, exactly once. None if the game had moved on."""
        try:
            reply = await self._calls.submit_actions(
                game_id=draft.start.id,
                expected_version=draft.start.version,
                expected_hash=draft.start.hash,
                request_id=draft.request_id,
                actions=draft.actions,
                include_text=self._first_request.include_text,
                include_payload=self._first_request.include_payload,
            )
        except CallError as error:
            if error.code is not StatusCode.ABORTED:
                raise
            await self._look_again()
            return None
        self._see(reply.game)
        return list(reply.entries)

    async def resign(self) -> None:
        """Gives up the seat."""
        reply = await self._calls.resign_game(
            game_id=self.game.id, include_text=self._first_request.include_text
        )
        self._see(reply.game)

    async def keep_receipt(self) -> Receipt:
        """Gets a receipt for the latest view, and keeps it in `receipts`."""
        try:
            reply = await self._calls.get_receipt(game_id=self.game.id, version=self.game.version)
        except CallError as error:
            if error.reason != "NO_SUCH_VERSION":
                raise
            # A restore has lost that view, and the stream has yet to say so.
            reply = await self._calls.get_receipt(game_id=self.game.id)
        self.receipts[1:] = [reply.receipt]
        return reply.receipt

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        """Waits until `condition()` holds of this session, or the game's stream has ended."""
        while not condition():
            if self._follower.done():
                return self._follower.result()
            self._changed.clear()
            await self._changed.wait()
        return None

    async def _join(self) -> None:
        first = not any(seat.joined for seat in self._own_seat())
        try:
            joined = await self._calls.join_game(
                game_id=self.game.id,
                entropy=self._offered_entropy,
                seed_commitment=self.game.seed_commitment,
                include_text=self._first_request.include_text,
            )
        except CallError as error:
            # Too late to join: the game is over, or goes on without us. It can still be followed.
            if error.code is not StatusCode.FAILED_PRECONDITION or not await self._too_late():
                raise
            first = False
        else:
            self._see(joined.game)
            self.receipts[:] = [joined.receipt]
        self.entropy = self._offered_entropy if first else b""

    async def _too_late(self) -> bool:
        await self._look_again()
        return any(map(self._is_out, self._own_seat()))

    def _is_out(self, seat: GameSeat) -> bool:
        return self.game.HasField("result") or bool(seat.departure_reason)

    def _own_seat(self) -> list[GameSeat]:
        """One seat, or none for a spectator."""
        game = self.game
        return [game.seats[game.your_seat]] if game.HasField("your_seat") else []

    def _has_whole_log(self) -> bool:
        return self.game.HasField("result") and len(self.entries) >= self.game.version

    async def _act_on_stream(self, request: PlayRequest) -> Entry | None:
        """None if the stream can't say what became of the action."""
        answer = await self._stream.send(request, _ANSWER_SECONDS)
        if isinstance(answer, Refusal):
            code = code_numbered(answer.status.code)
            if code in _WORTH_REPEATING:
                return None
            raise CallError(code, answer.status.message, answer.status.reason)
        digest = hashlib.sha256(request.request_id.encode()).digest()[:8]
        if answer is None or answer.content.request_digest != digest:
            return None
        if self.game.version < answer.version:
            await self._look_again()
        return answer

    async def _act_by_call(self, action: PlayRequest) -> Entry:
        request = SubmitActionRequest(
            game_id=self.game.id,
            expected_version=action.expected_version,
            expected_hash=action.expected_hash,
            request_id=action.request_id,
            include_text=self._first_request.include_text,
            include_payload=self._first_request.include_payload,
        )
        if action.HasField("action"):
            request.action.CopyFrom(action.action)
        else:
            request.action_index = action.action_index
        reply = await self._calls.submit_action.send(request)
        self._see(reply.game)
        return reply.entry

    async def _look_again(self) -> None:
        before = self.game
        reply = await self._calls.get_game(
            game_id=self.game.id, include_text=self._first_request.include_text
        )
        if self.game is before:
            # Nothing raced this reply, so even an older version is the truth, as after a restore.
            self.game = reply.game
        self._see(reply.game)

    async def _follow(self) -> None:
        connection = 1
        async with aclosing(self._stream.updates()) as updates:
            async for update in updates:
                self._apply(update)
                if update.game and connection != self._stream.connections:
                    connection = self._stream.connections
                    # A restore may have lost what only a reply had told us.
                    if update.game.version < self.game.version:
                        await self._look_again()
                # It may even have lost our joining.
                if any(not (seat.joined or self._is_out(seat)) for seat in self._own_seat()):
                    await self._join()
        if not self.game.HasField("result"):
            raise CallError(StatusCode.DATA_LOSS, "The game's stream ended without a result.")

    def _apply(self, update: Update) -> None:
        if update.restarted:
            self.restarts += 1
            self.entries.clear()
            # Nothing of the old view can be acted on, and any view of the new log replaces it.
            self.game = Game(id=self.game.id)
        if update.entry:
            self.entries.append(update.entry)
        if update.presence:
            self.presence = update.presence
        if update.game:
            self._see(update.game)
        self._changed.set()

    def _see(self, game: Game) -> None:
        """Replies and the stream race each other, so an older view can come second."""
        if game.version >= self.game.version:
            self.game = game
            self._changed.set()
