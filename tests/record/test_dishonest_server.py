"""The server holds the signing key, so each forgery here has a whole chain and a good seal."""

import pytest

from brewhouse import rules
from brewhouse.game.chain import commit_to
from brewhouse.game.referee import Referee
from brewhouse.record import KeptReceipt, NotARecordError, Verdict, verify
from brewhouse.v1 import log_pb2
from tests.game.games import (
    BANK_MS,
    KEY,
    OTHER_KEY,
    SEED,
    ScriptedGame,
    entropy_of,
    finished_game,
    short_game,
    signed_record,
)

OTHER_SEED = bytes(32)


def resigned(script):
    script.deal().do("resign", 0)
    return script


def forged(script, version, change):
    """The game's record, signed afresh after `change` has edited one entry."""
    contents = script.contents()
    change(contents[version - 1])
    return signed_record(script.ruleset, [content.SerializeToString() for content in contents])


def assert_caught(record, version, words, **kept):
    report = verify(record, keys=[KEY.public], **kept)
    assert (report.verdict, report.bad_version) == (Verdict.UNSOUND, version), report.problem
    assert words in report.problem
    assert (report.result, report.proven) == (None, [])


def test_the_forger_passes_when_it_changes_nothing():
    assert verify(forged(finished_game(), 5, lambda entry: None), keys=[KEY.public]).sound


@pytest.mark.parametrize("label", ["roll/3/1/8/0", "potion/5", "forest/4", "first-seat"])
def test_one_loaded_draw_in_an_otherwise_perfect_game(label):
    loaded_at = []

    class Loaded(Referee):
        def draw(self, drawn, sides):
            if drawn == label:
                loaded_at.append(self.game.version + 1)
            return (super().draw(drawn, sides) + (drawn == label)) % sides

    record = ScriptedGame(referee=Loaded).finish().record()
    assert_caught(record, loaded_at[0], "the seed, the entropy and the rules")


def test_a_roll_changed_afterwards():
    def change(entry):
        faces = next(
            event for event in entry.events if event.HasField("dice_rolled")
        ).dice_rolled.faces
        faces[0] = faces[0] % 3 + 1

    assert_caught(forged(finished_game(), 3, change), 3, "diceRolled.faces[0]")


def test_another_seed_revealed():
    script = finished_game()
    last = script.game.version
    record = forged(script, last, lambda entry: setattr(entry.result, "seed", OTHER_SEED))
    assert_caught(record, last, "committed to")


def test_a_game_played_from_a_seed_that_was_not_committed_to():
    script = resigned(ScriptedGame(seed=OTHER_SEED, seed_commitment=commit_to(SEED)))
    assert_caught(script.record(), 4, "committed to")
    assert_caught(forged(script, 4, lambda entry: setattr(entry.result, "seed", SEED)), 3, "events")


def test_seed_and_commitment_both_swapped_after_a_join():
    record = resigned(ScriptedGame(seed=OTHER_SEED)).record()
    assert verify(record).sound
    assert_caught(record, 2, "another history", receipts=[short_game().receipt(2)])


def test_a_commitment_other_than_the_player_saw_even_with_a_receipt_to_match():
    script = resigned(ScriptedGame(seed=OTHER_SEED))
    kept = KeptReceipt(script.receipt(2), entropy_of(0), commit_to(SEED))
    assert_caught(script.record(), 2, "that you were shown", receipts=[kept])


def test_a_players_entropy_changed_afterwards():
    record = forged(short_game(), 2, lambda entry: setattr(entry.join, "entropy", bytes(16)))
    assert_caught(record, 3, "the entropy")


def test_a_players_entropy_changed_and_the_game_dealt_again():
    script = ScriptedGame()
    script.do("join", 0, bytes(16), commit_to(SEED))
    record = resigned(script).record()
    assert verify(record).sound
    assert_caught(record, 2, "another history", receipts=[short_game().receipt(2)])
    assert_caught(record, 2, "you sent", receipts=[KeptReceipt(script.receipt(2), entropy_of(0))])


@pytest.mark.parametrize("field", ["score", "rank"])
def test_a_changed_standing(field):
    script = finished_game()
    last = script.game.version
    record = forged(script, last, lambda entry: setattr(entry.result.standings[1], field, 1))
    assert_caught(record, last, f"result.standings[1].{field} is 1")


def test_an_illegal_action_slipped_in_with_the_events_that_it_would_give():
    script = ScriptedGame().deal().finish_turn()
    version, cheat = script.game.version + 1, rules.actions.EndTurn()
    script.game.legal_actions = lambda: [cheat]
    script.move()
    del script.game.legal_actions
    assert_caught(script.finish().record(), version, "not legal here")


