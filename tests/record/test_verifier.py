import pytest

from brewhouse.game.chain import commit_to
from brewhouse.game.referee import call_off_broken
from brewhouse.record import Chance, KeptReceipt, NotARecordError, Verdict, verify
from brewhouse.record.writer import record_lines
from tests.game.games import (
    KEY,
    OTHER_KEY,
    SEED,
    ScriptedGame,
    chained,
    entropy_of,
    finished_game,
    joined,
    parsed,
    short_game,
    signed_record,
)


def says(sentences, words):
    return any(words in sentence for sentence in sentences)


def test_a_record_alone_proves_neither_the_key_nor_the_history_nor_the_rolls():
    script = short_game()
    report = verify(script.record())
    assert (report.sound, report.result, report.key) == (True, script.game.result, KEY.public)
    assert (report.version, report.hash) == (script.game.version, script.game.hash)
    for words in ("key is the server's", "that the players saw", "nobody chose", "told nobody"):
        assert says(report.unproven, words)


def test_a_key_and_a_players_receipts_leave_only_the_secrecy_of_the_seed_unproven():
    script = short_game()
    receipts = [
        KeptReceipt(script.receipt(3), entropy_of(1), commit_to(SEED)),
        script.receipt(2),
        script.receipt(script.game.version),
    ]
    report = verify(script.record(), keys=[KEY.public], receipts=receipts)
    assert report.chance is Chance.PROVEN
    assert says(report.proven, "Nobody chose the dice or the cards. On your word")
    assert report.unproven == ["That the operator told nobody the seed. No record can show that."]


@pytest.mark.parametrize("seat", [0, 1])
def test_the_order_of_joins_lifts_no_warning(seat):
    kept = KeptReceipt(short_game().receipt(2 + seat), entropy_of(seat), commit_to(SEED))
    report = verify(short_game().record(), receipts=[kept])
    assert says(report.proven, "the seed was fixed before")
    assert says(report.unproven, "no other player picked their entropy")
    assert says(report.unproven, f"after version {2 + seat}")


def test_a_sandbox_game_a_restore_and_credit_are_owned_up_to():
    script = ScriptedGame(sandbox=True).deal()
    script.do("mark_restore", after=2_500)
    script.do("resign", 0)
    report = verify(script.record(), receipts=[script.receipt(3)])
    assert not says(report.proven, "chose")
    for words in ("sandbox", "backup", "2.5 s"):
        assert says(report.unproven, words)


@pytest.mark.parametrize("sent", [(), (entropy_of(1),)])
def test_a_receipt_without_the_entropy_and_the_commitment_says_nothing_of_chance(sent):
    script = short_game()
    report = verify(script.record(), receipts=[KeptReceipt(script.receipt(3), *sent)])
    assert not says(report.proven, "fixed before")


def test_a_receipt_for_a_move_that_a_restore_lost_fails_and_says_why():
    script = ScriptedGame().deal()
    script.do("mark_restore")
    script.do("resign", 0)
    report = verify(script.record(), receipts=[short_game().receipt(4)])
    assert (report.verdict, report.bad_version) == (Verdict.UNSOUND, 4)
    assert "restored from a backup" in report.problem


def test_a_game_outlives_the_key_that_it_began_under():
    script, keys = short_game(), [KEY.public, OTHER_KEY.public]
    record = script.record(key=OTHER_KEY, keys=keys)
    assert verify(record, keys=keys, receipts=[script.receipt(2, KEY)]).sound
    assert verify(script.record(), keys=keys, receipts=[script.receipt(2, OTHER_KEY)]).sound


def test_an_unfinished_game_is_called_so_and_never_sound():
    script = finished_game()
    report = verify(signed_record(script.ruleset, script.payloads[:-1]))
    assert (report.verdict, report.version) == (Verdict.UNFINISHED, script.game.version - 1)
    assert (report.sound, report.result, report.key) == (False, None, None)
    assert says(report.unproven, "seed is secret")


def test_the_rules_are_checked_in_an_unfinished_game_too():
    contents = short_game().contents()[:4]
    contents[3].events.add(points_gained={"seat": 0, "points": 3})
    payloads = [content.SerializeToString() for content in contents]
    assert verify(signed_record(short_game().ruleset, payloads)).bad_version == 4


def test_a_broken_log_can_be_exported_and_shows_where_it_broke():
    script = short_game()
    payloads = [*script.payloads[:3], b"\xff\xff", call_off_broken(5, script.now, SEED)]
    report = verify("".join(record_lines(script.ruleset, chained(payloads), [KEY.public])).encode())
    assert (report.bad_version, report.version) == (4, 3)
    assert "can't be decoded" in report.problem


def test_the_first_fault_is_named_though_a_later_line_is_damaged():
    contents = short_game().contents()
    contents[1].join.entropy = bytes(16)
    lines = parsed(signed_record(short_game().ruleset, [c.SerializeToString() for c in contents]))
    lines[5] = "damage"
    assert verify(joined(lines)).bad_version == 3


def test_verify_takes_one_record():
    with pytest.raises(NotARecordError, match="more than"):
        verify(short_game().record() * 2)
