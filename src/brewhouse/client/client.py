"""The client itself: a connection, a sign-in, and the ways into a game."""

import random
from collections.abc import AsyncGenerator, Callable
from pathlib import Path
from typing import Protocol, Self
from urllib.parse import urlsplit

from grpc import StatusCode

from brewhouse.client.caller import Caller
from brewhouse.client.credentials import Credential, CredentialFile
from brewhouse.client.errors import CallError
from brewhouse.client.fairness.keyring import Keyring
from brewhouse.client.fairness.proof import Proofs
from brewhouse.client.fairness.questions import Ask, say_no
from brewhouse.client.fairness.seat import CheckedSeat, Wishes
from brewhouse.client.feed import FeedUpdate, read_feed
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.client.over_http import HttpTransport
from brewhouse.client.services import Services
from brewhouse.client.session import GameSession
from brewhouse.client.transport import Transport
from brewhouse.client.updates import GameStream, Update
from brewhouse.errors import BrewhouseError
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game, PlayRequest
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.history_pb2 import WatchChangesRequest
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse.v1.matchmaking_pb2 import Ticket, TicketState
from brewhouse.v1.player_pb2 import Player


class _SignInReply(Protocol):
    access_token: str
    refresh_token: str

    @property
    def player(self) -> Player: ...


def server_url(text: str) -> str:
    """A gateway's address in one spelling. With no scheme it means plain HTTP."""
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        usable = url.scheme in {"http", "https"} and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or url.query or url.fragment or "@" in url.netloc or " " in text:
        raise BrewhouseError(f"{text!r} isn't a server's address, such as http://127.0.0.1:8080.")
    return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/')}"


def _at_random(game: Game) -> Action:
    return random.choice(game.legal_actions)


