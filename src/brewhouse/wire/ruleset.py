"""A ruleset as clients get it, with the text of every card."""

from brewhouse import text
from brewhouse.rules import Character, Creature, Forest, Potion, Ruleset, Space
from brewhouse.v1.ruleset_pb2 import Ruleset as Message
from brewhouse.wire.convert import plain


def encode_ruleset(ruleset: Ruleset) -> Message:
    numbers = ruleset.numbers
    return Message(
        name=ruleset.name,
        hash=ruleset.hash,
        description=ruleset.description,
        forests=map(_forest, ruleset.forests.values()),
        potions=map(_potion, ruleset.potions.values()),
        creatures=map(_creature, ruleset.creatures.values()),
        characters=[_character(ruleset, character) for character in Character],
        day_spaces=map(_space, ruleset.day),
        night_spaces=map(_space, ruleset.night),
        rounds=numbers.rounds,
        creature_limit=numbers.creature_limit,
        scorch_tokens=numbers.scorch_tokens,
        market_size=numbers.market_size,
        scoring=text.scoring_texts(ruleset),
    )


def _space(space: Space) -> Message.Space:
    return Message.Space(
        id=space.id,
        faces=plain(space.faces),
        unlimited=space.unlimited,
        gives=plain(space.gives) if space.gives.total else None,
        choices=plain(space.choices),
        text=text.space_text(space),
        clears_elements=space.clears_elements,
    )


def _forest(card: Forest) -> Message.Forest:
    return Message.Forest(
        id=card.id,
        name=card.name,
        seasons=plain(card.seasons),
        points=card.points,
        min_players=card.min_players,
        spaces=map(_space, card.spaces),
    )


def _potion(card: Potion) -> Message.Potion:
    return Message.Potion(
        id=card.id,
        name=card.name,
        cost=plain(card.cost),
        points=card.points,
        power=plain(card.power),
        text=text.potion_text(card),
    )


def _creature(card: Creature) -> Message.Creature:
    return Message.Creature(
        id=card.id,
        name=card.name,
        season=plain(card.season),
        power=card.power.kind,
        text=text.creature_text(card),
        space=None if card.space is None else _space(card.space),
    )


def _character(ruleset: Ruleset, character: Character) -> Message.CharacterCard:
    return Message.CharacterCard(
        character=plain(character),
        name=character.title(),
        text=text.character_text(ruleset, character),
    )
