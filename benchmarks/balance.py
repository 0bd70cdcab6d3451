"""Measures the cards' balance, or the bots' strength, and fails if an aim is missed.

With no options it prints the tables of docs/balance.md, in about 15 minutes on one core. Every
figure follows from the seed, but for those of the expert's matches, which are timed.
"""

import argparse
import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from brewhouse.bots import Bot, HeuristicBot, SearchBot
from brewhouse.rules import Action, Ruleset, State
from brewhouse.rules.actions import Place
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.threads import keep_numpy_to_one_thread
from brewhouse_cli.rulesets.finding import find_ruleset
from brewhouse_cli.simulation.entrants import Entrant, find_entrant
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.report import Report, WinRate
from brewhouse_cli.simulation.run import run
from brewhouse_cli.simulation.wins import Wins

LEAST_SHARE_OF_POINTS = 0.15
LEAST_SHARE_OF_FORESTS = 0.30
MOST_VILLAGE_WINS = 0.10
FURTHEST_FROM_EVEN = {"expert": 0.04, "heuristic": 0.08}
"""For a Character's share of the wins, by the bot that plays."""
LEAST_DICE_A_GAME = 0.1
LEAST_TAKEN, MOST_TAKEN = 0.05, 0.95
LEAST_HEURISTIC_WINS = 0.95
LEAST_SEARCH_WINS = 0.65
MOST_SECONDS_A_MOVE = 1.0
FIRST_UNSEEN_SEED = 1000
"""The scale of chances was fitted on lower ones, and on random seeds of 62 bits."""
MOST_MISCALIBRATION = 0.05
EXPERT_MATCHES = {
    "quick": ("search", 0.02, 100, 0.70),
    "slow": ("search", 0.2, 40, 0.70),
    "heuristic": ("heuristic", 0.2, 40, 0.85),
}
"""Each one's rival, seconds a move, games, and least share of wins."""
GAMES = 600
COLUMNS = [f"{players} players" for players in SEAT_COUNTS]

SOURCES = {
    "Potions": ("potions",),
    "Forests": ("forests",),
    "Creatures and their VP tokens": ("creatures", "tokens"),
}


class VillageBot(HeuristicBot):
    """The heuristic, except that it never places a die in a Forest."""

    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        spaces = state.ruleset.spaces
        allowed = [a for a in actions if not (isinstance(a, Place) and spaces[a.space].forest)]
        return super().choose(state, allowed)


def bot(name: str, playouts: int = 0) -> Entrant:
    # With no time limit only playouts or steps end a search, so a busy machine changes no result.
    return find_entrant(name, math.inf, playouts, steps=1)


def measure(
    ruleset: Ruleset, games: int, players: int, *bots: Entrant, characters: bool = False
) -> Report:
    # A seed for each kind of table keeps their figures independent.
    report = run(Plan(games, players + 10 * characters, bots, [ruleset], [players], [characters]))
    if report.games < games:
        raise KeyboardInterrupt
    return report


def strength(ruleset: Ruleset, playouts: int) -> Iterator[str]:
    """Prints how each level does against the one below, and yields the targets missed."""
    rows = []
    for stronger, weaker, games, target in (
        ("heuristic", "random", 1000, LEAST_HEURISTIC_WINS),
        ("search", "heuristic", 400, LEAST_SEARCH_WINS),
    ):
        report = measure(ruleset, games, 2, bot(stronger, playouts), bot(weaker))
        winner, loser = report.bots
        longest = report.timing.longest_move_seconds[stronger]
        rows.append(
            (
                f"{stronger} against {weaker}",
                f"{games:,}",
                percent(winner.wins),
                f"{winner.mean_score:.0f} to {loser.mean_score:.0f}",
                f"{report.timing.cpu_seconds / games:.2f} s",
                f"{longest:.2f} s",
            )
        )
        if winner.wins.rate < target:
            yield f"{stronger} won {winner.wins.rate:.1%} against {weaker}"
        if longest > MOST_SECONDS_A_MOVE:
            yield f"{stronger} took {longest:.2f} s over a move"
    show(("Match", "Games", "Wins", "Mean scores", "CPU a game", "Longest move"), rows)


def expert(ruleset: Ruleset, asked: int | None, matches: Iterable[str]) -> Iterator[str]:
    """Prints how the expert does with as much time as its rival, and yields the targets missed."""
    from brewhouse.bots.expert import ExpertBot

    rows = []
    for name, seconds, usual, target in map(EXPERT_MATCHES.__getitem__, matches):
        games = asked or usual
        ours = ExpertBot(think_seconds=seconds, clock=time.process_time)
        searcher = partial(SearchBot, think_seconds=seconds, clock=time.process_time)
        rival = Entrant(name, searcher) if name == "search" else bot(name)
        report = measure(ruleset, games, 2, Entrant("expert", partial(same, ours)), rival)
        winner, loser = report.bots
        scores = f"{winner.mean_score:.0f} to {loser.mean_score:.0f}"
        rows.append((name, f"{seconds} s", f"{games:,}", percent(winner.wins), scores))
        if winner.wins.rate < target:
            yield f"the expert won {winner.wins.rate:.1%} against {name} at {seconds} s"
    show(("Expert against", "A move", "Games", "Wins", "Mean scores"), rows)


