"""Adds games up as they finish, in constant memory."""

from collections import Counter, defaultdict

from brewhouse.rules import events, scores
from brewhouse_cli.simulation.game import Game
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.usage import Usage
from brewhouse_cli.simulation.wins import Wins

SOURCES = ("potions", "forests", "creatures", "tokens", "ingredients")
"""The parts of a `Score`."""


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = 0
        self.actions = 0
        self.by_bot = {entrant.name: Wins() for entrant in plan.entrants}
        self.by_turn_order: defaultdict[tuple[int, int], Wins] = defaultdict(Wins)
        """By player count, and place in the first round's order from 1."""
        self.by_character: defaultdict[str, Wins] = defaultdict(Wins)
        self.bot_seats: Counter[str] = Counter()
        self.bot_points: Counter[str] = Counter()
        self.longest_moves = dict.fromkeys(self.by_bot, 0.0)
        self.points: Counter[str] = Counter()
        self.forests_dealt = 0
        self.forests_claimed = 0
        self.usage = {ruleset: Usage(ruleset, any(plan.characters)) for ruleset in plan.rulesets}

    def add(self, game: Game) -> None:
        state = game.state
        players, results = len(state.seats), scores(state)
        best = max(score.order for score in results)
        winners = [seat for seat, score in enumerate(results) if score.order == best]

        # A bot with several seats still plays one game, since only one of them can win it.
        for name, seats in Counter(game.bots).items():
            won = sum(game.bots[seat] == name for seat in winners) / len(winners)
            self.by_bot[name].add(won, seats / players)
        for seat, (name, score) in enumerate(zip(game.bots, results, strict=True)):
            won = (seat in winners) / len(winners)
            place = (seat - game.first_seat) % players + 1
            self.by_turn_order[players, place].add(won, 1 / players)
            if character := state.seats[seat].character:
                self.by_character[character.value].add(won, 1 / players)
            self.bot_seats[name] += 1
            self.bot_points[name] += score.total
            self.longest_moves[name] = max(self.longest_moves[name], game.longest_moves[seat])
            self.points.update({source: getattr(score, source) for source in SOURCES})
            self.forests_claimed += len(state.seats[seat].forests)

        # Tokens that drunk Potions were traded for are still the Potions' doing (6.5).
        recycled = sum([e.points for e in game.events if isinstance(e, events.PotionsRecycled)])
        self.points.update(potions=recycled, tokens=-recycled)
        self.forests_dealt += state.round * state.ruleset.numbers.row_size(players)
        self.usage[state.ruleset].add(game)
        self.actions += game.actions
        self.games += 1
