"""Events as the sentences of a game's log."""

from functools import partial

from brewhouse.rules import Event, Ruleset, events
from brewhouse.text import arguments
from brewhouse.text.english import ENGLISH
from brewhouse.v1.board_pb2 import Text

_say = ENGLISH.say


def event_line(ruleset: Ruleset, event: Event) -> Text | None:
    """What happened, or None for an event that only keeps the books."""
    return (
        _about_dice(ruleset, event)
        or _about_tokens(ruleset, event)
        or _about_cards(ruleset, event)
        or _about_the_game(event)
    )


def _about_dice(ruleset: Ruleset, event: Event) -> Text | None:
    at = partial(arguments.location, ruleset)
    values: dict[str, object]
    match event:
        case events.DiePlaced():
            key = "die_placed" if event.manner is None else f"die_placed.{event.manner}"
            values = {"face": event.face, "space": at(event.space)}
            if event.pay is not None:
                values["pay"] = event.pay
        case events.DiceRolled():
            key, values = "dice_rolled", {"faces": ",".join(event.faces)}
        case events.DieMoved(face=face, from_space=start, to_space=end):
            key, values = "die_moved", {"face": face, "from_space": at(start), "to_space": at(end)}
        case events.DiceSwapped(face=face, space=here, other_space=there):
            key = "dice_swapped"
            values = {"face": face, "space": at(here), "other_space": at(there)}
        case events.DieTurned():
            key, values = "die_turned", {"face": event.from_face, "to_face": event.to_face}
        case events.DieReturned():
            key, values = "die_returned", {"face": event.face, "space": at(event.from_space)}
        case events.DieSetAside():
            key, values = "die_set_aside", {"face": event.face, "space": at(event.from_space)}
        case _:
            return None
    source = arguments.source(ruleset, event.cause)
    return _say(f"event.{key}", seat=event.seat, source=source, **values)


def _about_tokens(ruleset: Ruleset, event: Event) -> Text | None:
    values: dict[str, object]
    match event:
        case events.IngredientsGained(ingredients=gain):
            key, values = "ingredients_gained", {"ingredients": arguments.ingredients(gain)}
        case events.IngredientTraded():
            key, values = "ingredient_traded", {"give": event.give, "take": event.take}
        case events.PointsGained():
            key, values = "points_gained", {"points": event.points}
            if event.payment is not None:
                key, values["payment"] = "points_bought", arguments.ingredients(event.payment)
        case events.SpaceScorched():
            key, values = "space_scorched", {"space": arguments.location(ruleset, event.space)}
        case _:
            return None
    source = arguments.source(ruleset, event.cause)
    return _say(f"event.{key}", seat=event.seat, source=source, **values)


def _about_cards(ruleset: Ruleset, event: Event) -> Text | None:
    potions, creatures, forests = ruleset.potions, ruleset.creatures, ruleset.forests
    match event:
        case events.PotionDealt(potion):
            return _say("event.potion_dealt", potion=potions[potion].name)
        case events.PotionRevealed(potion):
            return _say("event.potion_revealed", potion=potions[potion].name)
        case events.PotionBrewed(seat, potion, payment):
            card, paid = potions[potion], arguments.ingredients(payment)
            return _say(
                "event.potion_brewed", seat=seat, potion=card.name, points=card.points, payment=paid
            )
        case events.PotionReserved(seat, potion):
            return _say("event.potion_reserved", seat=seat, potion=potions[potion].name)
        case events.PotionDrunk(seat, potion):
            return _say("event.potion_drunk", seat=seat, potion=potions[potion].name)
        case events.PotionsRecycled(seat, _, points):
            return _say("event.potions_recycled", seat=seat, points=points)
        case events.CreatureTrained(seat, creature):
            return _say("event.creature_trained", seat=seat, creature=creatures[creature].name)
        case events.CreatureReleased(seat, creature):
            return _say("event.creature_released", seat=seat, creature=creatures[creature].name)
        case events.ForestDealt(forest):
            return _say("event.forest_dealt", forest=forests[forest].name)
        case events.ForestDiscarded(forest):
            return _say("event.forest_discarded", forest=forests[forest].name)
        case events.ForestClaimed(seat, forest, price):
            values = {
                "seat": seat,
                "forest": forests[forest].name,
                "points": forests[forest].points,
            }
            if price is None:
                return _say("event.forest_claimed", **values)
            return _say("event.forest_claimed.paid", payment=arguments.ingredients(price), **values)
    return None


def _about_the_game(event: Event) -> Text | None:
    match event:
        case events.CharacterDealt(seat, character):
            return _say("event.character_dealt", seat=seat, character=character)
        case events.RoundStarted(number, seat, night):
            side = "night" if night else "day"
            return _say(f"event.round_started.{side}", round=number, seat=seat)
        case events.RoundEnded(number):
            return _say("event.round_ended", round=number)
        case events.GameEnded():
            return _say("event.game_ended")
    return None
