"""Draws a board from a view and the ruleset's cards. It fits 80 columns."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brewhouse.v1.board_pb2 import Board, Hand
from brewhouse.v1.pieces_pb2 import Choice
from brewhouse.v1.ruleset_pb2 import Ruleset
from brewhouse_cli.plain_tables import plain
from brewhouse_cli.terminal_game import pieces
from brewhouse_cli.terminal_game.pieces import seat_name, series

_DIE_KINDS = {"leaf": "Forage", "water": "Element"}


def render_board(
    board: Board,
    ruleset: Ruleset,
    names: Sequence[str],
    hands: Iterable[Hand] = (),
    your_seat: int | None = None,
) -> RenderableType:
    """The whole table. `names` are by seat, and `hands` are those that may be seen."""
    if not board.turn.round:
        return Text("The game has not been dealt yet.")
    hand_of = {hand.seat: hand for hand in hands}
    time_of_day = "Night" if board.village.night else "Day"
    return Group(
        Rule(f"Round {board.turn.round} of {ruleset.rounds}", style="green"),
        _forests(board, ruleset, names),
        _heading(f"Village by {time_of_day}"),
        _village(board, ruleset),
        _heading(f"Potions ({board.market.deck_size} in the deck)"),
        _market(board, ruleset),
        _heading("Creatures"),
        _piles(board, ruleset),
        *(
            part
            for seat in board.seats
            for part in (
                _seat_heading(board, seat, ruleset, names, hand_of.get(seat.seat), your_seat),
                _holdings(seat, ruleset, hand_of.get(seat.seat)),
            )
        ),
    )


def render_cards(board: Board, ruleset: Ruleset, names: Sequence[str]) -> RenderableType:
    """What each seat's Character and active Creatures do, and how the game is scored."""
    rows = _rows()
    for seat in board.seats:
        held: list[Ruleset.CharacterCard | Ruleset.Creature] = [
            *(card for card in ruleset.characters if card.character == seat.character),
            *(ruleset.creatures[card - 1] for card in seat.creatures),
        ]
        for card in held:
            rows.add_row(seat_name(names, seat.seat), plain(card.name), plain(card.text.text))
    scoring = [plain(line.text) for line in ruleset.scoring]
    cards = rows if rows.row_count else Text("Nobody has a Creature yet.")
    return Group(_heading("Cards in play"), cards, _heading("Scoring"), *scoring)


def _heading(title: str | Text) -> Rule:
    text = Text(title, "bold") if isinstance(title, str) else title
    return Rule(text, align="left", style="dim")


def _rows() -> Table:
    return Table.grid(padding=(0, 2))


def _forests(board: Board, ruleset: Ruleset, names: Sequence[str]) -> RenderableType:
    row = [(slot, ruleset.forests[slot.forest - 1]) for slot in board.forests if slot.forest]
    if not row:
        return Text("No Forests are left.", "dim")
    table = Table(
        box=box.HORIZONTALS, show_lines=True, show_edge=False, padding=0, border_style="dim"
    )
    table.add_column("Forests", width=25, overflow="fold")
    for number in range(max(len(card.spaces) for _, card in row)):
        table.add_column(str(number + 1), width=8, overflow="fold")
    for slot, card in row:
        about = [
            plain(card.name, "bold"),
            Text.assemble(f"{card.points} VP, ", series(map(pieces.season, card.seasons), "/")),
        ]
        if slot.HasField("controller"):
            about.append(Text.assemble(seat_name(names, slot.controller), " leads"))
        table.add_row(series(about, "\n"), *(_forest_space(slot, each) for each in card.spaces))
    return table


def _forest_space(slot: Board.Forest, space: Ruleset.Space) -> Text:
    """Its symbol, its reward, and its dice from the top down."""
    if space.id in slot.scorched:
        return Text("scorched", "dim red")
    rewards = [pieces.ingredient(kind.name) for kind, _ in space.gives.ListFields()]
    if Choice.KIND_TRAIN in space.choices:
        rewards.append(Text("Creature", "yellow"))
    dice = reversed(_dice_on(slot.stacks, space))
    return series([Text(_faces(space)), *rewards, *dice], "\n")


def _faces(space: Ruleset.Space) -> str:
    if not space.faces:
        return "any die"
    first = pieces.face_word(space.faces[0])
    return first if len(space.faces) == 1 else _DIE_KINDS.get(first, first)


def _dice_on(stacks: Iterable[Board.Stack], space: Ruleset.Space) -> list[Text]:
    return [pieces.die(die) for stack in stacks if stack.space == space.id for die in stack.dice]


