"""Plays one game."""

import reprlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from brewhouse.bots import Bot, SeededChance
from brewhouse.rules import (
    Action,
    Cause,
    Event,
    State,
    advance,
    legal_actions,
    new_state,
    set_up,
)
from brewhouse.rules.actions import Brew, Decline, Train
from brewhouse.rules.events import TurnStarted
from brewhouse_cli.simulation.errors import SimulationError, describe_crash
from brewhouse_cli.simulation.plan import Fixture


@dataclass
class Game:
    state: State
    events: list[Event]
    first_seat: int
    bots: list[str]
    """By seat."""
    longest_moves: list[float]
    """By seat, in seconds."""
    actions: int = 0
    choices_taken: list[Cause] = field(default_factory=list)
    """What opened each choice that was not declined. Not every event names its cause."""
    chances: set[tuple[int, str, int]] = field(default_factory=set)
    """The turn, kind and id of each card that could be brewed or trained in that turn."""


def play(fixture: Fixture) -> Game:
    players, chance = len(fixture.order), SeededChance(fixture.seed)
    state = new_state(fixture.ruleset, players, fixture.characters)
    events = set_up(state, chance)
    places = [(seat - state.first_seat) % players for seat in range(players)]
    names = [fixture.order[place].name for place in places]
    bots = [_build(fixture, place) for place in places]
    game = Game(state, events, state.first_seat, names, [0.0] * players)

    turn = 0
    while (seat := state.to_act) is not None:
        legal = tuple(legal_actions(state))
        seen = state.seen_by(seat)
        started = time.perf_counter()
        action = _ask(fixture, names[seat], bots[seat], seen, legal)
        game.longest_moves[seat] = max(game.longest_moves[seat], time.perf_counter() - started)
        cause = state.choices[0].cause if state.choices else None
        if cause is not None and not isinstance(action, Decline):
            game.choices_taken.append(cause)
        for option in legal:
            if isinstance(option, Brew):
                game.chances.add((turn, "potion", option.potion))
            elif isinstance(option, Train):
                game.chances.add((turn, "creature", option.creature))
        happened = advance(state, action, chance, legal)
        turn += TurnStarted in map(type, happened)
        game.events += happened
        game.actions += 1
    return game


def _build(fixture: Fixture, place: int) -> Bot:
    entrant = fixture.order[place]
    # The game's own seed would let a bot foresee the dice. This one also fits numpy's 32 bits.
    seed = SeededChance(fixture.seed + 1 + place).draw("bot", 1 << 32)
    try:
        bot = entrant.build(seed)
    except (Exception, SystemExit) as error:
        raise SimulationError(
            f"Can't build the bot {entrant.name}: {describe_crash(error)}."
        ) from error
    if not callable(getattr(bot, "choose", None)):
        raise SimulationError(f"The bot {entrant.name} has no method choose(state, actions).")
    return bot


def _ask(fixture: Fixture, name: str, bot: Bot, seen: State, legal: Sequence[Action]) -> Action:
    try:
        action = bot.choose(seen, legal)
    except (Exception, SystemExit) as error:
        raise SimulationError(
            f"The bot {name} failed in game {fixture.number}: {describe_crash(error)}."
        ) from error
    if not isinstance(action, Action) or action not in legal:
        shown = repr(action) if isinstance(action, Action) else reprlib.repr(action)
        raise SimulationError(
            f"In game {fixture.number} the bot {name} chose {shown}, "
            "which is not one of the actions that it was given."
        )
    return action