def _gift(entry):
    entry.events.add(points_gained={"seat": 0, "points": 3})


def _end_early(entry):
    entry.result.CopyFrom(short_game().game.result)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (_gift, "The events are not those"),
        (lambda entry: entry.events.pop(), "The events are not those"),
        (lambda entry: setattr(entry, "seat", 1 - entry.seat), "not your turn"),
        (lambda entry: setattr(entry, "actor", log_pb2.ACTOR_STAND_IN), "actor"),
        (lambda entry: setattr(entry, "version", 5), "version is 5"),
        (lambda entry: setattr(entry, "charged_ms", 1), "clocks are wrong"),
        (lambda entry: setattr(entry, "credited_ms", 1), "clocks are wrong"),
        (lambda entry: setattr(entry, "time_ms", entry.time_ms - 1), "clocks are wrong"),
        (lambda entry: setattr(entry, "time_ms", entry.time_ms + BANK_MS), "run out"),
        (lambda entry: setattr(entry, "request_digest", b"a name"), "digest"),
        (lambda entry: entry.timeout.SetInParent(), "No clock has run out"),
        (lambda entry: entry.action.Clear(), "malformed"),
        (lambda entry: entry.ClearField("action"), "no command"),
        (lambda entry: entry.departures.add(seat=1, reason=1), "departures"),
        (lambda entry: entry.MergeFromString(b"\x9a\x06\x01x"), "format does not have"),
        (lambda entry: entry.events[0].MergeFromString(b"\x9a\x06\x01x"), "format does not have"),
        (_end_early, "The result is not"),
    ],
)
def test_any_other_lie_in_an_entry(change, words):
    assert_caught(forged(short_game(), 4, change), 4, words)


def test_play_after_the_end():
    script = short_game()
    extra = log_pb2.EntryContent(
        version=script.game.version + 1, time_ms=script.now, call_off={}, result=script.game.result
    )
    record = signed_record(script.ruleset, [*script.payloads, extra.SerializeToString()])
    assert_caught(record, script.game.version, "seal is missing")


def test_other_cards_than_the_game_was_made_with():
    record = signed_record(rules.builtin_rulesets()["tabletop"], short_game().payloads)
    assert_caught(record, 1, "ruleset")


def test_a_legal_but_different_history_is_caught_by_a_receipt_from_after_the_change():
    true, false = short_game(), ScriptedGame().deal()
    made = true.contents()[3].action
    game = false.game
    false.do("act", game.seat_to_act, game.legal_actions()[-1])
    assert false.contents()[3].action != made
    record = false.finish().record()
    assert verify(record, keys=[KEY.public], receipts=[true.receipt(3)]).sound
    assert_caught(record, 4, "another history", receipts=[true.receipt(4)])
    assert_caught(record, 5, "another history", receipts=[true.receipt(2), true.receipt(5)])


def test_a_game_cut_back_and_called_off_is_caught_by_a_later_receipt():
    script = ScriptedGame().deal()
    script.do("call_off")
    assert_caught(
        script.record(), 4, "receipt is for version 5", receipts=[short_game().receipt(5)]
    )


def test_a_strangers_key_passes_until_the_servers_is_pinned():
    record = short_game().record(key=OTHER_KEY, keys=[KEY.public, OTHER_KEY.public])
    assert verify(record).key == OTHER_KEY.public
    report = verify(record, keys=[KEY.public])
    assert (report.verdict, report.result, report.proven) == (Verdict.UNKNOWN_KEY, None, [])


def test_a_key_that_is_unknown_hides_no_lie():
    stranger = OTHER_KEY.receipt(short_game().game.id, 2, bytes(32))
    assert_caught(forged(short_game(), 4, _gift), 4, "events", receipts=[stranger])


def test_a_player_cannot_frame_the_server_with_a_receipt_of_their_own_making():
    receipt = OTHER_KEY.receipt(short_game().game.id, 2, bytes(32))
    receipt.signature.key_id = KEY.id
    report = verify(short_game().record(), receipts=[receipt])
    assert report.verdict is Verdict.UNREADABLE
    assert "receipt for version 2 is damaged" in report.problem


def test_a_rules_version_from_the_future_is_not_judged():
    record = forged(short_game(), 1, lambda entry: setattr(entry.create, "rules_version", 99))
    with pytest.raises(NotARecordError, match="Upgrade"):
        verify(record)
