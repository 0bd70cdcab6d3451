"""Every sentence that the server sends as a `Text`.

Clients translate by key, so a key keeps its meaning and arguments. After a change, run
`make protos` to renew sdk/text/en.json.
"""

from brewhouse.text.catalogue import Catalogue

_LABELS = {
    "action.place": "Place {face:word} on {space:location}: {effect:effect}",
    "action.place.forced": "Force {face:word} onto {space:location}: pay 1 {pay:title}, no reward",
    "action.place.covered": "Place {face:word} on top of {space:location}: {effect:effect}",
    "action.place.replaced": (
        "Place {face:word} on {space:location}: take back your {returned:word}, "
        "then {effect:effect}"
    ),
    "action.place.climbed": (
        "Climb {face:word} on top of {space:location}: pay 1 {pay:title}, no reward"
    ),
    "action.place.tamed": (
        "Place {face:word} on {space:location}: pay 1 {pay:title} to train a Creature instead"
    ),
    "action.place.tamed_replaced": (
        "Place {face:word} on {space:location}: take back your {returned:word}, "
        "and pay 1 {pay:title} to train a Creature instead"
    ),
    "action.brew": "Brew {potion} ({points} VP): pay {payment:ingredients}",
    "action.drink": "Drink {potion}: {power:power}",
    "action.turn_die": "Turn {face:word} to {to_face:word}",
    "action.end_turn": "End your turn",
    "action.decline": "Pass",
    "action.take": "Gather 1 {ingredient:title}",
    "action.take.berries": "Take {berries:berries} instead of training",
    "action.train": "Train {creature} ({season:word})",
    "action.release": "Release {creature}: it loses its power, and still scores",
    "action.reserve": "Reserve {potion} ({points} VP, costs {cost:ingredients})",
    "action.trade": "Trade 1 {give:title} for 1 {take:title}",
    "action.scorch": "Scorch {space:location}",
    "action.scorch_forest": "Scorch {forest}: {count} of its spaces",
    "action.move": (
        "Move {seat:seat}'s {face:word} from {from_space:location} to {to_space:location}"
    ),
    "action.swap": (
        "Swap {seat:seat}'s {face:word} on {space:location} "
        "with {other_seat:seat}'s on {other_space:location}"
    ),
    "action.reroll": "Reroll {faces:list}",
    "action.set_aside": "Set aside {seat:seat}'s {face:word} from {space:location}",
    "action.set_aside.element": "Set aside the {face:word} from {space:location}",
    "action.take_back": "Take back your {face:word} from {space:location}",
    "action.claim": "Claim {forest} ({points} VP): pay {berries:berries}",
    "action.buy_points": "Gain {points} VP: pay {payment:ingredients}",
}

_PROMPTS = {
    "prompt.joining": "Waiting for the players to join.",
    "prompt.ended": "The game is over.",
    "prompt.undealt": "The game has not been dealt yet.",
    "prompt.over": "The game is over.",
    "prompt.place": "{seat:seat} must place a die.",
    "prompt.finish_turn": "{seat:seat} has placed a die, and may do more or end the turn.",
    "prompt.gather": "{seat:seat} must choose an ingredient{source:source}.",
    "prompt.train": "{seat:seat} may train a Creature{source:source}.",
    "prompt.release": "{seat:seat} has too many Creatures, and must release one{source:source}.",
    "prompt.reserve": "{seat:seat} must choose a Potion to reserve{source:source}.",
    "prompt.trade": "{seat:seat} may trade an ingredient for another{source:source}.",
    "prompt.scorch": "{seat:seat} may scorch an empty Forest space{source:source}.",
    "prompt.scorch_forest": "{seat:seat} may scorch the empty spaces of a Forest{source:source}.",
    "prompt.move": "{seat:seat} chooses a placed Forage die to move{source:source}.",
    "prompt.change": "{seat:seat} must choose a die to turn{source:source}.",
    "prompt.swap": "{seat:seat} must choose two dice to swap{source:source}.",
    "prompt.reroll": "{seat:seat} must choose dice to roll again{source:source}.",
    "prompt.dispel": "{seat:seat} must choose an Element die to set aside{source:source}.",
    "prompt.banish": "{seat:seat} must choose a die to set aside{source:source}.",
    "prompt.return": "{seat:seat} must choose a die to take back{source:source}.",
    "prompt.haste": "{seat:seat} must place an extra die{source:source}.",
    "prompt.claim": "{seat:seat} may pay to claim a tied Forest, as the Warden{source:source}.",
    "prompt.buy_points": "{seat:seat} may trade ingredients for VP{source:source}.",
}

