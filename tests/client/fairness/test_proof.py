"""Two processes that keep one seat's files, each with what it loaded at its start."""

from brewhouse.client.fairness.proof import Proofs
from brewhouse.record import KeptReceipt
from tests.game.games import GAME_ID, KEY


def load(folder):
    return Proofs(folder).of(GAME_ID)[0]


def receipt(version):
    return KeptReceipt(KEY.receipt(GAME_ID, version, bytes(32)))


def test_a_stale_save_takes_back_neither_the_entropy_nor_that_it_was_sent(tmp_path):
    first, stale = load(tmp_path), load(tmp_path)
    first.progress.entropy, first.progress.seed_commitment = b"first", b"commitment"
    first.progress.revealed = True
    first.save_progress()
    stale.progress.entropy = b"second"
    stale.save_progress()
    assert load(tmp_path).progress == stale.progress == first.progress


def test_a_process_drops_only_the_receipts_that_it_has_held(tmp_path):
    first, second = load(tmp_path), load(tmp_path)
    first.save_receipts([receipt(3)])
    second.save_receipts([receipt(4), receipt(5)])
    second.save_receipts([receipt(4), receipt(6)])
    assert load(tmp_path).receipts == [receipt(3), receipt(4), receipt(6)]