def _village(board: Board, ruleset: Ruleset) -> Table:
    rows = _rows()
    spaces = ruleset.night_spaces if board.village.night else ruleset.day_spaces
    for number, space in enumerate(spaces, start=1):
        does = plain(space.text.text.removeprefix("Place a die here to ").removesuffix("."))
        dice = _dice_on(board.village.stacks, space)
        rows.add_row(f"{number} {_faces(space)}", series([does, *dice], " "))
    if board.supply.set_aside:
        rows.add_row("set aside", series(map(pieces.die, board.supply.set_aside), " "))
    return rows


def _power(potion: Ruleset.Potion) -> str:
    known = potion.power in Choice.Kind.values()
    return Choice.Kind.Name(potion.power).removeprefix("KIND_").title() if known else "?"


def _market(board: Board, ruleset: Ruleset) -> Table:
    rows = _rows()
    revealed = [board.market.revealed] if board.market.revealed else []
    for card in [*board.market.potions, *revealed]:
        potion = ruleset.potions[card - 1]
        name = plain(potion.name + " (revealed)" * (card in revealed))
        rows.add_row(name, f"{potion.points} VP", _power(potion), pieces.ingredients(potion.cost))
    return rows


def _piles(board: Board, ruleset: Ruleset) -> Table:
    rows = _rows()
    for pile in board.piles.piles:
        if pile.top:
            creature = ruleset.creatures[pile.top - 1]
            name, text = plain(creature.name), plain(creature.text.text, "dim")
            rows.add_row(pieces.season(pile.season), name, text)
        else:
            rows.add_row(pieces.season(pile.season), Text("none left", "dim"))
    return rows


def _seat_heading(
    board: Board,
    seat: Board.Seat,
    ruleset: Ruleset,
    names: Sequence[str],
    hand: Hand | None,
    your_seat: int | None,
) -> Rule:
    facts = [card.name for card in ruleset.characters if card.character == seat.character]
    # Until the end, a seat's score leaves out its Potions, which only a hand shows.
    if hand is not None:
        facts.append(f"{seat.score.total - seat.score.potions + hand.points} VP")
    elif (seat.hand_size or seat.drunk_count) and not seat.score.potions:
        facts.append(f"{seat.score.total} VP and Potions")
    else:
        facts.append(f"{seat.score.total} VP")
    if board.turn.HasField("seat_to_act") and board.turn.seat_to_act == seat.seat:
        facts.append("to act")
    name = seat_name(names, seat.seat)
    you = " (you)" if seat.seat == your_seat else ""
    return _heading(Text.assemble(f"{seat.seat + 1} ", name, you, plain(f": {', '.join(facts)}")))


def _holdings(seat: Board.Seat, ruleset: Ruleset, hand: Hand | None) -> Table:
    rows = _rows()
    rows.add_column(width=9, style="dim")
    held = {
        "Dice": series(map(pieces.die, seat.pool), " "),
        "Stock": pieces.ingredients(seat.ingredients),
        "Potions": series(_potions(seat, ruleset, hand)),
        "Reserved": series((_reserved(ruleset.potions[card - 1]) for card in seat.reserved), "; "),
        "Creatures": series(_creatures(seat, ruleset)),
        "Forests": series(_claimed(ruleset.forests[card - 1]) for card in seat.forests),
    }
    for label, text in held.items():
        if text:
            rows.add_row(label, text)
    return rows


def _potions(seat: Board.Seat, ruleset: Ruleset, hand: Hand | None) -> Iterator[Text]:
    if hand is not None:
        for potion in (ruleset.potions[card - 1] for card in hand.potions):
            yield plain(f"{potion.name} ({_power(potion)})")
    elif seat.hand_size:
        yield Text(f"{seat.hand_size} in hand")
    if seat.drunk_count:
        yield Text(f"{seat.drunk_count} drunk")


def _reserved(potion: Ruleset.Potion) -> Text:
    return Text.assemble(
        plain(potion.name), f" ({potion.points} VP for ", pieces.ingredients(potion.cost), ")"
    )


def _creatures(seat: Board.Seat, ruleset: Ruleset) -> Iterator[Text]:
    for card in [*seat.creatures, *seat.released]:
        creature = ruleset.creatures[card - 1]
        state = ", released" if card in seat.released else ""
        name = Text.assemble(plain(creature.name), " (", pieces.season(creature.season), state, ")")
        yield series([name, *_dice_on(seat.stacks, creature.space)], " ")


def _claimed(forest: Ruleset.Forest) -> Text:
    seasons = series(map(pieces.season, forest.seasons), "/")
    return Text.assemble(plain(forest.name), " (", seasons, ")")
