import io
import random

import pytest
from rich.cells import cell_len
from rich.console import Console

from brewhouse import rules, text, wire
from brewhouse.bots import SeededChance
from brewhouse.v1.game_pb2 import Game
from brewhouse_cli.terminal_game import render_board
from brewhouse_cli.terminal_game.board import render_cards
from brewhouse_cli.terminal_game.menu import menu_for
from brewhouse_cli.terminal_game.pieces import sentence

NAMES = ["Ada", "[bold]Bo[/] :smile:", "\x1b[2JCy", "ディー" * 20]


def positions(ruleset_name):
    """Every state of one random game of four."""
    state = rules.new_state(rules.builtin_rulesets()[ruleset_name], 4, characters=True)
    chance, chooser = SeededChance(1), random.Random(1)
    rules.set_up(state, chance)
    while not state.over:
        yield state
        rules.advance(state, chooser.choice(rules.legal_actions(state)), chance)
    yield state


def view_of(state):
    legal = rules.legal_actions(state)
    return Game(
        legal_actions=map(wire.encode_action, legal),
        action_labels=[text.action_label(state, action) for action in legal],
    )


def printed(renderable):
    console = Console(file=io.StringIO(), width=80, color_system=None)
    console.print(renderable)
    return console.file.getvalue()


@pytest.mark.parametrize("ruleset_name", ["standard", "tabletop"])
def test_every_die_and_card_is_drawn_within_80_columns(ruleset_name):
    ruleset = wire.encode_ruleset(rules.builtin_rulesets()[ruleset_name])
    for number, state in enumerate(positions(ruleset_name)):
        if number % 25 and not state.over:
            continue
        board = wire.encode_board(state)
        drawn = printed(render_board(board, ruleset, NAMES, [wire.encode_hand(state, 0)], 0))
        assert max(map(cell_len, drawn.splitlines())) <= 80
        if not state.over:
            assert [drawn.count(f"·{seat}") for seat in (1, 2, 3, 4)] == [4, 4, 4, 4]
        assert all(ruleset.potions[card - 1].name in drawn for card in board.market.potions)
        assert drawn.count("scorched") == sum(len(forest.scorched) for forest in board.forests)
        assert "[bold]Bo[/] :smile:" in drawn
        assert "\x1b" not in drawn + printed(render_cards(board, ruleset, NAMES))


def test_names_replace_seats_once():
    said = sentence("Swap Seat 1's leaf with Seat 2's.", ["Seat 2", "Bo"])
    assert said.plain == "Swap Seat 2's leaf with Bo's."


def test_a_menu_offers_each_legal_action_once_and_starts_short():
    folded = 0
    for state in positions("tabletop"):
        game = view_of(state)
        menu, offered = menu_for(game), []
        for item in menu:
            offered += [item] if isinstance(item.leads_to, int) else item.leads_to
            assert not item.label.startswith("…")
        assert sorted((item.leads_to, item.label) for item in offered) == [
            (index, label.text) for index, label in enumerate(game.action_labels)
        ]
        folded += len(menu) < len(game.legal_actions) / 3
    assert folded > 20


@pytest.mark.parametrize("ruleset_name", ["standard", "tabletop"])
def test_no_two_folded_items_of_a_menu_read_alike(ruleset_name):
    for state in positions(ruleset_name):
        folded = [item for item in menu_for(view_of(state)) if not isinstance(item.leads_to, int)]
        titles = [item.label.rpartition(" (")[0] for item in folded]
        assert len(set(titles)) == len(titles), titles
