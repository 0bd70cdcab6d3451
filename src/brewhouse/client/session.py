"""One player's seat in one game."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Self

from grpc import StatusCode

from brewhouse.client.draft import Draft
from brewhouse.client.errors import CallError, code_numbered
from brewhouse.client.fairness.proof import Proof
from brewhouse.client.fairness.seat import CheckedSeat
from brewhouse.client.methods import new_request_id
from brewhouse.client.services import Services
from brewhouse.client.updates import GameStream, Update
from brewhouse.game.chain import request_digest
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game, PlayRequest, Presence, Refusal, SubmitActionRequest
from brewhouse.v1.log_pb2 import Entry, Receipt

_ANSWER_SECONDS = 10
# After these, the same action as a unary call can still succeed, and gets that call's retries.
_WORTH_REPEATING = {
    StatusCode.UNAVAILABLE,
    StatusCode.RESOURCE_EXHAUSTED,
    StatusCode.UNAUTHENTICATED,
}


class GameSession:
    """Made by `Client.play`. It takes the seat, and follows and checks the game in the background.

    Once a check has failed, whatever waits for the game raises DATA_LOSS.
    """

    game: Game
    """The latest whole view."""

    def __init__(
        self, services: Services, stream: GameStream, options: PlayRequest, seat: CheckedSeat
    ) -> None:
        self.entries: list[Entry] = []
        """The log so far, from its first entry."""
        self.presence = Presence()
        """Who is connected, with `include_presence`."""
        self.restarts = 0
        """How often the server's log turned out not to be the one followed so far."""
        self._services = services
        self._calls = services.game
        self._stream = stream
        self._options = options
        self._seat = seat
        self._latest_receipt: list[Receipt] = []
        self._changed = asyncio.Event()

    @property
    def receipts(self) -> list[Receipt]:
        """The receipt for joining, then the latest one kept, such as that for the last entry."""
        joining = self._seat.joining_receipt
        return [joining.receipt, *self._latest_receipt] if joining else self._latest_receipt

    @property
    def proof(self) -> Proof:
        """Its `receipts` are all that `verify` needs of this player, and its `file` holds them."""
        return self._seat.proof

    @property
    def entropy(self) -> bytes:
        """This player's share of the draws. Empty if the seat had been taken earlier."""
        return self._seat.entropy

    @property
    def made_elsewhere(self) -> list[int]:
        """The versions of the entries in this player's name that this device did not ask for."""
        return self._seat.made_elsewhere

    @property
    def is_pledged_elsewhere(self) -> bool:
        """Whether the game waits for another device, which alone can join."""
        return self._seat.is_pledged_elsewhere

    async def __aenter__(self) -> Self:
        """Returns once the seat has joined, or has pledged and waits for the others."""
        game_id, include_text = self._options.game_id, self._options.include_text
        self.game = (await self._calls.get_game(game_id=game_id, include_text=include_text)).game
        await self._seat.begin(self.game)
        self._follower = asyncio.create_task(self._follow())
        self._follower.add_done_callback(lambda _: self._changed.set())
        try:
            await self.wait_until(lambda: self._seat.is_taken)
        except BaseException:
            await self.__aexit__()
            raise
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
            request.action_index, chosen = action, game.legal_actions[action : action + 1]
        else:
            request.action.CopyFrom(action)
            chosen = [action]
        self._seat.intend(request.request_id, chosen)
        try:
            return await self._act_on_stream(request) or await self._act_by_call(request)
        except CallError as error:
            if error.code is not StatusCode.ABORTED:
                raise
        await self._look_again()
        return None

    async def draft(self, game: Game) -> Draft:
        """An empty draft on a view in which this player is to act. ABORTED if that is stale."""
        return await Draft.begin(self._services, game, self._options.include_text)

    async def submit(self, draft: Draft) -> list[Entry] | None:
        """Makes all the draft's actions, exactly once. None if the game had moved on."""
        self._seat.intend(draft.request_id, draft.actions)
        try:
            reply = await self._calls.submit_actions(
                game_id=draft.start.id,
                expected_version=draft.start.version,
                expected_hash=draft.start.hash,
                request_id=draft.request_id,
                actions=draft.actions,
                include_text=self._options.include_text,
                include_payload=self._options.include_payload,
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
        self._seat.intend_to_resign()
        reply = await self._calls.resign_game(
            game_id=self.game.id, include_text=self._options.include_text
        )
        self._see(reply.game)

    async def keep_receipt(self) -> Receipt:
        """Gets a receipt for the latest view, and keeps it in `receipts`."""
        witness = self._seat.witness
        while True:
            await self.wait_until(lambda: witness.is_level and witness.log.version > 0)
            head = witness.log.hash
            if kept := await self._seat.keep_latest_receipt():
                self._latest_receipt = [kept.receipt]
                return kept.receipt
            if self._follower.done():
                raise CallError(StatusCode.DATA_LOSS, "The server has lost the game's end.")
            await self._moved_on_from(head)

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        """Waits until `condition()` holds of this session, or the game's stream has ended."""
        while True:
            if alarm := self._seat.alarm:
                raise alarm
            if condition():
                return None
            if self._follower.done():
                return self._follower.result()
            self._changed.clear()
            await self._changed.wait()

    async def _moved_on_from(self, head: bytes) -> None:
        await self.wait_until(lambda: self._seat.witness.log.hash != head)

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
        digest = request_digest(request.request_id)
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
            include_text=self._options.include_text,
            include_payload=self._options.include_payload,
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
            game_id=self.game.id, include_text=self._options.include_text
        )
        if self.game is before:
            # Nothing raced this reply, so even an older version is the truth, as after a restore.
            self.game = reply.game
        self._see(reply.game)

    async def _follow(self) -> None:
        connection = 0
        async with aclosing(self._stream.updates()) as updates:
            async for update in updates:
                is_first = bool(update.game) and connection != self._stream.connections
                await self._check(update, is_first)
                self._apply(update)
                if update.game and is_first:
                    connection = self._stream.connections
                    # A restore may have lost what only a reply had told us.
                    if update.game.version < self.game.version:
                        await self._look_again()
        if not self.game.HasField("result"):
            raise CallError(StatusCode.DATA_LOSS, "The game's stream ended without a result.")

    async def _check(self, update: Update, is_first: bool) -> None:
        if update.restarted:
            self._seat.start_again()
        if update.entry:
            await self._seat.take_entry(update.entry)
            if not self._options.include_payload:
                update.entry.ClearField("payload")
        if update.game:
            await self._seat.take_view(update.game, is_first=is_first)

    def _apply(self, update: Update) -> None:
        if update.restarted:
            self.restarts += 1
            self.entries.clear()
            self._latest_receipt = []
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
        self._seat.saw(game)
        if game.version >= self.game.version:
            self.game = game
            self._changed.set()
