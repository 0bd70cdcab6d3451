"""The English that the forms of arguments are made of. Each key begins with its form's name."""

from brewhouse.rules import Character, Face, Ingredient, Season


def _plural(ingredient: Ingredient) -> str:
    return "Berries" if ingredient is Ingredient.BERRY else f"{ingredient.title()}s"


PHRASES = {
    "seat": "Seat {number}",
    **{f"word.{word}": str(word) for word in (*Face, *Season)},
    **{f"title.{word}": word.title() for word in (*Ingredient, *Character)},
    "list": "{others} and {last}",
    "list.separator": ", ",
    "ingredients.none": "nothing",
    **{f"ingredients.{kind}.one": f"{{count}} {kind.title()}" for kind in Ingredient},
    **{f"ingredients.{kind}.other": f"{{count}} {_plural(kind)}" for kind in Ingredient},
    "effect.none": "do nothing",
    "effect.ingredients": "gather {ingredients}",
    "effect.clear_elements": "set aside every Element die in the Forests",
    "effect.gather": "gather an ingredient of your choice",
    "effect.train": "train a Creature",
    "effect.reserve": "reserve a Potion",
    "effect.trade": "trade an ingredient for another",
    "effect.scorch": "scorch a space",
    "effect.scorch_forest": "scorch the empty spaces of a Forest",
    "effect.move": "move a placed Forage die",
    "effect.repeated": "{step}, up to {times} times",
    "effect.separator": ", then ",
    "bonus": ". Your Creatures let you {steps}",
    "bonus.ingredients": "gain {ingredients}",
    "bonus.points": "gain {points} VP",
    "bonus.ripen": "turn 1 {ingredient} into a Berry",
    "power.move": "move a placed Forage die to an empty Forest space",
    "power.change": "turn a die in your pool to another face",
    "power.swap": "swap two placed Forage dice that show the same symbol",
    "power.reroll": "roll any of the dice in your pool again",
    "power.dispel": "set aside a placed Element die",
    "power.banish": "set aside any placed die",
    "power.return": "take back one of your placed Forage dice",
    "power.haste": "place an extra die at once",
    "location.forest": "{name} space {position}",
    "location.village": "Village space {position}",
    "location.creature": "{name}",
    "source": " ({name})",
    "offers": "{price} for {points} VP",
    "offers.set": "{count} of one ingredient",
    "offers.separator": ", or ",
}
