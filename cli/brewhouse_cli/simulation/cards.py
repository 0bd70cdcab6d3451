"""Counts how often each card is offered and taken, and how its takers fare."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from brewhouse.rules import Ruleset, events
from brewhouse_cli.simulation.game import Game
from brewhouse_cli.simulation.wins import Wins


@dataclass
class CardTally:
    """The copies of a card are counted together."""

    kind: str
    name: str
    copies: int = 0
    offered: int = 0
    """In how many games."""
    chances: int = 0
    taken: int = 0
    wins: Wins = field(default_factory=Wins)


class Cards:
    def __init__(self, ruleset: Ruleset) -> None:
        self.by_name: dict[tuple[str, str], CardTally] = {}
        self._names = {
            (kind, card.id): (kind, card.name)
            for kind, cards in (
                ("potion", ruleset.potions),
                ("creature", ruleset.creatures),
                ("forest", ruleset.forests),
            )
            for card in cards.values()
        }
        for key in self._names.values():
            self.by_name.setdefault(key, CardTally(*key)).copies += 1

    def add(self, game: Game, won: Sequence[float]) -> None:
        """`won` is each seat's share of the victory."""
        names, offered = self._names, set()
        chances = Counter(names[kind, card] for _, kind, card in game.chances)
        takers: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for event in game.events:
            match event:
                case events.PotionDealt() | events.PotionRevealed():
                    offered.add(names["potion", event.potion])
                case events.CreatureShown():
                    offered.add(names["creature", event.creature])
                case events.ForestDealt():
                    offered.add(names["forest", event.forest])
                    chances[names["forest", event.forest]] += 1
                case events.PotionBrewed():
                    takers[names["potion", event.potion]].append(event.seat)
                case events.CreatureTrained():
                    takers[names["creature", event.creature]].append(event.seat)
                case events.ForestClaimed():
                    takers[names["forest", event.forest]].append(event.seat)
        for key in offered:
            card = self.by_name[key]
            card.offered += 1
            card.chances += chances[key]
            card.taken += len(takers[key])
            if seats := set(takers[key]):
                card.wins.add(sum(won[seat] for seat in seats), len(seats) / len(won))
