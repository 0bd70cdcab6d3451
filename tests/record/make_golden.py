"""Adds the latest rules version's golden records: `python -m tests.record.make_golden`.

It never replaces one. They stand for the records that people have saved, which must always verify.
"""

import gzip
from functools import partial
from pathlib import Path

from brewhouse.rules import RULES_VERSION, Character, actions
from brewhouse.v1 import log_pb2
from tests.game.games import JOIN_MS, ScriptedGame

FOLDER = Path(__file__).with_name("golden")


def eventful_game(kind=ScriptedGame):
    """A game with a no-show, an outage, a flag fall, and every ruling that lets it go on."""
    script = kind("pppb", play_on=True)
    script.join(2, after=2_000)
    script.do("add_time", None, 30, after=1_000, request_digest=bytes(8))
    script.join(0, after=2_000, credit=500)
    script.do("time_out", after=2 * JOIN_MS)
    script.finish_turn().do("pause", after=300)
    script.finish_turn().do("resume", after=90_000)
    script.do("add_time", 0, 45, after=100)
    script.play_until(lambda: script.game.state.round == 2, after=900)
    script.play_until(lambda: script.game.next_actor == log_pb2.ACTOR_PLAYER)
    script.do("mark_restore", after=3_600_000)
    script.do("time_out", after=script.game.deadline_time_ms - script.now)
    return script.finish()


def _pledged_game():
    """Two pledge, of whom one never joins."""
    script = ScriptedGame("ppp", play_on=True)
    script.pledge(0, after=1_000)
    script.pledge(2, after=1_000)
    script.join(1, after=JOIN_MS - 3_000)
    script.join(0, after=10_000)
    script.do("time_out", after=5_000)
    script.finish_turn().do("call_off")
    return script


def _game_with_time_called():
    """It has every ruling that only a tournament's game can."""
    script = ScriptedGame("ppp", play_on=True, tournament_id="cup", first_seat=2)
    script.do("forfeit", 1, after=1_000)
    script.deal().do("add_time", 2, 60, request_digest=bytes(8))
    script.do("add_time", 2, 60, after=1_000, taken_back=True)
    script.do("call_time", after=1_000)
    script.do("call_time", after=1_000, taken_back=True)
    script.play_until(lambda: script.game.state.turn == 5).do("call_time")
    return script.finish()


class _KeenGame(ScriptedGame):
    """Random play seldom affords a claim or empties the Potion deck, so these seats try to."""

    def options(self):
        legal, state = super().options(), self.game.state
        if state.seats[state.to_act].character is Character.WARDEN:
            thrifty = [each for each in legal if not isinstance(each, actions.Brew)]
            claims = [each for each in legal if isinstance(each, actions.Claim)]
            return claims or [each for each in thrifty if not getattr(each, "pay", None)]
        keen = actions.Brew | actions.Drink | actions.Claim | actions.Reserve | actions.ScorchForest
        village = {space.id for space in state.village}
        homely = [
            each for each in legal if isinstance(each, actions.Place) and each.space in village
        ]
        eager = [each for each in legal if isinstance(each, keen)]
        return eager or (homely if homely and self.random.random() < 0.6 else legal)


def _whole(ruleset, seats, characters, seed):
    kind = _KeenGame if seats == 4 else ScriptedGame
    script = kind("p" * seats, ruleset=ruleset, characters=characters, seed=bytes([seed]) * 32)
    return script.finish()


def _ended_by(*command, **options):
    script = ScriptedGame(**options).deal().finish_turn()
    script.do(*command, after=1_000)
    return script


GAMES = {
    "standard-2": partial(_whole, "standard", 2, False, 0),
    "standard-3": partial(_whole, "standard", 3, True, 0),
    "standard-4": partial(_whole, "standard", 4, True, 0),
    "tabletop-2": partial(_whole, "tabletop", 2, True, 0),
    "tabletop-3": partial(_whole, "tabletop", 3, False, 0),
    "tabletop-4": partial(_whole, "tabletop", 4, True, 0),
    "eventful": eventful_game,
    "pledged": _pledged_game,
    "time-called": _game_with_time_called,
    "resigned": partial(_ended_by, "resign", 1, control={"correspondence": {"days_per_turn": 3}}),
    "called-off": partial(_ended_by, "call_off", control={"untimed": {}}),
}


def path_of(name, rules_version):
    suffix = "" if rules_version == 1 else f".rules-{rules_version}"
    return FOLDER / f"{name}{suffix}.jsonl.gz"


if __name__ == "__main__":
    for name, play in GAMES.items():
        if not (path := path_of(name, RULES_VERSION)).exists():
            path.write_bytes(gzip.compress(play().record(), mtime=0))
            print(f"Added {path.name}")
