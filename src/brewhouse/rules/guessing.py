"""Turns what one seat sees into a whole game that it could be in."""

from brewhouse.rules.chance import Chance
from brewhouse.rules.pieces import PotionId
from brewhouse.rules.state import HIDDEN, State


def guess_hidden(seen: State, chance: Chance) -> State:
    """A copy of a `State.seen_by`, with its hidden Potions dealt at random from the unseen ones."""
    state = seen.copy()
    unseen = list(state.potion_deck)

    def guess(potion: PotionId) -> PotionId:
        if potion != HIDDEN:
            return potion
        return unseen.pop(chance.draw(f"guess/{len(unseen)}", len(unseen)))

    for holdings in state.seats:
        holdings.hand = tuple(map(guess, holdings.hand))
        holdings.drunk = tuple(map(guess, holdings.drunk))
    state.potion_deck = tuple(unseen)
    return state
