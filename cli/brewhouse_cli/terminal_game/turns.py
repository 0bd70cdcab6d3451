"""A person's side of a game: show what happened, ask what to do, and do it."""

import asyncio
from collections.abc import Awaitable, Callable

from grpc import StatusCode
from rich.table import Table

from brewhouse.client import CallError, GameSession
from brewhouse.v1.game_pb2 import PHASE_JOINING, Game
from brewhouse_cli.terminal_game.keyboard import Keyboard
from brewhouse_cli.terminal_game.menu import Item, menu_for
from brewhouse_cli.terminal_game.pieces import sentence
from brewhouse_cli.terminal_game.screen import Screen

_HELP = """\
Each turn, place one die. You may also brew one Potion and drink one.
A die in a Forest takes the space's reward. At the end of a round, whoever has the
most dice on top in a Forest claims it. Forests, Potions and Creatures score.

  a number  choose from the menu      board   show the table again
  back      go up one menu            cards   explain the cards in play
  resign    give up the game          quit    leave without resigning"""
# On coming back to a game, this many of its latest entries are told again.
_RECAP_ENTRIES = 5


class LeftError(Exception):
    """The person has left, and the game is not over."""


class Turns:
    def __init__(
        self, session: GameSession, screen: Screen, after_action: Callable[[], Awaitable[object]]
    ) -> None:
        self._session = session
        self._screen = screen
        self._after_action = after_action
        self._keyboard = Keyboard()
        self._told = max(0, session.game.version - _RECAP_ENTRIES)
        self._restarts = session.restarts
        self._drawn_turn = 0
        self._awaited_turn = 0

    async def play(self) -> None:
        """Until the game is over, or the person has no more part in it."""
        if self._session.game.phase == PHASE_JOINING:
            self._screen.say("Waiting for the others to join.", "dim")
        while game := await self._next_turn():
            self._present(game)
            index = await self._choose_unless_overtaken(game)
            if index is not None:
                await self._act(game, index)
            await self._after_action()

    async def _next_turn(self) -> Game | None:
        """Tells the others' moves as they come, until this person is to act."""
        session = self._session
        while True:
            if session.restarts != self._restarts:
                self._restarts = session.restarts
                self._screen.say("The server has gone back to a backup. Here is the game again.")
                self._told = self._drawn_turn = 0
            if len(session.entries) > self._told:
                self._screen.tell(session.entries[self._told :])
                self._told = len(session.entries)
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
        clock = ""
        if game.clocks.deadline_time_ms:
            left = max(0, game.clocks.deadline_time_ms - game.server_time_ms) // 1000
            clock = f" {left // 60}:{left % 60:02} left."
        self._screen.say(game.prompt.text + clock, "bold")

    async def _choose_unless_overtaken(self, game: Game) -> int | None:
        session = self._session
        choosing = asyncio.ensure_future(self._choose(game))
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

    async def _choose(self, game: Game) -> int | None:
        """An index into the legal actions, or None after resigning."""
        menu = top = menu_for(game)
        self._keyboard.forget_typing()
        while True:
            self._show_menu(menu)
            other = "help" if menu is top else "back"
            answer = await self._ask(f"Choose 1 to {len(menu)}, or type {other}")
            if answer == "resign":
                if await self._ask("Give up this game? Type yes") in ("y", "yes"):
                    await self._session.resign()
                    return None
            elif answer in ("b", "back"):
                menu = top
            elif answer in map(str, range(1, len(menu) + 1)):
                chosen = menu[int(answer) - 1].leads_to
                if isinstance(chosen, int):
                    return chosen
                menu = chosen
            else:
                self._explain(answer, game)

    def _explain(self, answer: str, game: Game) -> None:
        match answer:
            case "board":
                self._screen.show_board(game)
            case "cards":
                self._screen.show_cards(game)
            case "help" | "h" | "?":
                self._screen.console.print(_HELP)
            case _:
                self._screen.say("That is not on the menu.", "red")

    def _show_menu(self, menu: tuple[Item, ...]) -> None:
        rows = Table.grid(padding=(0, 2))
        rows.add_column(justify="right", min_width=3, style="bold")
        for number, item in enumerate(menu, start=1):
            rows.add_row(str(number), sentence(item.label, self._screen.names))
        self._screen.console.print(rows)

    async def _ask(self, question: str) -> str:
        self._screen.console.print(f"{question}: ", end="")
        answer = await self._keyboard.line()
        if answer is None or not self._keyboard.echoes:
            self._screen.console.line()
        if answer is None or answer.lower() in ("q", "quit", "exit"):
            raise LeftError
        return answer.lower()

    async def _act(self, game: Game, index: int) -> None:
        try:
            await self._session.act(game, index)
        except CallError as error:
            # Such as a clock that ran out just now. The next view shows what can still be done.
            if error.code is not StatusCode.FAILED_PRECONDITION:
                raise
            self._screen.say(str(error), "red")