_LINES = {
    "event.character_dealt": "{seat:seat} is the {character:title}.",
    "event.round_started.day": "Round {round} begins, by Day. {seat:seat} goes first.",
    "event.round_started.night": "Round {round} begins, by Night. {seat:seat} goes first.",
    "event.dice_rolled": "{seat:seat} rolls {faces:list}{source:source}.",
    "event.forest_dealt": "{forest} joins the row of Forests.",
    "event.potion_dealt": "{potion} comes to the market.",
    "event.potion_revealed": "{potion} is revealed from the deck.",
    "event.die_placed": "{seat:seat} places {face:word} on {space:location}{source:source}.",
    "event.die_placed.forced": (
        "{seat:seat} pays 1 {pay:title} to force {face:word} onto {space:location}{source:source}."
    ),
    "event.die_placed.covered": (
        "{seat:seat} places {face:word} on top of {space:location}{source:source}."
    ),
    "event.die_placed.replaced": (
        "{seat:seat} places {face:word} in its stead on {space:location}{source:source}."
    ),
    "event.die_placed.climbed": (
        "{seat:seat} pays 1 {pay:title} to put {face:word} "
        "on top of {space:location}{source:source}."
    ),
    "event.die_placed.tamed": (
        "{seat:seat} places {face:word} on {space:location}{source:source}, "
        "and pays 1 {pay:title} to train there."
    ),
    "event.die_moved": (
        "{seat:seat} moves a {face:word} from {from_space:location} "
        "to {to_space:location}{source:source}."
    ),
    "event.dice_swapped": (
        "{seat:seat} swaps the {face:word} dice on {space:location} "
        "and {other_space:location}{source:source}."
    ),
    "event.die_turned": "{seat:seat} turns {face:word} to {to_face:word}{source:source}.",
    "event.die_returned": (
        "{seat:seat} takes back a {face:word} from {space:location}{source:source}."
    ),
    "event.die_set_aside": (
        "{seat:seat} sets aside a {face:word} die from {space:location}{source:source}."
    ),
    "event.space_scorched": "{seat:seat} scorches {space:location}{source:source}.",
    "event.ingredients_gained": "{seat:seat} gains {ingredients:ingredients}{source:source}.",
    "event.ingredient_traded": (
        "{seat:seat} trades 1 {give:title} for 1 {take:title}{source:source}."
    ),
    "event.points_gained": "{seat:seat} gains {points} VP{source:source}.",
    "event.points_bought": "{seat:seat} pays {payment:ingredients} for {points} VP{source:source}.",
    "event.potion_brewed": "{seat:seat} brews {potion} ({points} VP) with {payment:ingredients}.",
    "event.potion_reserved": "{seat:seat} reserves {potion}.",
    "event.potion_drunk": "{seat:seat} drinks {potion}.",
    "event.potions_recycled": (
        "{seat:seat}'s drunk Potions go back to the empty deck, for {points} VP in tokens."
    ),
    "event.creature_trained": "{seat:seat} trains {creature}.",
    "event.creature_released": "{seat:seat} releases {creature}.",
    "event.round_ended": "Round {round} ends.",
    "event.forest_claimed": "{seat:seat} claims {forest} ({points} VP).",
    "event.forest_claimed.paid": (
        "{seat:seat} pays {payment:ingredients} to claim {forest} ({points} VP), as the Warden."
    ),
    "event.forest_discarded": "Nobody claims {forest}.",
    "event.game_ended": "The game ends.",
}

