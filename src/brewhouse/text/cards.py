"""What cards and spaces say."""

from msgspec.structs import asdict

from brewhouse.rules import Character, Creature, Potion, Ruleset, Space
from brewhouse.text import arguments
from brewhouse.text.english import ENGLISH
from brewhouse.v1.board_pb2 import Text

_say = ENGLISH.say


def space_text(space: Space) -> Text:
    return _say("space", effect=_effect(space))


def potion_text(card: Potion) -> Text:
    return _say("potion", power=card.power)


def creature_text(card: Creature) -> Text:
    fields = asdict(card.power)
    if card.space is not None:
        return _say(f"creature.den.{fields['takes']}", effect=_effect(card.space))
    if "offers" in fields:
        fields["offers"] = ",".join(f"{offer.pay}:{offer.points}" for offer in fields["offers"])
    return _say(f"creature.{card.power.kind}", **fields)


def character_text(ruleset: Ruleset, character: Character) -> Text:
    if character is Character.TAMER:
        return _say("character.tamer", limit=ruleset.numbers.creature_limit + 1)
    if character is Character.WARDEN:
        return _say("character.warden", berries=ruleset.numbers.warden_price)
    return _say(f"character.{character}")


def scoring_texts(ruleset: Ruleset) -> list[Text]:
    numbers = ruleset.numbers
    paired, lone = numbers.paired_creature_points, numbers.lone_creature_points
    return [
        _say("scoring.cards"),
        _say("scoring.creatures", paired=paired, lone=lone),
        _say("scoring.ingredients", count=numbers.ingredients_per_point),
        _say(f"scoring.tiebreak.{numbers.tiebreak}"),
    ]


def _effect(space: Space) -> str:
    return arguments.effect(space.gives, space.choices, space.clears_elements)
