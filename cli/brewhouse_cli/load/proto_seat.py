"""What the seats that speak protobuf share."""

import secrets
from abc import abstractmethod

from brewhouse.client.errors import code_numbered
from brewhouse.v1.game_pb2 import PlayRequest, PlayResponse
from brewhouse_cli.load.seat import ENTROPY_BYTES, RefusedError, Seat

_FIRST_VERSION = 1


class ProtoSeat(Seat):
    """WatchGame's messages have the same encoding as Play's, so this reads and opens either."""

    async def read(self) -> None:
        data = await self._next_message()
        self.received_bytes += len(data)
        update = PlayResponse.FromString(data)
        game, entry = update.game, update.entry
        if entry.version:
            self._last_entry = entry.version, entry.hash
        if version := game.version:
            self.version, self.hash, self.choices = version, game.hash, len(game.legal_actions)
            self.over = game.HasField("result")
        elif update.HasField("refusal"):
            status = update.refusal.status
            raise RefusedError(code_numbered(status.code), status.message, status.reason)

    def _first_request(self, after_version: int, entropy: bytes = b"") -> bytes:
        first_request = PlayRequest(
            game_id=self.game_id, after_version=after_version, changes_only=True, entropy=entropy
        )
        return first_request.SerializeToString()

    @abstractmethod
    async def _next_message(self) -> bytes: ...


class PlayingSeat(ProtoSeat):
    """Joins, acts and listens on one Play stream."""

    async def act(self, index: int) -> None:
        version = self.version
        action = PlayRequest(
            expected_version=version,
            expected_hash=self.hash,
            request_id=str(version),
            action_index=index,
        )
        await self._write(action.SerializeToString())

    async def join(self, game_id: str) -> None:
        if game_id == self.game_id:
            # The first try may have met a token that had run out, which only a call refreshes.
            await super().join(game_id)
            return
        self._turn_to(game_id)
        await self._play(self._first_request(_FIRST_VERSION, secrets.token_bytes(ENTROPY_BYTES)))

    async def _open(self, after_version: int) -> None:
        await self._play(self._first_request(after_version))

    @abstractmethod
    async def _play(self, first_request: bytes) -> None: ...

    @abstractmethod
    async def _write(self, request: bytes) -> None: ...
