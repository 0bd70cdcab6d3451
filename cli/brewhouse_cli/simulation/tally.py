"""Adds games up as they finish, in constant memory, and each ruleset's apart."""

from collections import Counter, defaultdict

from brewhouse.rules import Ruleset, events, scores
from brewhouse_cli.scores import SOURCES
from brewhouse_cli.simulation.cards import Cards
from brewhouse_cli.simulation.game import Game
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.ratio import Ratio
from brewhouse_cli.simulation.usage import Usage
from brewhouse_cli.simulation.wins import Wins


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = 0
        self.actions = 0
        self.longest_moves = {entrant.name: 0.0 for entrant in plan.entrants}
        self.by_ruleset = {ruleset: RulesetTally(plan, ruleset) for ruleset in plan.rulesets}

    def add(self, game: Game) -> None:
        self.by_ruleset[game.state.ruleset].add(game)
        for name, seconds in zip(game.bots, game.longest_moves, strict=True):
            self.longest_moves[name] = max(self.longest_moves[name], seconds)
        self.actions += game.actions
        self.games += 1


class RulesetTally:
    def __init__(self, plan: Plan, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.games = 0
        self.by_bot = {entrant.name: Wins() for entrant in plan.entrants}
        self.by_turn_order: defaultdict[tuple[int, int], Wins] = defaultdict(Wins)
        """By player count, and place in the first round's order from 1."""
        self.by_character: defaultdict[str, Wins] = defaultdict(Wins)
        self.bot_points = {name: Ratio() for name in self.by_bot}
        self.points = {source: Ratio() for source in (*SOURCES, "total")}
        self.forests = Ratio()
        """Those claimed, for each one dealt."""
        self.usage = Usage(ruleset, any(plan.characters))
        self.cards = Cards(ruleset)

    def add(self, game: Game) -> None:
        state = game.state
        players, results = len(state.seats), scores(state)
        orders = [score.order for score in results]
        won = [(order == max(orders)) / orders.count(max(orders)) for order in orders]

        # A bot with several seats still plays one game, since only one of them can win it.
        for name in set(game.bots):
            seats = [seat for seat, bot in enumerate(game.bots) if bot == name]
            self.by_bot[name].add(sum(won[seat] for seat in seats), len(seats) / players)
            self.bot_points[name].add(sum(results[seat].total for seat in seats), len(seats))
        for seat, holdings in enumerate(state.seats):
            place = (seat - game.first_seat) % players + 1
            self.by_turn_order[players, place].add(won[seat], 1 / players)
            if holdings.character:
                self.by_character[holdings.character.value].add(won[seat], 1 / players)

        points = Counter({part: sum(getattr(s, part) for s in results) for part in self.points})
        # Tokens that drunk Potions were traded for are still the Potions' doing (6.5).
        recycled = sum([e.points for e in game.events if isinstance(e, events.PotionsRecycled)])
        points.update(potions=recycled, tokens=-recycled)
        for part, ratio in self.points.items():
            ratio.add(points[part], players)
        claimed = sum(len(holdings.forests) for holdings in state.seats)
        self.forests.add(claimed, state.round * self.ruleset.numbers.row_size(players))
        self.usage.add(game)
        self.cards.add(game, won)
        self.games += 1
