"""Game records: fetch one, read it, and check it offline. docs/auditing.md has examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from brewhouse.record.download import download_record
    from brewhouse.record.errors import NotARecordError
    from brewhouse.record.kept import KeptReceipt, read_keys, read_receipts
    from brewhouse.record.reader import Record, read_records
    from brewhouse.record.report import Report, Verdict
    from brewhouse.record.verifier import verify, verify_record

__all__ = [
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

_HOMES = ("errors", "kept", "report", "download", "reader", "verifier")


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that a program which only checks signatures never loads the rules.
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
