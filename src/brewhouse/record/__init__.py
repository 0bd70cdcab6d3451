"""Game records: fetch one, read it, and check it offline. docs/auditing.md has examples."""

from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.record.correction import Correction
from brewhouse.record.download import download_record
from brewhouse.record.errors import NotARecordError
from brewhouse.record.reader import Record, read_records
from brewhouse.record.receipts import read_keys, read_receipts
from brewhouse.record.report import Chance, Report, Verdict
from brewhouse.record.verifier import verify, verify_record

__all__ = [
    "Chance",
    "Correction",
    "KeptReceipt",
    "NotARecordError",
    "Record",
    "Report",
    "Verdict",
    "download_record",
    "read_keys",
    "read_receipts",
    "read_records",
    "verify",
    "verify_record",
]
