"""Each seat's rolls against the odds."""

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from brewhouse import rules, wire
from brewhouse.rules.pieces import ELEMENT_FACES, FORAGE_FACES, Face
from brewhouse.v1.log_pb2 import Entry


class Rolls(NamedTuple):
    """One seat's, with one kind of die."""

    seat: int
    kind: str
    counts: dict[Face, int]

    @property
    def chance_of_so_uneven(self) -> float:
        """How often fair dice give counts that are no likelier than these: an exact test."""
        first, second, _ = self.counts.values()
        total = sum(self.counts.values())

        def ways(one: int, two: int) -> int:
            return comb(total, one) * comb(total - one, two)

        seen = ways(first, second)
        every = (ways(one, two) for one in range(total + 1) for two in range(total - one + 1))
        return float(sum(count for count in every if count <= seen) / 3**total)


def rolls_of(entries: Sequence[Entry], seat_count: int) -> list[Rolls]:
    faces: list[Counter[Face]] = [Counter() for _ in range(seat_count)]
    for event in (wire.decode_event(event) for entry in entries for event in entry.content.events):
        if isinstance(event, rules.events.DiceRolled):
            faces[event.seat].update(event.faces)
    return [
        Rolls(seat, kind, {face: rolled[face] for face in sides})
        for seat, rolled in enumerate(faces)
        for kind, sides in (("Forage", FORAGE_FACES), ("Element", ELEMENT_FACES))
        if any(rolled[face] for face in sides)
    ]
