"""A guest who plays in JSON over HTTP, as a browser does."""

from collections.abc import AsyncIterator

from msgspec import Raw, Struct, json

from brewhouse.client import CallError
from brewhouse.client.errors import no_answer
from brewhouse.client.over_http import HttpTransport
from brewhouse_cli.load.seat import CALL_SECONDS, GAME_SERVICE, RefusedError, Seat, Target


class _Entry(Struct):
    version: int
    hash: bytes


class _View(Struct, rename="camel"):
    version: int
    hash: bytes = b""
    legal_actions: list[Raw] = []
    result: dict[str, Raw] | None = None


class _Update(Struct):
    """What a seat reads of a stream's message, or of a move's reply."""

    entry: _Entry | None = None
    game: _View | None = None


class JsonSeat(Seat):
    """Acts with SubmitAction, and listens with WatchGame. Bytes are counted after unzipping."""

    def __init__(self, target: Target) -> None:
        super().__init__(HttpTransport(target.server, CALL_SECONDS, None))
        self._server = target.server
        self._json = HttpTransport(target.server, CALL_SECONDS, None, encoding="json")
        self._updates: AsyncIterator[bytes] | None = None

    async def act(self, index: int) -> None:
        action = {
            "gameId": self.game_id,
            "expectedVersion": self.version,
            "expectedHash": self.hash,
            "requestId": str(self.version),
            "actionIndex": index,
        }
        path = GAME_SERVICE + "SubmitAction"
        try:
            reply = await self._json.unary(path, json.encode(action), self._token)
        except CallError as error:
            raise RefusedError.like(error) from None
        self._take_in(reply)

    async def read(self) -> None:
        if self._updates is None or (update := await anext(self._updates, None)) is None:
            raise no_answer(self._server, "no stream is open")
        if game := self._take_in(update).game:
            self.version, self.hash, self.choices = game.version, game.hash, len(game.legal_actions)
            self.over = game.result is not None

    async def close(self) -> None:
        await super().close()
        await self._json.close()

    def _take_in(self, message: bytes) -> _Update:
        self.received_bytes += len(message)
        update = json.decode(message, type=_Update)
        if entry := update.entry:
            self._last_entry = entry.version, entry.hash
        return update

    async def _open(self, after_version: int) -> None:
        watch = {"gameId": self.game_id, "afterVersion": after_version, "changesOnly": True}
        path = GAME_SERVICE + "WatchGame"
        self._updates = self._json.stream(path, json.encode(watch), self._token)

    def _hang_up(self) -> None:
        # The event loop closes a generator that is let go, and with it the connection.
        self._updates = None