_COMMANDS_AND_RESULTS = {
    "game.created": "A game for {seats} seats is made.",
    "game.pledged": "{seat:seat} seals a share of the dice's randomness.",
    "game.joined": "{seat:seat} joins.",
    "game.stand_in": "A stand-in moves for {seat:seat}.",
    "game.declined": "{seat:seat} passes.",
    "game.turn_ended": "{seat:seat} ends the turn.",
    "game.resigned": "{seat:seat} resigns.",
    "game.out_of_time": "{seat:seat} runs out of time.",
    "game.no_show": "{seat:seat} does not join in time.",
    "game.paused": "The clocks are stopped.",
    "game.resumed": "The clocks start again.",
    "game.time_added": "{seat:seat} is given {seconds} s more.",
    "game.time_added_for_all": "Every seat is given {seconds} s more.",
    "game.time_taken_back": "{seat:seat} loses up to {seconds} s of added time.",
    "game.time_taken_back_from_all": "Every seat loses up to {seconds} s of added time.",
    "game.time_called": "Time is called: the game ends once this lap of turns is complete.",
    "game.time_call_taken_back": "The call of time is taken back, and the game goes on.",
    "game.forfeited": "{seat:seat} has left the tournament, and forfeits.",
    "game.time_credited": "The service was down for {seconds} s, which is not charged.",
    "game.restored": "The game is restored from a backup, and goes on unrated.",
    "game.called_off": "The game is called off.",
    "game.called_off_for_no_show": "The game is called off, since a seat stayed empty.",
    "game.abandoned": "The game ends early, since too few players are left.",
    "game.won": "{seat:seat} wins with {score} VP.",
    "game.shared_win": "{seat:seat} shares the win with {score} VP.",
    "game.placed": "{seat:seat} takes place {rank} with {score} VP.",
}

_CARDS = {
    "space": "Place a die here to {effect:effect}.",
    "potion": "Drink it to {power:power}.",
    "creature.kinship": (
        "At the end of each round, gain {berries:berries} for each of your active "
        "{season:word} Creatures."
    ),
    "creature.solitude": "Whenever you may train, you may take {berries:berries} instead.",
    "creature.embers": "The first time that you scorch in a turn, gain {berries:berries}.",
    "creature.ripen": (
        "Once a placement, when you gather {ingredient:title}s, one of them becomes a Berry."
    ),
    "creature.den.forage": "Place a Forage die here to {effect:effect}.",
    "creature.den.element": "Place an Element die here to {effect:effect}.",
    "creature.wildfire": (
        "When you place in a {season:word} Forest, you may scorch one space in any Forest."
    ),
    "creature.bonfire": "When you place in the Village, you may scorch one space in any Forest.",
    "creature.gust": "In your turn, you may turn any water or fire dice in your pool to wind.",
    "creature.harvest": (
        "When you gather from an ingredient space in a {season:word} Forest, gather {extra} more."
    ),
    "creature.errand": "When you place in the Village, gather an ingredient of your choice.",
    "creature.homecoming": "When you claim a {season:word} Forest, gain {points} VP.",
    "creature.taster": "When you brew, gain {points} VP.",
    "creature.mentor": "When you train another Creature, gain {points} VP.",
    "creature.feast": "At the end of each round, you may pay {offers:berry_offers}.",
    "creature.tribute": (
        "At the end of each round, you may pay {offers:set_offers}. Berries are wild."
    ),
    "character.tamer": (
        "You may pay 1 Berry to train at a Forest's ingredient space instead of gathering. "
        "You keep up to {limit} active Creatures."
    ),
    "character.alchemist": "The first Berry in each brew pays for up to two ingredients.",
    "character.warden": (
        "At the end of each round, you may pay {berries:berries} to claim one Forest where you "
        "are tied for control."
    ),
    "character.climber": (
        "You may pay 1 Berry to put a Forage die on top of any occupied Forest space, "
        "for no reward."
    ),
    "scoring.cards": "Brewed Potions, claimed Forests and VP tokens score what they show.",
    "scoring.creatures": (
        "A Creature scores {paired} VP if it is paired with one of your Forests of its season, "
        "and {lone} VP otherwise. A Forest pairs with one Creature."
    ),
    "scoring.ingredients": "Every {count} leftover ingredients, Berries included, score 1 VP.",
    "scoring.tiebreak.none": "Equal scores share a rank.",
    "scoring.tiebreak.ingredients": "Between equal scores, more leftover ingredients wins.",
}

_LABELS = {key: template + "{bonus:bonus}" for key, template in _LABELS.items()}

ENGLISH = Catalogue(_LABELS | _PROMPTS | _LINES | _COMMANDS_AND_RESULTS | _CARDS)
