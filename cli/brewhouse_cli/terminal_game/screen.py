"""Shows one game: its log as it grows, its board, and its result."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from rich import box
from rich.console import Console
from rich.table import Table

from brewhouse.client import Client
from brewhouse.v1.game_pb2 import Game
from brewhouse.v1.log_pb2 import Entry
from brewhouse.v1.ruleset_pb2 import Ruleset
from brewhouse_cli.accounts import bot_name, display_names
from brewhouse_cli.scores import SOURCES
from brewhouse_cli.terminal_game.board import render_board, render_cards
from brewhouse_cli.terminal_game.pieces import seat_name, sentence


def new_console() -> Console:
    """One that finds no markup or emoji codes in what it prints, since names can hold them."""
    return Console(markup=False, emoji=False, highlight=False)


@dataclass(frozen=True)
class Screen:
    console: Console
    ruleset: Ruleset
    names: list[str]

    @classmethod
    async def of(cls, console: Console, client: Client, game: Game) -> Self:
        ruleset = (await client.game.get_ruleset(hash=game.ruleset_hash)).ruleset
        known = await display_names(client, (seat.player_id for seat in game.seats))
        names = [
            bot_name(seat.bot_level) if seat.bot_level else known.get(seat.player_id, "Player")
            for seat in game.seats
        ]
        apart = [
            f"{each} {n}" if names.count(each) > 1 else each for n, each in enumerate(names, 1)
        ]
        return cls(console, ruleset, apart)

    def say(self, text: str, style: str = "") -> None:
        self.console.print(sentence(text, self.names), style=style)

    def tell(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            for line in entry.lines:
                self.say(line.text)

    def show_board(self, game: Game) -> None:
        your_seat = game.your_seat if game.HasField("your_seat") else None
        board = render_board(game.board, self.ruleset, self.names, game.hands, your_seat)
        self.console.line()
        self.console.print(board)
        self.console.line()

    def show_cards(self, game: Game) -> None:
        self.console.print(render_cards(game.board, self.ruleset, self.names))

    def show_result(self, game: Game) -> None:
        if not game.result.standings:
            return
        table = Table("Place", "Player", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for title in (*SOURCES, "total"):
            table.add_column(title.title(), justify="right", no_wrap=True)
        for standing in game.result.standings:
            points = [getattr(standing.score_by_source, source) for source in SOURCES]
            name = seat_name(self.names, standing.seat)
            table.add_row(str(standing.rank), name, *map(str, points), str(standing.score))
        self.console.print(table)
