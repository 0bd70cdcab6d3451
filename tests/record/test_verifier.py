import pytest

from brewhouse.game.chain import commit_to
from brewhouse.game.referee import call_off_broken
from brewhouse.record import KeptReceipt, NotARecordError, Verdict, verify
from brewhouse.record.writer import record_lines
from tests.game.games import (
    KEY,
    OTHER_KEY,
    SEED,
    Table,
    chained,
    entropy_of,
    finished_table,
    joined,
    parsed,
    short_table,
    signed_record,
)


def says(sentences, words):
    return any(words in sentence for sentence in sentences)


def test_a_record_alone_proves_neither_the_key_nor_the_history_nor_the_rolls():
    table = short_table()
    report = verify(table.record())
    assert (report.sound, report.result, report.key) == (True, table.game.result, KEY.public)
    assert (report.version, report.hash) == (table.game.version, table.game.hash)
    for words in ("key is the server's", "that the players saw", "chose no roll", "told nobody"):
        assert says(report.unproven, words)


def test_a_key_and_the_last_joiners_receipts_leave_only_the_secrecy_of_the_seed_unproven():
    table = short_table()
    receipts = [
        KeptReceipt(table.receipt(3), entropy_of(1), commit_to(SEED)),
        table.receipt(table.game.version),
    ]
    report = verify(table.record(), keys=[KEY.public], receipts=receipts)
    assert says(report.proven, "could choose no roll.")
    assert report.unproven == ["That the operator told nobody the seed. No record can show that."]


def test_an_earlier_joiner_is_told_what_a_later_one_could_have_done():
    report = verify(short_table().record(), receipts=[short_table().receipt(2)])
    assert says(report.proven, "provided that version 2 holds")
    assert says(report.unproven, "joined after you")
    assert says(report.unproven, "after version 2")


def test_a_join_that_named_no_commitment_proves_nothing_about_rolls():
    table = Table()
    table.do("join", 0, entropy_of(0), b"")
    table.deal().do("resign", 0)
    report = verify(table.record(), receipts=[table.receipt(2)])
    assert says(report.unproven, "names no commitment")
    assert not says(report.proven, "no roll")


def test_a_sandbox_game_a_restore_and_credit_are_owned_up_to():
    table = Table(sandbox=True).deal()
    table.do("mark_restore", after=2_500)
    table.do("resign", 0)
    report = verify(table.record(), receipts=[table.receipt(3)])
    assert not says(report.proven, "no roll")
    for words in ("sandbox", "backup", "2.5 s"):
        assert says(report.unproven, words)


def test_entropy_kept_without_the_commitment_proves_the_rolls_only_on_condition():
    kept = KeptReceipt(short_table().receipt(3), entropy_of(1))
    assert says(verify(short_table().record(), receipts=[kept]).proven, "provided that")


def test_a_receipt_for_a_move_that_a_restore_lost_fails_and_says_why():
    table = Table().deal()
    table.do("mark_restore")
    table.do("resign", 0)
    report = verify(table.record(), receipts=[short_table().receipt(4)])
    assert (report.verdict, report.bad_version) == (Verdict.UNSOUND, 4)
    assert "restored from a backup" in report.problem


def test_a_game_outlives_the_key_that_it_began_under():
    table, keys = short_table(), [KEY.public, OTHER_KEY.public]
    record = table.record(key=OTHER_KEY, keys=keys)
    assert verify(record, keys=keys, receipts=[table.receipt(2, KEY)]).sound
    assert verify(table.record(), keys=keys, receipts=[table.receipt(2, OTHER_KEY)]).sound


def test_an_unfinished_game_is_called_so_and_never_sound():
    table = finished_table()
    report = verify(signed_record(table.ruleset, table.payloads[:-1]))
    assert (report.verdict, report.version) == (Verdict.UNFINISHED, table.game.version - 1)
    assert (report.sound, report.result, report.key) == (False, None, None)
    assert says(report.unproven, "seed is secret")


def test_the_rules_are_checked_in_an_unfinished_game_too():
    contents = short_table().contents()[:4]
    contents[3].events.add(points_gained={"seat": 0, "points": 3})
    payloads = [content.SerializeToString() for content in contents]
    assert verify(signed_record(short_table().ruleset, payloads)).bad_version == 4


def test_a_broken_log_can_be_exported_and_shows_where_it_broke():
    table = short_table()
    payloads = [*table.payloads[:3], b"\xff\xff", call_off_broken(5, table.now, SEED)]
    report = verify("".join(record_lines(table.ruleset, chained(payloads), [KEY.public])).encode())
    assert (report.bad_version, report.version) == (4, 3)
    assert "can't be decoded" in report.problem


def test_the_first_fault_is_named_though_a_later_line_is_damaged():
    contents = short_table().contents()
    contents[1].join.entropy = bytes(16)
    lines = parsed(signed_record(short_table().ruleset, [c.SerializeToString() for c in contents]))
    lines[5] = "damage"
    assert verify(joined(lines)).bad_version == 3


def test_verify_takes_one_record():
    with pytest.raises(NotARecordError, match="more than"):
        verify(short_table().record() * 2)
