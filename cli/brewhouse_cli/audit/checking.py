"""One run of `brewhouse verify` over its files."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from brewhouse.record import (
    NotARecordError,
    Verdict,
    read_keys,
    read_receipts,
    read_records,
    verify_record,
)
from brewhouse.terminal import printable
from brewhouse.tournament.archive import is_archive
from brewhouse_cli.audit.findings import VERDICT_WORDS, as_json, describe

_NOT_A_RECORD = "not_a_record"
_UNMATCHED = "unmatched_receipts"
_TALLY_WORDS = {**VERDICT_WORDS, _NOT_A_RECORD: "not a record"}
# The first that was met decides: a record that is shown to be wrong matters most.
_EXIT_STATUSES: dict[str, int] = {
    Verdict.UNSOUND: 1,
    Verdict.UNFINISHED: 1,
    Verdict.UNREADABLE: NotARecordError.exit_status,
    _NOT_A_RECORD: NotARecordError.exit_status,
    Verdict.UNKNOWN_KEY: 3,
    _UNMATCHED: 1,
}


class Checker:
    """Prints each finding as it is made, so a file of many games needs the memory of one."""

    def __init__(self, keys: list[str], receipt_files: list[Path], as_json: bool) -> None:
        self._keys = [key for given in keys for key in read_keys(given)]
        by_file = {file: read_receipts(file) for file in receipt_files}
        self._receipts = [kept for receipts in by_file.values() for kept in receipts]
        self._unmatched = {
            file: {kept.receipt.game_id for kept in receipts} for file, receipts in by_file.items()
        }
        self._as_json = as_json
        self._verdicts: Counter[str] = Counter()
        self._explained: set[str] = set()

    def check(self, file: Path) -> None:
        try:
            if is_archive(file):
                self._check_archive(file)
            else:
                self._check_records(file)
        except NotARecordError as error:
            self._tell(file, {"verdict": _NOT_A_RECORD, "problem": str(error)}, [str(error)])

    def finish(self) -> int:
        """Sums up, and gives the exit status."""
        # Otherwise a server could escape a receipt by giving its game another id.
        for file in self._unmatched:
            problem = "None of these receipts is for a game that was checked."
            self._tell(file, {"verdict": _UNMATCHED, "problem": problem}, [problem])
        verdicts = self._verdicts
        if verdicts.total() - verdicts[_UNMATCHED] > 1 and not self._as_json:
            counts = (
                f"{verdicts[name]} {word}" for name, word in _TALLY_WORDS.items() if verdicts[name]
            )
            print(f"In all: {', '.join(counts)}.")
        return next((status for name, status in _EXIT_STATUSES.items() if verdicts[name]), 0)

    def _check_records(self, file: Path) -> None:
        for record in read_records(sys.stdin.buffer if str(file) == "-" else file):
            self._match(record.game_id)
            report = verify_record(record, keys=self._keys, receipts=self._receipts)
            lines, claims = describe(report), {*report.proven, *report.unproven}
            # Among many games, the details come only where the claims differ from the last game's.
            if claims == self._explained:
                del lines[1:]
            self._explained = claims or self._explained
            self._tell(file, as_json(report), lines)

    def _check_archive(self, file: Path) -> None:
        # Pairing brings in a graph library, which a check of one game should not wait for.
        from brewhouse_cli.tournament.verify import verify_archive

        fields, lines, game_ids = verify_archive(file, self._keys, self._receipts)
        for game_id in game_ids:
            self._match(game_id)
        self._tell(file, fields, lines)

    def _match(self, game_id: str) -> None:
        self._unmatched = {file: ids for file, ids in self._unmatched.items() if game_id not in ids}

    def _tell(self, file: Path, fields: dict[str, Any], lines: list[str]) -> None:
        self._verdicts[fields["verdict"]] += 1
        if self._as_json:
            print(json.dumps({"file": str(file), **fields}))
        else:
            print(printable(f"{file}: {lines[0]}"), *lines[1:], sep="\n")
