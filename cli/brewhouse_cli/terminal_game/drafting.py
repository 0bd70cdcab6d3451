"""Asks a person what to do, an action at a time, until they send their draft."""

import asyncio

from rich.table import Table

from brewhouse.client import CallError, Draft, GameSession
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import ActionEffect, Game
from brewhouse_cli.terminal_game.keyboard import Keyboard
from brewhouse_cli.terminal_game.menu import Item, menu_for
from brewhouse_cli.terminal_game.pieces import sentence
from brewhouse_cli.terminal_game.saved_draft import SavedDraft
from brewhouse_cli.terminal_game.screen import Screen

_SLOW_SECONDS = 2
_HELP = """\
Each turn, place one die. You may also brew one Potion and drink one.
A die in a Forest takes the space's reward. At the end of a round, whoever has the
most dice on top in a Forest claims it. Forests, Potions and Creatures score.
Nothing is sent until you choose an action marked *, which can't be undone.

  a number  choose from the menu      board   show the table again
  back      go up one menu            cards   explain the cards in play
  undo      take back an action       redo    make it again
  resign    give up the game          quit    leave without resigning
  hint      ask the expert, if you are playing against bots alone"""


class LeftError(Exception):
    """The person has left, and the game is not over."""


class Drafting:
    def __init__(
        self,
        session: GameSession,
        screen: Screen,
        keyboard: Keyboard,
        saved: SavedDraft,
        confirm: bool,
    ) -> None:
        self._session = session
        self._screen = screen
        self._saved = saved
        self._confirm = confirm
        self._keyboard = keyboard

    async def choose(self, game: Game) -> Draft | None:
        """A draft to send, or None after resigning."""
        draft = await self._session.draft(game)
        for action in self._saved.actions_for(game):
            if action not in draft.game.legal_actions or draft.final:
                break
            await self._add(draft, action)
        while not draft.final or not await self._is_meant(draft):
            if not await self._step(draft):
                return None
            if not draft.final:
                self._saved.save(draft)
        return draft

    async def _add(self, draft: Draft, action: Action | int) -> None:
        patience = asyncio.get_running_loop().call_later(
            _SLOW_SECONDS, self._screen.say, "Waiting for the server. Your draft is kept.", "dim"
        )
        try:
            await draft.add(action)
        finally:
            patience.cancel()
        if not draft.final:
            self._tell(draft.preview.effects[-1], "Not sent yet")

    async def _is_meant(self, draft: Draft) -> bool:
        """Asks about a final action, and undoes one that is not."""
        if not self._confirm:
            return True
        self._tell(draft.preview.effects[-1], "If you go on")
        while True:
            answer = await self._ask("This can't be undone. Type 1 to go on, or undo")
            if answer in ("1", "y", "yes"):
                return True
            if answer in ("u", "undo", "b", "back", "n", "no"):
                return not draft.undo()
            self._explain(answer, draft.game)

    async def _step(self, draft: Draft) -> bool:
        """Takes the draft one action on or back. False after resigning."""
        self._screen.say(draft.game.prompt.text + _time_left(draft), "bold")
        menu = top = menu_for(draft.game)
        self._keyboard.forget_typing()
        while True:
            self._show_menu(menu, draft)
            other = "back" if menu is not top else "undo or help" if draft.actions else "help"
            match answer := await self._ask(f"Choose 1 to {len(menu)}, or type {other}"):
                case "resign":
                    if await self._ask("Give up this game? Type yes") in ("y", "yes"):
                        await self._session.resign()
                        return False
                case "b" | "back":
                    menu = top
                case "hint":
                    menu = await self._hints(draft) or menu
                case "u" | "undo" | "r" | "redo":
                    if draft.undo() if answer.startswith("u") else draft.redo():
                        self._screen.show_board(draft.game)
                        return True
                    self._screen.say("There is no such step in what you haven't sent.", "red")
                case _ if answer in map(str, range(1, len(menu) + 1)):
                    chosen = menu[int(answer) - 1].leads_to
                    if isinstance(chosen, int):
                        await self._add(draft, chosen)
                        return True
                    menu = chosen
                case _:
                    self._explain(answer, draft.game)

    async def _hints(self, draft: Draft) -> tuple[Item, ...]:
        try:
            suggestions = await draft.hint()
        except CallError as error:
            self._screen.say(str(error), "red")
            return ()
        self._screen.say("The expert suggests, with your chance of winning after each:", "bold")
        legal = list(draft.game.legal_actions)
        return tuple(
            Item(f"{one.label.text} ({one.win_chance:.0%})", legal.index(one.action))
            for one in suggestions
        )

    def _tell(self, effect: ActionEffect, heading: str) -> None:
        lines = [line.text for line in effect.lines]
        for change in effect.forests:
            forest = self._screen.ruleset.forests[change.forest - 1].name
            holder = f"Seat {change.after + 1}" if change.HasField("after") else "Nobody"
            lines.append(f"{holder} then controls {forest}.")
        for score in effect.scores:
            lines.append(f"Seat {score.seat + 1} goes from {score.before} to {score.after} VP.")
        if effect.draws:
            lines.append("Dice are rolled, or a card is turned up.")
        self._screen.say(f"{heading}:", "dim")
        for line in lines:
            self._screen.say(f"  {line}", "dim")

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

    def _show_menu(self, menu: tuple[Item, ...], draft: Draft) -> None:
        rows = Table.grid(padding=(0, 1))
        rows.add_column(justify="right", min_width=3, style="bold")
        for number, item in enumerate(menu, start=1):
            final = isinstance(item.leads_to, int) and item.leads_to in draft.preview.final_indexes
            rows.add_row(
                str(number), "*" if final else " ", sentence(item.label, self._screen.names)
            )
        self._screen.console.print(rows)

    async def _ask(self, question: str) -> str:
        self._screen.console.print(f"{question}: ", end="")
        answer = await self._keyboard.line()
        if answer is None or not self._keyboard.echoes:
            self._screen.console.line()
        if answer is None or answer.lower() in ("q", "quit", "exit"):
            raise LeftError
        return answer.lower()


def _time_left(draft: Draft) -> str:
    """To follow a prompt."""
    if draft.seconds_left is None:
        return ""
    minutes, seconds = divmod(int(draft.seconds_left), 60)
    return f" {minutes}:{seconds:02} left."
