"""Records that were saved once. Each holds its ruleset, so tuning the cards leaves them valid.

If one fails, a rule or the format has changed, and people's saved records would fail too.
"""

import gzip
from functools import cache

import pytest

from brewhouse.game.game import Game
from brewhouse.game.lines import entry_lines
from brewhouse.record import read_records, verify_record
from brewhouse.record.verifier import ruleset_of
from brewhouse.record.writer import record_lines
from brewhouse.rules import RULES_VERSION
from brewhouse.v1 import actions_pb2, events_pb2, log_pb2
from tests.game.games import KEY, ScriptedGame
from tests.record.make_golden import GAMES, path_of


@cache
def golden(name, rules_version=RULES_VERSION):
    return next(read_records(path_of(name, rules_version)))


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("rules_version", range(1, RULES_VERSION + 1))
def test_every_rules_version_has_records_that_still_verify_and_fold(name, rules_version):
    assert path_of(name, rules_version).exists(), "Run python -m tests.record.make_golden"
    record = golden(name, rules_version)
    report = verify_record(record, keys=[KEY.public])
    assert report.sound, (report.bad_version, report.problem)
    game = Game(record.entries[0].payload, ruleset_of(record))
    for entry in record.entries[1:]:
        game.apply(entry.payload)
    assert (game.hash, game.result) == (report.hash, report.result)
    assert game.state.rules_version == rules_version


def test_the_rules_see_the_version_that_a_game_was_made_with(monkeypatch):
    monkeypatch.setattr("brewhouse.rules.RULES_VERSION", RULES_VERSION + 1)
    state = ScriptedGame().deal().game.state
    assert state.rules_version == state.seen_by(None).rules_version == RULES_VERSION + 1
    old = golden("eventful", 1)
    assert Game(old.entries[0].payload, ruleset_of(old)).state.rules_version == 1


def test_a_record_is_still_written_byte_for_byte_alike():
    record = golden("pledged")
    written = "".join(record_lines(ruleset_of(record), record.entries, record.keys))
    assert written == gzip.decompress(path_of("pledged", RULES_VERSION).read_bytes()).decode()


def test_they_have_every_command_action_and_event_between_them():
    contents = [entry.content for name in GAMES for entry in golden(name).entries]
    actions = [content.action for content in contents if content.HasField("action")]
    events = [event for content in contents for event in content.events]
    for kind, oneof, messages in (
        (log_pb2.EntryContent, "command", contents),
        (actions_pb2.Action, "kind", actions),
        (events_pb2.Event, "kind", events),
    ):
        every = {field.name for field in kind.DESCRIPTOR.oneofs_by_name[oneof].fields}
        assert {message.WhichOneof(oneof) for message in messages} == every


def test_a_games_own_sentences_come_in_order():
    record = golden("eventful")
    ruleset = ruleset_of(record)
    lines = [line for entry in record.entries for line in entry_lines(ruleset, entry.content)]
    moves = ("game.stand_in", "game.declined", "game.turn_ended")
    own = [line for line in lines if line.key.startswith("game.") and line.key not in moves]
    assert [line.text for line in own[:5]] == [
        "A game for 4 seats is made.",
        "Seat 3 joins.",
        "Every seat is given 30 s more.",
        "Seat 1 joins.",
        "Seat 2 does not join in time.",
    ]
    assert [line.key.removeprefix("game.") for line in own[5:]] == [
        *("paused", "resumed", "time_added", "time_credited", "restored", "out_of_time"),
        *("won", "placed", "placed", "placed"),
    ]
