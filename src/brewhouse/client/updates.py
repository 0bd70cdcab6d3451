"""Follows one game through broken streams, and keeps a whole view of it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from grpc import StatusCode

from brewhouse.boards import merge_board
from brewhouse.client.caller import Caller
from brewhouse.client.errors import CallError
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.v1.game_pb2 import Game, PlayRequest, PlayResponse, Presence, Refusal
from brewhouse.v1.log_pb2 import Entry

_WATCH_PATH = "/brewhouse.v1.GameService/WatchGame"
_PLAY_PATH = "/brewhouse.v1.GameService/Play"
_REPLACED_FIELDS = ("legal_actions", "hands", "clocks", "action_labels", "prompt")


@dataclass(frozen=True, slots=True)
class Update:
    """One step of a game, as it is followed."""

    entry: Entry | None = None
    """The next entry of the log."""
    game: Game | None = None
    """A whole view, whenever the stream has caught up."""
    presence: Presence | None = None
    """Who is connected, if that was asked for."""
    restarted: bool = False
    """The server's log is no longer the one followed so far, as after a restore from a backup.
    Forget the earlier updates: the next entry is the first."""


def merge_game(old: Game, partial: Game) -> Game:
    """The whole view that a partial one stands for. Neither argument is changed."""
    game = Game()
    game.CopyFrom(old)
    for name in _REPLACED_FIELDS:
        game.ClearField(name)  # type: ignore[arg-type]
    game.MergeFrom(partial)
    game.partial = False
    if partial.HasField("board"):
        # MergeFrom has appended the board's parts, where they should replace the old ones.
        game.board.CopyFrom(old.board)
        merge_board(game.board, partial.board)
    return game


class GameStream:
    """WatchGame, or with `playing` and native gRPC, Play.

    Play's first request and updates have the fields and numbers of WatchGame's, so the messages
    of Play serve for both.
    """

    def __init__(
        self, caller: Caller, first_request: PlayRequest, *, playing: bool = False
    ) -> None:
        self.connections = 0
        self._caller = caller
        self._first_request = first_request
        self._playing = playing
        self._requests: asyncio.Queue[bytes | None] | None = None
        self._answers: dict[int, tuple[str, asyncio.Future[Entry | Refusal | None]]] = {}

    async def updates(self) -> AsyncGenerator[Update, None]:
        while True:
            try:
                async with aclosing(self._caller.resuming(self._open)) as updates:
                    async for update in updates:
                        if update.entry or update.game or update.presence:
                            yield update
                return
            except CallError as error:
                if (
                    error.code is not StatusCode.OUT_OF_RANGE
                    or not self._first_request.after_version
                ):
                    raise
            self._first_request.after_version = 0
            self._first_request.after_hash = b""
            yield Update(restarted=True)

    async def send(self, action: PlayRequest, timeout_seconds: float) -> Entry | Refusal | None:
        """The action's refusal, or the entry that took its version, whoever made that.

        None if there is no Play stream just now, or if it gave no answer.
        """
        version = action.expected_version + 1
        if self._requests is None or version in self._answers:
            return None
        answer: asyncio.Future[Entry | Refusal | None] = asyncio.Future()
        self._answers[version] = (action.request_id, answer)
        self._requests.put_nowait(action.SerializeToString())
        try:
            return await asyncio.wait_for(answer, timeout_seconds)
        except TimeoutError:
            return None
        finally:
            del self._answers[version]

    async def _open(self, token: str) -> AsyncGenerator[Update, None]:
        self.connections += 1
        transport = self._caller.transport
        first_request = self._first_request.SerializeToString()
        if self._playing and isinstance(transport, GrpcTransport):
            self._requests = asyncio.Queue()
            self._requests.put_nowait(first_request)
            replies = transport.duplex(_PLAY_PATH, self._requests, token)
        else:
            replies = transport.stream(_WATCH_PATH, first_request, token)
        view = Game()
        try:
            async for reply in replies:
                response = PlayResponse.FromString(reply)
                self._answer(response)
                update = self._advance(response, view)
                view = update.game or view
                yield update
        finally:
            self._requests = None
            for _, answer in self._answers.values():
                if not answer.done():
                    answer.set_result(None)
            await replies.aclose()

    def _answer(self, response: PlayResponse) -> None:
        for version, (request_id, answer) in self._answers.items():
            if answer.done():
                continue
            if response.refusal.request_id == request_id:
                answer.set_result(response.refusal)
            elif response.entry.version == version:
                answer.set_result(response.entry)

    def _advance(self, response: PlayResponse, view: Game) -> Update:
        if response.repeated_request_id:
            return Update()
        entry = response.entry if response.HasField("entry") else None
        if entry:
            self._first_request.after_version = entry.version
            self._first_request.after_hash = entry.hash
        game = response.game if response.HasField("game") else None
        if game and game.partial:
            game = merge_game(view, game)
        return Update(entry, game, response.presence if response.HasField("presence") else None)