def same(player: Bot, _seed: int) -> Bot:
    return player


def calibration(ruleset: Ruleset, games: int, players: int) -> Iterator[str]:
    """Prints how often a seat went on to win, by the tenth that its chance was in."""
    from brewhouse.bots.learned.evaluation import trained
    from brewhouse.bots.learned.learning import forecasts
    from brewhouse.bots.learned.self_play import play_games

    given, won, count = [0.0] * 10, [0.0] * 10, [0] * 10
    for done in range(0, games, 20):
        seed = FIRST_UNSEEN_SEED + done
        played = play_games(trained(), ruleset, players, min(20, games - done), seed, whim=0)
        chances, wins = forecasts(trained(), played)
        for chance, win in zip(chances.ravel().tolist(), wins.ravel().tolist(), strict=True):
            tenth = min(int(10 * chance), 9)
            given[tenth] += chance
            won[tenth] += win
            count[tenth] += 1
    rows = []
    for tenth in filter(count.__getitem__, range(10)):
        mean, rate = given[tenth] / count[tenth], won[tenth] / count[tenth]
        rows.append((f"{10 * tenth} to {10 * tenth + 10}%", f"{mean:.1%}", f"{rate:.1%}"))
        if abs(mean - rate) > MOST_MISCALIBRATION:
            yield f"seats that were given {mean:.0%} won {rate:.1%}"
    show(("Chance", "Mean given", "Won"), rows)


def cards(ruleset: Ruleset, games: int, expert_games: int) -> Iterator[str]:
    """Prints how games among equal bots go, and yields the targets missed."""
    plain = [measure(ruleset, games, players, bot("heuristic")) for players in SEAT_COUNTS]
    yield from points(plain)
    by_bot = {
        "heuristic": [
            measure(ruleset, games, players, bot("heuristic"), characters=True)
            for players in SEAT_COUNTS
        ],
        # A larger table has more of the Characters in each game, and so needs fewer.
        "expert": [
            measure(ruleset, math.ceil(2 * expert_games / n), n, bot("expert"), characters=True)
            for n in SEAT_COUNTS
        ],
    }
    turn_order([*plain, *by_bot["heuristic"], *by_bot["expert"]])
    for name, reports in by_bot.items():
        yield from characters(name, reports)
    yield from spaces(by_bot)
    yield from take_rates(by_bot)


def points(reports: Sequence[Report]) -> Iterator[str]:
    rows = [("Mean score", *(f"{report.bots[0].mean_score:.0f}" for report in reports))]
    for name, sources in SOURCES.items():
        shares = [report.share_of_points(*sources) for report in reports]
        rows.append((name, *(f"{share:.1%}" for share in shares)))
        if min(shares) < LEAST_SHARE_OF_POINTS:
            yield f"{name} gave {min(shares):.1%} of the points"
    rows.append(("Leftovers", *(f"{r.share_of_points('ingredients'):.1%}" for r in reports)))
    claimed = [report.forests_claimed / report.forests_dealt for report in reports]
    rows.append(("Forests claimed", *(f"{share:.1%}" for share in claimed)))
    if min(claimed) < LEAST_SHARE_OF_FORESTS:
        yield f"{min(claimed):.1%} of the Forests were claimed"
    show(("Points", *COLUMNS), rows)


def turn_order(reports: Iterable[Report]) -> None:
    pooled: defaultdict[tuple[int, int], Wins] = defaultdict(Wins)
    for row in (row for report in reports for row in report.wins_by_turn_order):
        pooled[row.players, row.place].games += row.wins.games
        pooled[row.players, row.place].wins += row.wins.wins
    cells = {key: interval(wins.rate, *wins.interval) for key, wins in pooled.items()}
    show(
        ("Turn order", *COLUMNS),
        [
            (str(place), *(cells.get((players, place), "") for players in SEAT_COUNTS))
            for place in range(1, max(SEAT_COUNTS) + 1)
        ],
    )


def characters(player: str, reports: Sequence[Report]) -> Iterator[str]:
    """A Character misses only if its whole interval does, so that luck alone seldom fails a run."""
    tables, furthest = [report.wins_by_character for report in reports], FURTHEST_FROM_EVEN[player]
    for column, table in zip(COLUMNS, tables, strict=True):
        for name, wins in table.items():
            if wins.low > wins.even + furthest or wins.high < wins.even - furthest:
                yield f"the {player}'s {name.title()} won {wins.rate:.1%} with {column}"
    show(
        (f"The {player} as", *COLUMNS),
        [
            (name.title(), *(percent(table[name]) if name in table else "" for table in tables))
            for name in tables[-1]
        ],
    )


