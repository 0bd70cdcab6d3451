"""Plays games with no server, and writes their records."""

import json
import random
from functools import cache

from brewhouse import rules
from brewhouse.game.chain import GENESIS, chain_hash, commit_to, pledge_of, request_digest
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee, open_game
from brewhouse.game.signing import SigningKey
from brewhouse.record.writer import record_lines
from brewhouse.rules.loading import builtin_ruleset
from brewhouse.v1 import game_setup_pb2 as setup
from brewhouse.v1 import log_pb2

KEY = SigningKey(bytes(range(32)))
OTHER_KEY = SigningKey(bytes(range(1, 33)))
SEED = bytes(range(100, 132))
GAME_ID = "recordtestgameaaaaaaaaaa"
START_MS = 1_800_000_000_000
JOIN_MS = 60_000
BANK_MS = 900_000
INCREMENT_MS = 15_000
LIVE = {"live": {"bank_seconds": BANK_MS // 1000, "increment_seconds": INCREMENT_MS // 1000}}


def successor_of(key, private=bytes(range(2, 34))):
    successor = SigningKey(private)
    successor.public.endorsement.CopyFrom(key.endorse(successor.public))
    return successor


def entropy_of(seat):
    return bytes([seat + 1]) * 16


class ScriptedGame:
    """A game, its log and its clock. In `seats`, "p" is a player and "b" a bot."""

    def __init__(
        self,
        seats="pp",
        *,
        ruleset="standard",
        control=LIVE,
        play_on=False,
        rated=True,
        characters=False,
        seed=SEED,
        referee=Referee,
        cards=None,
        **create,
    ):
        # The first edition, so that a retuning changes no seeded game and no test vector.
        self.ruleset = cards or builtin_ruleset(f"{ruleset}@1")
        self.now, self.seed = START_MS, seed
        self.random = random.Random(seed)
        fields = {
            "game_id": GAME_ID,
            "seed_commitment": commit_to(seed),
            "settings": setup.GameSettings(
                ruleset=ruleset, characters=characters, time_control=control, rated=rated
            ),
            "occupants": [
                {"player_id": f"player{n}"} if kind == "p" else {"bot_level": "BOT_LEVEL_RANDOM"}
                for n, kind in enumerate(seats)
            ],
            "join_deadline_time_ms": START_MS + JOIN_MS,
            "no_show_policy": "NO_SHOW_POLICY_PLAY_ON" if play_on else "NO_SHOW_POLICY_CALL_OFF",
        }
        self.game, first = open_game(log_pb2.Create(**fields | create), self.ruleset, self.now)
        self.referee = referee(self.game, seed)
        self.payloads = [first]

    def do(self, command, *arguments, after=0, credit=0, **options):
        """Gives the referee a command `after` some milliseconds, and returns the entry."""
        at = EntryTime(self.now + after, credit)
        self.payloads.append(getattr(self.referee, command)(*arguments, at, **options))
        self.now = at.time_ms
        return log_pb2.EntryContent.FromString(self.payloads[-1])

    def pledge(self, seat, **timing):
        return self.do("pledge", seat, pledge_of(self.game.id, seat, entropy_of(seat)), **timing)

    def join(self, seat, **timing):
        return self.do("join", seat, entropy_of(seat), self.game.create.seed_commitment, **timing)

    def deal(self):
        for number, seat in enumerate(self.game.seats):
            if seat.awaited:
                self.join(number)
        return self

    def options(self):
        return self.game.legal_actions()

    def move(self, **timing):
        game = self.game
        if game.next_actor == log_pb2.ACTOR_STAND_IN:
            return self.do("act", game.seat_to_act, rules.stand_in(game.state), **timing)
        action = self.random.choice(self.options())
        digest = request_digest(f"move {game.version}")
        return self.do("act", game.seat_to_act, action, request_digest=digest, **timing)

    def play_until(self, reached, after=0):
        while not reached():
            self.move(after=after)
        return self

    def finish_turn(self):
        turn = self.game.state.turn
        return self.play_until(lambda: self.game.state.turn != turn)

    def finish(self):
        return self.deal().play_until(lambda: self.game.result, after=700)

    def back_to(self, version):
        """Forgets every later entry, as a server with an old copy of its data does."""
        del self.payloads[version:]
        self.game = Game(self.payloads[0], self.ruleset)
        for payload in self.payloads[1:]:
            self.game.apply(payload)
        self.referee, self.now = Referee(self.game, self.seed), self.game.time_ms
        return self

    def contents(self):
        return [log_pb2.EntryContent.FromString(payload) for payload in self.payloads]

    def receipt(self, version, key=KEY):
        return key.receipt(self.game.id, version, chained(self.payloads)[version - 1].hash)

    def record(self, **options):
        return signed_record(self.ruleset, self.payloads, **options)


@cache
def finished_game():
    """One whole game, for tests that leave it as it is."""
    return ScriptedGame().finish()


@cache
def short_game():
    """A few moves and a resignation, for tests that leave it as it is."""
    script = ScriptedGame().deal().finish_turn().finish_turn()
    script.do("resign", 0, after=1_000)
    return script


def chained(payloads):
    entries, head = [], GENESIS
    for version, payload in enumerate(payloads, 1):
        head = chain_hash(head, payload)
        entries.append(log_pb2.Entry(version=version, hash=head, payload=payload))
    return entries


def signed_record(ruleset, payloads, key=KEY, keys=None):
    """What a server that holds `key` would export for these payloads, true or not."""
    entries = chained(payloads)
    first, last = (log_pb2.EntryContent.FromString(payloads[at]) for at in (0, -1))
    if last.HasField("result"):
        entries[-1].seal.CopyFrom(key.seal(first.create.game_id, len(entries), entries[-1].hash))
    return "".join(record_lines(ruleset, entries, keys or [key.public])).encode()


def parsed(record):
    return [json.loads(line) for line in record.splitlines()]


def joined(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()
