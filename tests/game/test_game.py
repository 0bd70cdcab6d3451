import subprocess
import sys

import pytest

from brewhouse import rules
from brewhouse.game.errors import BrokenLogError, UnknownLogError
from brewhouse.game.game import Game
from brewhouse.v1 import log_pb2
from tests.game.games import ScriptedGame, short_game
from tests.record.make_golden import eventful_game

FIELD_99 = b"\x9a\x06\x00"
SEEN = (
    *("version", "hash", "time_ms", "state", "phase", "seats", "result", "paused", "restored"),
    *("deadline_time_ms", "time_left_ms", "seat_to_act", "next_actor"),
)


def test_the_fold_equals_the_live_game_at_every_version():
    class Followed(ScriptedGame):
        folded = None

        def do(self, *command, **options):
            self.folded = self.folded or Game(self.payloads[0], self.ruleset)
            entry = super().do(*command, **options)
            self.folded.apply(self.payloads[-1])
            for name in SEEN:
                assert getattr(self.folded, name) == getattr(self.game, name), name
            assert self.folded.legal_actions() == self.game.legal_actions()
            return entry

    assert eventful_game(Followed).folded.result.reason == log_pb2.END_REASON_SCORED


def test_a_spectator_does_not_get_a_bots_seat():
    game = ScriptedGame("bp").game
    assert [game.seat_of(who) for who in ("", "player1", "stranger")] == [None, 1, None]


def _dealt():
    script = short_game()
    game = Game(script.payloads[0], script.ruleset)
    for payload in script.payloads[1:3]:
        game.apply(payload)
    return game, script.contents()[3]


def test_an_unknown_event_or_command_is_unknown_and_not_broken():
    game, entry = _dealt()
    entry.events.add().MergeFromString(FIELD_99)
    with pytest.raises(UnknownLogError, match="event"):
        game.apply(entry.SerializeToString())
    game, entry = _dealt()
    entry.ClearField("action")
    with pytest.raises(UnknownLogError, match="command"):
        game.apply(entry.SerializeToString() + FIELD_99)


@pytest.mark.parametrize("field", ["format_version", "rules_version"])
def test_a_later_version_is_unknown(field):
    first = short_game().contents()[0]
    setattr(first.create, field, 99)
    with pytest.raises(UnknownLogError):
        Game(first.SerializeToString(), short_game().ruleset)


@pytest.mark.parametrize(
    "change",
    [
        {"version": 9},
        {"time_ms": 5},
        {"charged_ms": 10**9},
        {"events": [{"potion_drunk": {"seat": 0, "potion": 1}}]},
        {"events": [{"game_ended": {}}]},
        {"create": {}},
        {"join": {}, "seat": 7},
    ],
)
def test_an_entry_that_does_not_fit_is_broken(change):
    game, entry = _dealt()
    entry.MergeFrom(log_pb2.EntryContent(**change))
    with pytest.raises(BrokenLogError, match="Entry 4"):
        game.apply(entry.SerializeToString())


def test_bytes_that_are_no_entry_are_broken():
    with pytest.raises(BrokenLogError):
        _dealt()[0].apply(b"\xff\xff")


@pytest.mark.parametrize("options", [{"seats": "p"}, {"seats": "bb"}, {"control": None}])
def test_a_game_that_could_never_be_played_is_not_opened(options):
    with pytest.raises(BrokenLogError):
        ScriptedGame(**options)


def test_a_game_folds_only_under_its_own_ruleset():
    with pytest.raises(BrokenLogError, match="ruleset"):
        Game(short_game().payloads[0], rules.builtin_rulesets()["tabletop"])


def test_signing_does_not_load_the_rules():
    code = "import sys, brewhouse.game.signing; print('brewhouse.rules' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
