"""How the small things look. Each is a word as well as a colour."""

import re
from collections.abc import Iterable, Sequence

from rich.text import Text

from brewhouse.v1 import board_pb2, pieces_pb2
from brewhouse_cli.plain_tables import plain

_SEAT_COLOURS = ("cyan", "magenta", "yellow", "green")
_SEASON_COLOURS = {"spring": "green", "summer": "yellow", "fall": "dark_orange", "winter": "cyan"}
_INGREDIENT_COLOURS = {"herb": "green", "shroom": "red", "crystal": "blue", "berry": "magenta"}
_SEAT_WORDS = re.compile(r"\bSeat ([1-9])\b")


def series(parts: Iterable[Text], separator: str = ", ") -> Text:
    return Text(separator).join(parts)


def face_word(face: int) -> str:
    return _word(pieces_pb2.Face.DESCRIPTOR.values_by_number.get(face))


def season(number: int) -> Text:
    word = _word(pieces_pb2.Season.DESCRIPTOR.values_by_number.get(number))
    return Text(word, _SEASON_COLOURS.get(word, ""))


def ingredient(kind: str) -> Text:
    return Text(kind.title(), _INGREDIENT_COLOURS.get(kind, ""))


def ingredients(heap: pieces_pb2.Ingredients) -> Text:
    return series(
        Text.assemble(f"{count} ", ingredient(kind.name)) for kind, count in heap.ListFields()
    )


def die(piece: board_pb2.Board.Die) -> Text:
    """A Forage die has its seat's colour and number. An Element die has neither."""
    if not piece.HasField("seat"):
        return Text(face_word(piece.face), "bold reverse")
    return Text(f"{face_word(piece.face)}·{piece.seat + 1}", f"reverse {_colour(piece.seat)}")


def seat_name(names: Sequence[str], seat: int) -> Text:
    name = names[seat] if seat < len(names) else f"Seat {seat + 1}"
    return plain(name, f"bold {_colour(seat)}")


def sentence(text: str, names: Sequence[str]) -> Text:
    """One of the server's sentences, with names in place of "Seat 1" and the like."""
    parts = _SEAT_WORDS.split(text)
    return Text.assemble(
        *(seat_name(names, int(part) - 1) if n % 2 else plain(part) for n, part in enumerate(parts))
    )


def _colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


def _word(value: object) -> str:
    """The last word of an enum value's name, or a question mark for one from a later release."""
    return str(getattr(value, "name", "?")).rpartition("_")[2].lower()
