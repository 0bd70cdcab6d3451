"""Small positions for tests, on plain cards that tuning the real ones can't disturb."""

import json

from brewhouse.rules import (
    Face,
    Ingredient,
    Ingredients,
    actions,
    advance,
    builtin_rulesets,
    legal_actions,
    new_state,
    ruleset_from_content,
    set_up,
)
from brewhouse.rules.pieces import FORAGE_FACES

LEAF, STONE, BRANCH, WATER, FIRE, WIND = Face
HERB, SHROOM, CRYSTAL, BERRY = Ingredient

LAYOUT = [["leaf", "herb"], ["stone", "shroom"], ["branch", "crystal"], ["leaf", "creature"]]
SEASONS = [["spring"], ["summer"], ["fall"], ["winter"], ["spring", "summer"]]
SPRING, SUMMER, FALL, WINTER, SPRING_AND_SUMMER = range(1, 6)
"""Forest ids. The first three are the row of a two-seat table."""

POTION_POWERS = ["move", "change", "swap", "reroll", "dispel", "banish", "return", "haste"]
CHEAP = 1
"""The market's first Potion: 2 Herbs and 1 Shroom for 3 VP. No test can afford the others."""

OFFERS = [{"pay": 1, "points": 2}, {"pay": 2, "points": 4}]
SETS = [{"pay": 2, "points": 2}, {"pay": 3, "points": 4}]
IDLE = {"kind": "homecoming", "season": "winter", "points": 2}
POWERS = {
    "a": ("spring", {"kind": "kinship", "season": "spring", "berries": 1}),
    "b": ("spring", {"kind": "solitude", "berries": 1}),
    "c": ("spring", {"kind": "embers", "berries": 1}),
    "d": ("spring", {"kind": "ripen", "ingredient": "herb"}),
    "e": ("spring", {"kind": "den", "takes": "element", "gives": {"berry": 2}}),
    "f": ("summer", {"kind": "wildfire", "season": "spring"}),
    "g": ("summer", {"kind": "bonfire"}),
    "h": ("summer", {"kind": "gust"}),
    "i": ("summer", {"kind": "den", "takes": "element", "choices": ["move"]}),
    "j": ("fall", {"kind": "harvest", "season": "spring", "extra": 1}),
    "k": ("fall", {"kind": "errand"}),
    "l": ("fall", {"kind": "den", "takes": "forage", "gives": {"crystal": 3}}),
    "m": (
        "fall",
        {"kind": "den", "takes": "element", "gives": {"herb": 1, "shroom": 1, "crystal": 1}},
    ),
    "n": ("winter", {"kind": "homecoming", "season": "spring", "points": 2}),
    "o": ("winter", {"kind": "taster", "points": 1}),
    "p": ("winter", {"kind": "mentor", "points": 1}),
    "q": ("winter", {"kind": "feast", "offers": OFFERS}),
    "r": ("winter", {"kind": "tribute", "offers": SETS}),
}
"""By their letters in rule 7.5. Each has two cards, such as "a" and "a2"."""


def content_of(document):
    return json.dumps(document, sort_keys=True, separators=(",", ":")).encode()


