"""Measures the bots' strength and the cards' balance, and fails if a target is missed.

It prints the tables of docs/bots.md and docs/balance.md. Every figure follows from the seed,
but for those of the expert's matches, which are timed by the CPU's clock.
"""

import argparse
import math
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from brewhouse.bots import Bot, HeuristicBot, SearchBot
from brewhouse.rules import Action, Ruleset, State, builtin_rulesets, load_ruleset
from brewhouse.rules.actions import Place
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.threads import keep_numpy_to_one_thread
from brewhouse_cli.simulation.entrants import Entrant, find_entrant
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.report import Report, WinRate
from brewhouse_cli.simulation.run import run

LEAST_SHARE_OF_POINTS = 0.15
LEAST_SHARE_OF_FORESTS = 0.30
MOST_VILLAGE_WINS = 0.10
LEAST_HEURISTIC_WINS = 0.95
LEAST_SEARCH_WINS = 0.65
MOST_SECONDS_A_MOVE = 1.0
MOST_MISCALIBRATION = 0.05
EXPERT_MATCHES = {
    "quick": ("search", 0.02, 0.70),
    "slow": ("search", 0.2, 0.70),
    "heuristic": ("heuristic", 0.2, 0.85),
}
"""Each one's rival, seconds a move, and least share of wins."""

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
    # With no time limit the playouts alone end a search, so a busy machine changes no result.
    return find_entrant(name, math.inf, playouts)


def measure(
    ruleset: Ruleset, games: int, players: int, *bots: Entrant, characters: bool = False
) -> Report:
    # A seed for each player count keeps the columns of a table independent.
    report = run(Plan(games, players, bots, [ruleset], [players], [characters]))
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


def expert(ruleset: Ruleset, games: int, matches: Iterable[str]) -> Iterator[str]:
    """Prints how the expert does with as much time as its rival, and yields the targets missed."""
    from brewhouse.bots.expert import ExpertBot

    rows = []
    for name, seconds, target in map(EXPERT_MATCHES.__getitem__, matches):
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
    # Training draws its seeds from a range so large that it has met none of these.
    for seed in range(0, games, 20):
        played = play_games(trained(), ruleset, players, min(20, games - seed), seed, whim=0)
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


def cards(ruleset: Ruleset, games: int) -> Iterator[str]:
    """Prints how games among heuristic players go, and yields the targets missed."""
    reports = [measure(ruleset, games, players, bot("heuristic")) for players in SEAT_COUNTS]
    columns = [f"{players} players" for players in SEAT_COUNTS]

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
    show(("Points", *columns), rows)

    uses = [report.rulesets[0].village for report in reports]
    show(
        ("Dice a game", *columns),
        [(space, *(f"{use[space] / games:.2f}" for use in uses)) for space in uses[0]],
    )

    places = [{row.place: percent(row.wins) for row in r.wins_by_turn_order} for r in reports]
    show(
        ("Turn order", *columns),
        [(str(place), *(wins.get(place, "") for wins in places)) for place in places[-1]],
    )

    characters = [
        measure(ruleset, games, players, bot("heuristic"), characters=True).wins_by_character
        for players in SEAT_COUNTS
    ]
    show(
        ("Character", *columns),
        [
            (name.title(), *(percent(wins[name]) if name in wins else "" for wins in characters))
            for name in characters[-1]
        ],
    )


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
    return f"{wins.rate:.1%} ({100 * wins.low:.1f} to {100 * wins.high:.1f})"


def show(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (headings, ["---", *["--:"] * (len(headings) - 1)], *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def main() -> None:
    keep_numpy_to_one_thread()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=("bots", "expert", "calibration", "cards", "village"), help="one part"
    )
    parser.add_argument("--match", choices=EXPERT_MATCHES, action="append", help="the expert's")
    parser.add_argument("--players", type=int, choices=SEAT_COUNTS, default=2, help="to calibrate")
    parser.add_argument("--ruleset", default="standard", help="a built-in name or a TOML file")
    parser.add_argument("--games", type=int, default=400, help="for each column or match")
    parser.add_argument("--playouts", type=int, default=3, help="the search bot's, for a move")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be 1 or more")
    ruleset = builtin_rulesets().get(arguments.ruleset) or load_ruleset(arguments.ruleset)
    print(f"Ruleset {ruleset.name}, hash {ruleset.hash.hex()[:12]}\n")
    parts = {
        "bots": strength(ruleset, arguments.playouts),
        "expert": expert(ruleset, arguments.games, arguments.match or EXPERT_MATCHES),
        "calibration": calibration(ruleset, arguments.games, arguments.players),
        "cards": cards(ruleset, arguments.games),
        "village": village(ruleset),
    }
    misses = [miss for name in parts if arguments.only in (None, name) for miss in parts[name]]
    if misses:
        sys.exit(f"Missed: {'; '.join(misses)}.")


if __name__ == "__main__":
    main()
