"""Does random things to a tournament, many of which it should refuse."""

from brewhouse.tournament.agenda import Step, next_due, overdue_tables
from brewhouse.tournament.state import Phase
from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk


def any_desk(chance):
    size, format_ = chance.choice([2, 2, 3, 4]), chance.choice([SWISS, LEAGUE, KNOCKOUT])
    length = {"rounds": chance.randint(1, 3), "top_cut": chance.choice([0, 2, 4, 5])}
    has_knockout = format_ == KNOCKOUT or length["top_cut"]
    return Desk(
        chance.randint(3, 3 * size + 2),
        format=format_,
        table_size=size,
        advancing=chance.randint(1, size - 1),
        games_per_series=chance.choice([0, 0, 2, 3]),
        third_place=bool(size == 2 and has_knockout and chance.random() < 0.6),
        cardboard=chance.random() < 0.3,
        max_players=chance.choice([0, 0, 5]),
        round_seconds=chance.choice([0, 60]),
        late_entry_rounds=chance.choice([0, 2]),
        game={"time_control": {"live": {}}},
        **({} if format_ == KNOCKOUT else length),
    )


class Mishaps:
    def __init__(self, desk, chance):
        self.desk, self.state, self.chance = desk, desk.state, chance

    def move_on(self):
        """What happens when nothing goes wrong."""
        desk, state, due = self.desk, self.state, next_due(self.state)
        waiting = [t for r in state.rounds[-1:] for t in r.tables if t.placings is None]
        if state.phase is Phase.REGISTRATION:
            desk.add(started={"seed": self.chance.randbytes(8)})
        elif state.phase is Phase.CANCELLED:
            desk.revert(in_force(state, "cancel"))
        elif state.paused and not waiting:
            desk.rule(resume={})
        elif due and due.step is Step.CALL_TIME and due.time_ms <= desk.now_ms:
            desk.add("", time_called={"tables": overdue_tables(state, desk.now_ms)})
        elif not waiting:
            desk.pair()
        elif (table := self.chance.choice(waiting)).is_playing and table.game_id:
            ranks = self._ranks(table) if self.chance.random() < 0.97 else {}
            desk.end_game(table.number, ranks, {n: self._upto(3) for n in ranks if ranks[n]})
        else:
            desk.set_result(table, self._ranks(table))

    def come_or_go(self):
        desk, entrant = self.desk, self.chance.choice(self.state.entrants)
        newcomer = f"late{self.state.version}"
        self.chance.choice(
            [
                lambda: desk.add(entrant.player_id, withdrew=entrant.number),
                lambda: desk.add(entrant.player_id, checked_in=entrant.number),
                lambda: desk.add(checked_in=entrant.number),
                lambda: desk.register(self.chance.choice([entrant.player_id, newcomer])),
                lambda: desk.add(entered={"newcomers": [{"player_id": newcomer}]}),
            ]
        )()

    def update(self):
        changes = {
            "rounds": self._upto(4),
            "top_cut": self.chance.choice([0, 2, 4]),
            "table_size": self.chance.randint(2, 4),
            "format": self.chance.choice([SWISS, LEAGUE, KNOCKOUT]),
            "advancing": self._upto(2),
            "bye_points": self.chance.choice([0, 1.5]),
            "points": [{"by_place": [2, 1]}],
            "third_place": self.chance.random() < 0.5,
            "games_per_series": self._upto(3),
            "max_players": self.chance.randint(2, 12),
            "cardboard": self.chance.random() < 0.5,
        }
        self.desk.update(**dict([self.chance.choice(list(changes.items()))]))

    def any_ruling(self):
        state, chance = self.state, self.chance
        number, last = self._upto(len(state.entrants)), len(state.rounds)
        renaming = {"rename": {"entrant": number, "name_digest": chance.randbytes(2)}}
        rulings = [
            {"admit": {"entrant": number}},
            {"admit": {"newcomer": {"player_id": f"new{state.version}", "from_roster": True}}},
            {"drop": number},
            {"disqualify": number},
            {"resume" if state.paused else "pause": {}},
            chance.choice([{"finish": {}}, {"cancel": {}}]),
            chance.choice([renaming, {"issue_code": number}]),
            self._reseat(last),
            self._reseat(last + 1),
        ]
        if state.rounds:
            table, at = (
                chance.choice(list(state.tables())),
                self._upto(len(state.rounds[-1].tables)),
            )
            placings = [{"entrant": n, "rank": rank} for n, rank in self._ranks(table).items()]
            result = {"round": table.round, "table": table.number, "placings": placings}
            rulings += [
                *[{"set_result": result}] * 4,
                {"replay": {"round": last, "table": at}},
                {"unpair": {"round": last}},
                {"add_time": {"table": at, "seconds": 30}},
                {"call_time": {"round": last, "table": chance.choice([0, at])}},
            ]
        kinds = [each.ruling.WhichOneof("kind") for each in state.rulings]
        # The commonest kinds must not crowd out the rest.
        weights = [1 / kinds.count(kind) for kind in kinds]
        for target in chance.choices(state.rulings, weights, k=8) if kinds else ():
            rulings.append({"revert": {"version": target.version}})
        return chance.choice(rulings)

    def _reseat(self, number):
        """It keeps the tables up to the last that has a result."""
        tables = self.state.rounds[-1].tables if 0 < number <= len(self.state.rounds) else []
        done = max((table.number for table in tables if table.placings), default=0)
        seats = [table.entrants for table in tables[:done]]
        rest = [n for n in self.state.playing() if not any(n in kept for kept in seats)]
        self.chance.shuffle(rest)
        while len(rest) >= (size := self.chance.randint(2, 3)):
            seats, rest = [*seats, rest[:size]], rest[size:]
        tables = [{"entrants": each} for each in seats]
        return {"reseat": {"round": number, "tables": tables, "byes": rest}}

    def _ranks(self, table):
        marks = {n: self._upto(6) for n in table.entrants if self.chance.random() < 0.9}
        return {
            n: 1 + sum(mark > marks[n] for mark in marks.values()) if n in marks else 0
            for n in table.entrants
        }

    def _upto(self, most):
        return self.chance.randint(1, most)


def in_force(state, kind):
    """The latest ruling of a kind that has not been reverted."""
    return max(
        version
        for version, change in state.changes.items()
        if change.ruling and change.ruling.HasField(kind) and not change.reverted_by
    )
