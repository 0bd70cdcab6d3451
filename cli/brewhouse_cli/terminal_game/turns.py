"""A person's side of a game: show what happened, ask what to do, and do it."""

import asyncio

from grpc import StatusCode

from brewhouse.client import CallError, Draft, GameSession
from brewhouse.v1.game_pb2 import PHASE_JOINING, Game
from brewhouse_cli.terminal_game.drafting import Drafting
from brewhouse_cli.terminal_game.screen import Screen

# On coming back to a game, this many of its latest entries are told again.
_RECAP_ENTRIES = 5
_RESTORED = "The server has gone back to a backup. This game now counts for nothing."


class Turns:
    def __init__(
        self,
        session: GameSession,
        screen: Screen,
        drafting: Drafting,
    ) -> None:
        self._session = session
        self._screen = screen
        self._drafting = drafting
        self._told = max(0, session.game.version - _RECAP_ENTRIES)
        self._flagged = 0
        self._restarts = session.restarts
        self._drawn_turn = 0
        self._awaited_turn = 0

    async def play(self) -> None:
        """Until the game is over, or the person has no more part in it."""
        if self._session.game.restored:
            self._screen.say(_RESTORED)
        if self._session.is_pledged_elsewhere:
            self._screen.say("You began to join on another device, and only that one can go on.")
        elif self._session.game.phase == PHASE_JOINING:
            self._screen.say("Waiting for the others to join.", "dim")
        while game := await self._next_turn():
            self._present(game)
            try:
                if draft := await self._choose_unless_overtaken(game):
                    await self._session.submit(draft)
            except CallError as error:
                # Such as a clock that ran out just now. The next view shows what can still be done.
                if error.code not in (StatusCode.FAILED_PRECONDITION, StatusCode.ABORTED):
                    raise
                self._screen.say(str(error), "red")
                await self._moved_on_from(game)
            await self._session.keep_receipt()

    async def _next_turn(self) -> Game | None:
        """Tells the others' moves as they come, until this person is to act."""
        session = self._session
        while True:
            if session.restarts != self._restarts:
                self._restarts = session.restarts
                self._told = self._drawn_turn = self._flagged = 0
                await session.wait_until(lambda: session.game.version > 0)
                self._screen.say(_RESTORED)
            if len(session.entries) > self._told:
                self._screen.tell(session.entries[self._told :])
                self._told = len(session.entries)
            if versions := session.made_elsewhere[self._flagged :]:
                self._flagged += len(versions)
                which = ", ".join(map(str, versions))
                self._screen.say(
                    f"In your name, but made on another device: version {which}.", "bold"
                )
            game = session.game
            if game.version and len(session.entries) >= game.version:
                if game.HasField("result") or game.seats[game.your_seat].departure_reason:
                    return None
                if game.legal_actions:
                    return game
                self._say_who_is_awaited(game)
            await self._next_change()

    def _say_who_is_awaited(self, game: Game) -> None:
        turn = game.board.turn
        if turn.number != self._awaited_turn and game.seats[turn.seat_to_act].player_id:
            self._awaited_turn = turn.number
            self._screen.say(f"Waiting for Seat {turn.seat_to_act + 1}.", "dim")

    async def _moved_on_from(self, game: Game) -> None:
        await self._session.wait_until(lambda: self._session.game.hash != game.hash)

    async def _next_change(self) -> None:
        seen = self._progress()
        await self._session.wait_until(lambda: self._progress() != seen)

    def _progress(self) -> tuple[int, int, int]:
        return self._session.restarts, len(self._session.entries), self._session.game.version

    def _present(self, game: Game) -> None:
        """The board is drawn once a turn, and again when a Potion has been turned up."""
        turn = game.board.turn
        if turn.number != self._drawn_turn or game.board.market.revealed:
            self._drawn_turn = turn.number
            self._screen.show_board(game)
        if game.clocks.time_called:
            self._screen.say("Time is called, so this lap of turns is the last.", "bold")

    async def _choose_unless_overtaken(self, game: Game) -> Draft | None:
        session = self._session
        choosing = asyncio.ensure_future(self._drafting.choose(game))
        shown = (self._restarts, game.version)
        overtaken = asyncio.ensure_future(
            session.wait_until(lambda: (session.restarts, session.game.version) != shown)
        )
        try:
            await asyncio.wait((choosing, overtaken), return_when=asyncio.FIRST_COMPLETED)
            if choosing.done():
                return choosing.result()
            self._screen.console.line()
            return overtaken.result()
        finally:
            choosing.cancel()
            overtaken.cancel()
            await asyncio.gather(choosing, overtaken, return_exceptions=True)
