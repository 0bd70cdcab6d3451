"""A client that moves dice as events.proto says reaches the board that the server shows."""

from collections import defaultdict

from brewhouse import wire
from tests.rules.games import games


class Dice:
    def __init__(self, ruleset):
        self.ruleset = ruleset
        self.faces, self.pools, self.stacks, self.aside = {}, {}, defaultdict(list), []

    def apply(self, event):
        kind = event.WhichOneof("kind")
        fact = getattr(event, kind)
        if kind in ("die_moved", "die_returned", "die_set_aside"):
            self.stacks[fact.from_space].remove(fact.die)
        match kind:
            case "round_started":
                self.stacks.clear()
                self.aside.clear()
            case "dice_rolled":
                self.faces.update(zip(fact.dice, fact.faces, strict=True))
                self.pools[fact.seat] = self.pools.get(fact.seat, set()) | set(fact.dice)
            case "die_turned":
                self.faces[fact.die] = fact.to_face
            case "die_placed":
                self.pools[fact.seat].remove(fact.die)
                self.stacks[fact.space].append(fact.die)
            case "die_moved":
                self.stacks[fact.to_space].append(fact.die)
            case "dice_swapped":
                traded = {fact.die: fact.other_die, fact.other_die: fact.die}
                for stack in self.stacks.values():
                    stack[:] = [traded.get(die, die) for die in stack]
            case "die_returned":
                self.pools[fact.seat].add(fact.die)
            case "die_set_aside":
                self.aside.append(fact.die)
            case "forest_claimed" | "forest_discarded":
                for space in self.ruleset.forests[fact.forest].space_ids:
                    self.aside += self.stacks.pop(space, [])

    def assert_on(self, board):
        def ids(dice):
            assert all(die.face == self.faces[die.id] for die in dice)
            return [die.id for die in dice]

        holders = [board.village, *board.forests, *board.seats]
        stacks = {stack.space: ids(stack.dice) for holder in holders for stack in holder.stacks}
        assert stacks == {space: dice for space, dice in self.stacks.items() if dice}
        assert {seat.seat: set(ids(seat.pool)) for seat in board.seats} == self.pools
        assert ids(board.supply.set_aside) == self.aside


def test_events_lead_to_the_view_after_every_move():
    set_aside = 0
    for game in games(24):
        dice = Dice(game.undealt.ruleset)
        for events, state in zip(
            [game.deal, *(step.events for step in game.steps)], game.states, strict=True
        ):
            for event in events:
                dice.apply(wire.encode_event(event))
            dice.assert_on(wire.encode_board(state))
            set_aside += len(dice.aside)
    assert set_aside