class Client(Services):
    """One device's connection to a gateway.

    Each service is an attribute, and each method takes its request's fields:
    `await client.game.get_game(game_id=...)`. Every failed call raises `CallError`.

    Args:
        server: The gateway's HTTP address, as `http://HOST:PORT` or `https://HOST`.
        grpc_address: Its gRPC address, as `HOST:PORT`. With one, every call goes there, and games
            use the Play stream. It has TLS if `server` does.
        credential: A sign-in from earlier, or an app's secret key.
        credential_file: Where each new sign-in and each refreshed one is saved.
        retry_seconds: How long to keep trying while the server is away or says to wait.
        timeout_seconds: How long to wait for the reply to one attempt.
        root_certificates: PEM certificates to trust instead of the usual ones.
        proof_folder: Where entropy and receipts are saved, so that a later run can open its pledge
            and check the game against what it saw. With none, they last as long as the client.
        key_file: Where the server's keys are saved, likewise.
    """

    def __init__(
        self,
        server: str,
        *,
        grpc_address: str | None = None,
        credential: Credential | None = None,
        credential_file: CredentialFile | None = None,
        retry_seconds: float = 60,
        timeout_seconds: float = 15,
        root_certificates: bytes | None = None,
        proof_folder: Path | None = None,
        key_file: Path | None = None,
    ) -> None:
        self.server = server_url(server)
        transport: Transport
        if grpc_address:
            tls = self.server.startswith("https:")
            transport = GrpcTransport(grpc_address, timeout_seconds, tls, root_certificates)
        else:
            transport = HttpTransport(self.server, timeout_seconds, root_certificates)
        self._caller = Caller(transport, credential, credential_file, retry_seconds)
        super().__init__(self._caller)
        self._proofs = Proofs(proof_folder)
        self._keyring = Keyring(self, key_file)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes the connection. The sign-in stays good."""
        await self._caller.transport.close()

    @property
    def credential(self) -> Credential | None:
        """The current tokens, which change at each refresh."""
        return self._caller.credential

    @property
    def player_id(self) -> str:
        """Who is signed in. Empty if no player is."""
        return self.credential.player_id if self.credential else ""

    def adopt(self, reply: _SignInReply) -> None:
        """Signs in with the reply to any of the sign-in calls."""
        self._caller.adopt(Credential(reply.access_token, reply.refresh_token, reply.player.id))

    async def sign_in_as_guest(self, display_name: str = "", *, app_id: str = "") -> Player:
        """Makes a new player, and signs in as it."""
        reply = await self.player.create_guest(display_name=display_name, app_id=app_id)
        self.adopt(reply)
        return reply.player

    async def wait_for_match(self, ticket: Ticket) -> str:
        """The id of the ticket's game. FAILED_PRECONDITION if the ticket ends without one."""
        if not ticket.game_id:
            async for reply in self.matchmaking.watch_ticket(ticket_id=ticket.id):
                ticket = reply.ticket
        if not ticket.game_id:
            state = TicketState.Name(ticket.state).removeprefix("TICKET_STATE_").lower()
            sentence = f"The ticket left the queue without a game ({state})."
            raise CallError(StatusCode.FAILED_PRECONDITION, sentence)
        return ticket.game_id

    def play(
        self,
        game_id: str,
        *,
        entropy: bytes | None = None,
        include_text: bool = False,
        include_payload: bool = False,
        include_presence: bool = False,
        pledge: bool | None = None,
        chosen: GameSettings | None = None,
        seat_count: int | None = None,
        ask: Ask = say_no,
    ) -> GameSession:
        """This player's seat, for `async with`.

        Args:
            entropy: By default, fresh and random.
            pledge: Whether to keep the entropy secret until the other seats have fixed theirs. The
                session must then stay open, or be opened again, to reveal it. By default it does so
                in a live game, and asks in a slow one.
            chosen: The settings that the player asked for, with `seat_count`. If the game differs,
                it asks before it joins.
            ask: Puts a `Question` to the player. By default every answer is no.
        """
        options = _first_request(game_id, include_text, include_payload, include_presence)
        first_request = _first_request(game_id, include_text, True, include_presence)
        stream = GameStream(self._caller, first_request, playing=True)
        wishes = Wishes(entropy, pledge, chosen, seat_count, ask)
        seat = CheckedSeat(self, self._keyring, self._proofs, self.player_id, wishes)
        return GameSession(self, stream, options, seat)

    async def kept_keys(self) -> list[PublicKey]:
        """The server's keys that this device trusts, for `verify`."""
        return await self._keyring.kept()

    async def play_out(
        self, game_id: str, choose: Callable[[Game], Action | int] = _at_random
    ) -> Game:
        """Joins a game, acts as `choose` says until it is over, and gives the last view."""
        async with self.play(game_id) as session:
            while game := await session.next_turn():
                await session.act(game, choose(game))
        return session.game

    def follow(
        self,
        game_id: str,
        *,
        after_version: int = 0,
        after_hash: bytes = b"",
        include_text: bool = False,
        include_payload: bool = False,
        include_presence: bool = False,
    ) -> AsyncGenerator[Update, None]:
        """Every entry of a game, once and in order, with whole views, until it ends."""
        first_request = _first_request(game_id, include_text, include_payload, include_presence)
        first_request.after_version, first_request.after_hash = after_version, after_hash
        return GameStream(self._caller, first_request).updates()

    def changes(
        self,
        *,
        after_cursor: str = "",
        player_id: str = "",
        tournament_id: str = "",
        app_id: str = "",
        from_start: bool = False,
        once: bool = False,
    ) -> AsyncGenerator[FeedUpdate, None]:
        """The feed of changes, with its rewinds. With `once` it ends when it has caught up."""
        request = WatchChangesRequest(
            after_cursor=after_cursor,
            player_id=player_id,
            tournament_id=tournament_id,
            app_id=app_id,
            from_start=from_start,
        )
        return read_feed(self, request, once=once)


def _first_request(game_id: str, text: bool, payload: bool, presence: bool) -> PlayRequest:
    return PlayRequest(
        game_id=game_id,
        include_text=text,
        include_payload=payload,
        include_presence=presence,
        changes_only=True,
    )