def spaces(by_bot: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    """A Village space misses if neither bot uses it at any size of table."""
    dice: defaultdict[str, list[float]] = defaultdict(list)
    for report in (report for reports in by_bot.values() for report in reports):
        for space, count in report.rulesets[0].village.items():
            dice[space].append(count / report.games)
    for space, means in dice.items():
        if max(means) < LEAST_DICE_A_GAME:
            yield f"{space} took at most {max(means):.2f} dice a game"
    show(
        ("Dice a game", *(f"{name.title()}, {n}" for name in by_bot for n in SEAT_COUNTS)),
        [(space, *(f"{mean:.2f}" for mean in means)) for space, means in dice.items()],
    )


def take_rates(by_bot: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    """A card misses if both bots nearly always take it when they can, or both nearly never do."""
    rows = []
    for kind in ("potion", "creature"):
        rates = {name: taken(kind, reports) for name, reports in by_bot.items()}
        for name, by_card in rates.items():
            ranked = [f"{card} {rate:.0%}" for card, rate in by_card.items()]
            rows.append(
                (f"{kind.title()}s, {name}", ", ".join(ranked[:3]), ", ".join(ranked[:-4:-1]))
            )
        for card in rates["expert"]:
            both = [by_card[card] for by_card in rates.values() if card in by_card]
            if max(both) < LEAST_TAKEN or min(both) > MOST_TAKEN:
                yield f"{card} was taken {' and '.join(f'{rate:.0%}' for rate in both)} of the time"
    show(("Taken", "Most", "Least"), rows)


def taken(kind: str, reports: Iterable[Report]) -> dict[str, float]:
    """By card, most first: the share of the turns in which it could be taken that it was."""
    counts, chances = Counter[str](), Counter[str]()
    for card in (card for report in reports for card in report.rulesets[0].cards):
        if card.kind == kind and card.taken:
            counts[card.name] += card.taken.count
            chances[card.name] += card.taken.of
    rates = {name: counts[name] / chances[name] for name in chances}
    return dict(sorted(rates.items(), key=lambda pair: -pair[1]))


def village(ruleset: Ruleset) -> Iterator[str]:
    report = measure(ruleset, 1000, 2, Entrant("village", VillageBot), bot("heuristic"))
    homebody, rival = report.bots
    print(
        f"The Village-only bot wins {percent(homebody.wins)} of {report.games:,} games, "
        f"scoring {homebody.mean_score:.0f} to {rival.mean_score:.0f}.\n"
    )
    if homebody.wins.rate >= MOST_VILLAGE_WINS:
        yield f"the Village-only bot won {homebody.wins.rate:.1%}"


def percent(wins: WinRate) -> str:
    return interval(wins.rate, wins.low, wins.high)


def interval(rate: float, low: float, high: float) -> str:
    return f"{rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def show(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (headings, ["---", *["--:"] * (len(headings) - 1)], *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def main() -> None:
    keep_numpy_to_one_thread()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        choices=("cards", "village", "bots", "expert", "calibration"),
        help="one part, in place of cards and village",
    )
    parser.add_argument("--match", choices=EXPERT_MATCHES, action="append", help="the expert's")
    parser.add_argument("--players", type=int, choices=SEAT_COUNTS, default=2, help="to calibrate")
    parser.add_argument("--ruleset", default="standard", help="a built-in name or a TOML file")
    parser.add_argument("--games", type=int, help=f"for each column ({GAMES}) or expert's match")
    parser.add_argument("--expert-games", type=int, default=540, help="for cards, at two seats")
    parser.add_argument("--playouts", type=int, default=3, help="the search bot's, for a move")
    arguments = parser.parse_args()
    if any(games is not None and games < 1 for games in (arguments.games, arguments.expert_games)):
        parser.error("there must be 1 game or more")
    ruleset = find_ruleset(arguments.ruleset)
    print(f"Ruleset {ruleset.name}, hash {ruleset.hash.hex()[:12]}\n")
    parts = {
        "bots": strength(ruleset, arguments.playouts),
        "expert": expert(ruleset, arguments.games, arguments.match or EXPERT_MATCHES),
        "calibration": calibration(ruleset, arguments.games or GAMES, arguments.players),
        "cards": cards(ruleset, arguments.games or GAMES, arguments.expert_games),
        "village": village(ruleset),
    }
    chosen = [arguments.only] if arguments.only else ["cards", "village"]
    misses = [miss for name in chosen for miss in parts[name]]
    if misses:
        sys.exit(f"Missed: {'; '.join(misses)}.")


if __name__ == "__main__":
    main()
