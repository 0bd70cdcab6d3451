"""Runs a tournament with no server, one checked event at a time."""

from collections import Counter
from copy import copy
from itertools import combinations

from brewhouse.tournament.checks import check
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.rounds import contenders, pair_next_round
from brewhouse.tournament.settings import POINT, completed
from brewhouse.tournament.standings import standings
from brewhouse.tournament.state import FORMAT_VERSION, State
from brewhouse.tournament.updates import edited
from brewhouse.v1.tournament_log_pb2 import TournamentEvent, TournamentSettings

SWISS, LEAGUE, KNOCKOUT = (f"TOURNAMENT_FORMAT_{name}" for name in ("SWISS", "LEAGUE", "KNOCKOUT"))


class Desk:
    """Entrant 1 has the best rating, entrant 2 the next, and so on."""

    def __init__(self, players, versions=(FORMAT_VERSION, PAIRING_VERSION), **settings):
        self.state, self.events, self.now_ms = State(), [], 0
        created = {
            "tournament_id": "t",
            "format_version": versions[0],
            "pairing_version": versions[1],
            "settings": completed(TournamentSettings(**settings)),
        }
        self.add(created=created)
        roster = [{"player_id": f"p{n}", "rating": -n, "from_roster": True} for n in range(players)]
        if roster:
            self.add(entered={"newcomers": roster})

    def add(self, actor_id="organiser", **fields):
        version = self.state.version + 1
        event = TournamentEvent(version=version, time_ms=self.now_ms, actor_id=actor_id, **fields)
        check(self.state, event)
        evolve(self.state, event)
        self.events.append(event)

    def rule(self, actor_id="organiser", **ruling):
        self.add(actor_id, ruling=ruling, reason_digest=b"why")
        return self.state.version

    def revert(self, version):
        return self.rule(revert={"version": version})

    def unpair(self):
        return self.rule(unpair={"round": len(self.state.rounds)})

    def update(self, **changes):
        settings = edited(self.state.settings, TournamentSettings(**changes), list(changes))
        self.add(updated={"settings": completed(settings)})

    def copy(self):
        other = copy(self)
        other.state, other.events = self.state.copy(), self.events.copy()
        return other

    def register(self, player_id):
        self.add(player_id, entered={"newcomers": [{"player_id": player_id}]})

    def admit_newcomer(self):
        newcomer = {"player_id": f"late{self.state.version}", "from_roster": True}
        self.rule(admit={"newcomer": newcomer})
        return len(self.state.entrants)

    def start(self, seed=b"seed"):
        self.add(started={"seed": seed})
        return self

    def pair(self):
        """The next round, or None once the tournament has finished."""
        if len(contenders(self.state)) < 2:
            self.add("", finished={})
            return None
        self.add("", paired=pair_next_round(self.state))
        return self.state.rounds[-1]

    def set_result(self, table, ranks):
        placings = [{"entrant": entrant, "rank": rank} for entrant, rank in ranks.items()]
        result = {"round": table.round, "table": table.number, "placings": placings}
        return self.rule(set_result=result)

    def end_game(self, number, ranks, scores=()):
        """At a table of the latest round. With no ranks, an admin has called it off."""
        table, scores = self.state.rounds[-1].table(number), dict(scores)
        placings = [
            {"entrant": entrant, "rank": ranks[entrant], "score": scores.get(entrant, 0)}
            for entrant in (table.entrants if ranks else ())
        ]
        self.add("", game_ended={"table": number, "game_id": table.game_id, "placings": placings})

    def settle(self, key=lambda entrant: entrant):
        """Finishes the round, with the lowest key first at each table."""
        for table in self.state.rounds[-1].tables:
            order = sorted(table.entrants, key=key)
            self.set_result(table, {entrant: rank for rank, entrant in enumerate(order, 1)})

    def play(self, key=lambda entrant: entrant):
        while self.pair():
            self.settle(key)
        return self

    def points(self):
        return {line.entrant.number: line.points / POINT for line in standings(self.state)}

    def ranking(self):
        return [(line.rank, line.entrant.number) for line in standings(self.state)]

    def tables(self):
        return [[table.entrants for table in round_.tables] for round_ in self.state.rounds]


def meetings(rounds):
    tables = (table for tables in rounds for table in tables)
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def repeats(rounds):
    return sum(times - 1 for times in meetings(rounds).values())
