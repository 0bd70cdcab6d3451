"""Whole games between bots, for tests."""

from brewhouse.bots import SeededChance
from brewhouse.rules import advance, builtin_rulesets, legal_actions, new_state, scores, set_up


def ask(bot, state):
    return bot.choose(state.seen_by(state.to_act), legal_actions(state))


def dealt(seed, seats=2, ruleset=None, characters=False):
    state = new_state(ruleset or builtin_rulesets()["standard"], seats, characters)
    set_up(state, SeededChance(seed))
    return state


def positions(state, bots, seed=0):
    """Plays `state` to its end, yielding it before each move. An illegal move raises."""
    chance = SeededChance(seed)
    while not state.over:
        yield state
        advance(state, ask(bots[state.to_act], state), chance)


def margin(bot, rival, seed, start=None):
    """By how many points `bot` wins a game of two, from the deal or from `start`."""
    state = start.copy() if start else dealt(seed)
    for _ in positions(state, [bot, rival], seed + 1):
        pass
    own, other = scores(state)
    return own.total - other.total
