"""One guest of a load, with a connection of its own."""

import secrets
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

from brewhouse.client import CallError, Credential
from brewhouse.client.caller import Caller
from brewhouse.client.services import Services
from brewhouse.client.transport import Transport

CALL_SECONDS = 15
ENTROPY_BYTES = 16
GAME_SERVICE = "/brewhouse.v1.GameService/"

_CHECK_SECONDS = 30


class Target(NamedTuple):
    server: str
    grpc_address: str


class SeenEntry(NamedTuple):
    """Its hash covers every entry before it, so a log that has this one has them all."""

    game_id: str
    version: int
    hash: bytes


class RefusedError(CallError):
    """An action failed, and the stream is as it was."""

    @classmethod
    def like(cls, error: CallError) -> Self:
        return cls(
            error.code, str(error), error.reason, retry_after_seconds=error.retry_after_seconds
        )


class Seat(ABC):
    """It reads no more of a view than it needs to move, so that the load costs little to make.

    Nothing is retried here: every failure is a CallError, for the load to count.
    """

    def __init__(self, transport: Transport) -> None:
        self._caller = Caller(transport, None, None, retry_seconds=0)
        self.api = Services(self._caller)
        self.game_id = ""
        self.version = 0
        self.hash = b""
        self.choices = 0
        """How many legal actions the latest view has."""
        self.over = False
        self.received_bytes = 0
        self._last_entry: tuple[int, bytes] | None = None
        self._seen: list[SeenEntry] = []

    @property
    def _token(self) -> str:
        credential = self._caller.credential
        return credential.access_token if credential else ""

    async def sign_in(self) -> None:
        reply = await self.api.player.create_guest(display_name="Load")
        self._caller.adopt(Credential(reply.access_token, reply.refresh_token, reply.player.id))

    async def join(self, game_id: str) -> None:
        """Takes the seat, and follows the game."""
        entropy = secrets.token_bytes(ENTROPY_BYTES)
        reply = await self.api.game.join_game(game_id=game_id, entropy=entropy)
        self.received_bytes += reply.ByteSize()
        await self.follow(game_id, reply.game.version)

    async def resume(self, game_id: str) -> None:
        """Follows the game again. The call before that also refreshes a token that has run out."""
        reply = await self.api.game.get_game(game_id=game_id)
        await self.follow(game_id, reply.game.version)

    async def follow(self, game_id: str, after_version: int) -> None:
        """Opens the game's stream, in place of any earlier one."""
        self._turn_to(game_id)
        await self._open(after_version)

    def take_seen_entries(self) -> list[SeenEntry]:
        """The last entry that was acknowledged during each of its streams."""
        self._keep_last_entry()
        seen, self._seen = self._seen, []
        return seen

    async def is_in_log(self, seen: SeenEntry) -> bool:
        """This call alone waits out a failure."""
        self._caller.retry_seconds = _CHECK_SECONDS
        try:
            reply = await self.api.game.get_receipt(game_id=seen.game_id, version=seen.version)
        except CallError as error:
            if error.reason not in ("NO_SUCH_VERSION", "GAME_NOT_FOUND"):
                raise
            return False
        finally:
            self._caller.retry_seconds = 0
        return reply.receipt.hash == seen.hash

    async def close(self) -> None:
        self._hang_up()
        await self._caller.transport.close()

    @abstractmethod
    async def act(self, index: int) -> None:
        """Sends one of the latest view's legal actions."""

    @abstractmethod
    async def read(self) -> None:
        """Takes in the stream's next message."""

    def _turn_to(self, game_id: str) -> None:
        self._hang_up()
        self._keep_last_entry()
        self.game_id, self.version, self.choices, self.over = game_id, 0, 0, False

    def _keep_last_entry(self) -> None:
        if self._last_entry:
            self._seen.append(SeenEntry(self.game_id, *self._last_entry))
            self._last_entry = None

    @abstractmethod
    async def _open(self, after_version: int) -> None: ...

    @abstractmethod
    def _hang_up(self) -> None: ...