def with_plain_cards(name):
    """A built-in ruleset's numbers and Village, with the cards above."""
    document = json.loads(builtin_rulesets()[name].content)
    document["forests"] = [
        {
            "name": f"Forest {index + 1}",
            "seasons": SEASONS[index % 5],
            "points": 5,
            "min_players": max(2, index // 4),
            "spaces": LAYOUT,
        }
        for index in range(20)
    ]
    cheap = {"name": "cheap", "cost": {"herb": 2, "shroom": 1}, "points": 3, "power": "move"}
    dear = [
        {"name": title, "cost": {"shroom": 4, "crystal": 4}, "points": 5, "power": power}
        for title, power in [
            *[("dear", "move")] * 7,
            *zip(POTION_POWERS, POTION_POWERS, strict=True),
        ]
    ]
    document["potions"] = [cheap, *dear]
    document["creatures"] = [
        {"name": season, "season": season, "power": IDLE}
        for season in ("spring", "summer", "fall", "winter")
    ] + [
        {"name": letter + copy, "season": season, "power": power}
        for letter, (season, power) in POWERS.items()
        for copy in ("", "2")
    ]
    return ruleset_from_content(content_of(document))


class FixedChance:
    """Draws 0, except for the labels that it is told about."""

    def __init__(self, draws=None):
        self.draws = draws or {}
        self.sides = {}

    def draw(self, label, sides):
        self.sides[label] = sides
        return self.draws.get(label, 0)


class Position:
    """A dealt game with seat 0 to act. Each pool is four leaves and two waters; no ingredients."""

    def __init__(self, seats=2, ruleset="standard", character=None):
        self.ruleset = with_plain_cards(ruleset)
        self.chance = FixedChance()
        self.state = new_state(self.ruleset, seats, characters=False)
        set_up(self.state, self.chance)
        self.me, self.other = self.state.seats[:2]
        self.me.character = character
        for holdings in self.state.seats:
            holdings.ingredients = Ingredients()
        self.events = []

    def space(self, forest, index):
        """0 is leaf/Herb, 1 stone/Shroom, 2 branch/Crystal and 3 leaf/Creature."""
        return self.ruleset.forests[forest].spaces[index].id

    def village(self, index):
        return self.state.village[index].id

    def village_for(self, face):
        return next(space.id for space in self.state.village if space.faces == (face,))

    def creature(self, name):
        return next(card.id for card in self.ruleset.creatures.values() if card.name == name)

    def den(self, name):
        return self.ruleset.creatures[self.creature(name)].space.id

    def potion(self, name):
        return next(card.id for card in self.ruleset.potions.values() if card.name == name)

    def stock(self, seat=0, **counts):
        self.state.seats[seat].ingredients = Ingredients(**counts)

    def pool(self, *faces, seat=0):
        """Leaves a seat with just these dice to place."""
        holdings = self.state.seats[seat]
        self.state.aside += holdings.pool
        holdings.pool = ()
        holdings.pool = tuple(sorted(self._take_die(seat, face) for face in faces))

    def put(self, face, space, seat=0):
        die = self._take_die(seat, face)
        self.state.stacks[space] = (*self.state.stacks.get(space, ()), die)
        return die

    def own(self, *names, seat=0):
        for name in names:
            card = self.ruleset.creatures[self.creature(name)]
            pile = self.state.piles[card.season]
            self.state.piles[card.season] = tuple(other for other in pile if other != card.id)
            self.state.seats[seat].creatures += (card.id,)

    def show(self, name):
        """Puts a Creature on top of its pile."""
        card = self.ruleset.creatures[self.creature(name)]
        pile = {*self.state.piles[card.season], self.state.shown[card.season]}
        self.state.piles[card.season] = tuple(sorted(pile - {card.id}))
        self.state.shown[card.season] = card.id
        return card.id

    def empty_the_piles(self):
        self.state.shown = {}
        self.state.piles = dict.fromkeys(self.state.piles, ())

    def hold(self, name, seat=0):
        potion = self.potion(name)
        self.state.potion_deck = tuple(card for card in self.state.potion_deck if card != potion)
        self.state.seats[seat].hand += (potion,)
        return potion

    def drink(self, name):
        self.do(actions.Drink(self.hold(name)))

    def do(self, *steps):
        for action in steps:
            self.events = advance(self.state, action, self.chance)

    def place(self, face, space, pay=None):
        self.do(actions.Place(face, space, pay))

    def again(self):
        """Gives seat 0 a new turn."""
        state = self.state
        state.turn_seat = 0
        state.placed = state.brewed = state.drank = state.has_scorched = False

    def end_round(self):
        """Ends the turn as if its die had been the last one in any pool."""
        for seat in range(len(self.state.seats)):
            self.pool(seat=seat)
        self.state.placed = True
        self.do(actions.EndTurn())

    def legal(self, kind=actions.Action):
        return [action for action in legal_actions(self.state) if isinstance(action, kind)]

    def prices(self, face, space):
        """What a die can pay to go on a space: None is for free, and no entry means it can't."""
        return {a.pay for a in self.legal(actions.Place) if (a.face, a.space) == (face, space)}

    def happened(self, kind):
        """The last action's events of one kind."""
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def asked(self):
        return self.state.choices[0].kind if self.state.choices else None

    def _take_die(self, seat, face):
        state, holdings = self.state, self.state.seats[seat]
        dice = state.dice_of(seat)
        of_kind = dice[:4] if face in FORAGE_FACES else dice[4:]
        die = next(die for die in (*state.aside, *reversed(holdings.pool)) if die in of_kind)
        state.aside = tuple(other for other in state.aside if other != die)
        holdings.pool = tuple(other for other in holdings.pool if other != die)
        state.faces[die] = face
        return die
