"""One run of `brewhouse verify` over its files."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from brewhouse.record import (
    NotARecordError,
    Report,
    Verdict,
    read_receipts,
    read_records,
    verify_record,
)
from brewhouse.record.verifier import UNMATCHED_COMMITMENT
from brewhouse.terminal import printable
from brewhouse.tournament.archive import is_archive
from brewhouse_cli.audit.findings import VERDICT_WORDS, as_json, describe
from brewhouse_cli.audit.histories import Histories
from brewhouse_cli.audit.trust import Trust

_NOT_A_RECORD = "not_a_record"
_UNMATCHED = Verdict.UNMATCHED_RECEIPTS
_TALLY_WORDS = {**VERDICT_WORDS, _NOT_A_RECORD: "not a record"}
# The first that was met decides: a record that is shown to be wrong matters most.
EXIT_STATUSES: dict[str, int] = {
    Verdict.UNSOUND: 1,
    Verdict.UNFINISHED: 1,
    Verdict.UNREADABLE: NotARecordError.exit_status,
    _NOT_A_RECORD: NotARecordError.exit_status,
    Verdict.UNKNOWN_KEY: 3,
    _UNMATCHED: 1,
}


class Checker:
    """Prints each finding as it is made, and keeps only a few hashes of each game."""

    def __init__(self, keys: list[str], receipt_files: list[Path], as_json: bool) -> None:
        self._trust = Trust(keys)
        self._histories = Histories()
        by_file = {file: read_receipts(file) for file in receipt_files}
        self._receipts = [kept for receipts in by_file.values() for kept in receipts]
        self._by_file = by_file
        self._game_ids: set[str] = set()
        self._commitments: set[bytes] = set()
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
        verdicts, checked = self._verdicts, self._verdicts.total()
        for file, receipts in self._by_file.items():
            strays = [kept for kept in receipts if kept.receipt.game_id not in self._game_ids]
            if len(strays) == len(receipts):
                problem = "None of these receipts is for a game that was checked."
            elif any(kept.entropy and kept.seed_commitment in self._commitments for kept in strays):
                problem = UNMATCHED_COMMITMENT
            else:
                continue
            self._tell(file, {"verdict": _UNMATCHED, "problem": problem}, [problem])
        if checked > 1 and not self._as_json:
            counts = (
                f"{verdicts[name]} {word}" for name, word in _TALLY_WORDS.items() if verdicts[name]
            )
            print(f"In all: {', '.join(counts)}.")
        return next((status for name, status in EXIT_STATUSES.items() if verdicts[name]), 0)

    def _check_records(self, file: Path) -> None:
        for record in read_records(sys.stdin.buffer if str(file) == "-" else file):
            self._game_ids.add(record.game_id)
            keys, whose = self._trust.for_record(record)
            report = verify_record(record, keys=keys, receipts=self._receipts)
            if conflict := self._note(report, file):
                report = Report(
                    Verdict.UNSOUND, report.game_id, report.version, report.hash, problem=conflict
                )
            lines, claims = describe(report, whose), {*report.proven, *report.unproven}
            # Among many games, the details come only where the claims differ from the last game's.
            if claims == self._explained:
                del lines[1:]
            self._explained = claims or self._explained
            self._tell(file, as_json(report), lines)

    def _check_archive(self, file: Path) -> None:
        # Pairing brings in a graph library, which a check of one game should not wait for.
        from brewhouse_cli.tournament.verify import verify_archive

        fields, lines, game_ids, games = verify_archive(file, self._trust, self._receipts)
        self._game_ids.update(game_ids)
        conflicts = [(game.game_id, self._note(game, file)) for game in games]
        if found := [f"Game {game_id}: {why}" for game_id, why in conflicts if why]:
            fields = {"verdict": Verdict.UNSOUND, "problem": found[0]}
            lines = [printable(f"NOT SOUND: the tournament's archive is wrong. {found[0]}")]
        self._tell(file, fields, lines)

    def _note(self, report: Report, file: Path) -> str:
        if report.create and not report.create.sandbox:
            self._commitments.add(report.create.seed_commitment)
        return self._histories.conflict(report, file)

    def _tell(self, file: Path, fields: dict[str, Any], lines: list[str]) -> None:
        self._verdicts[fields["verdict"]] += 1
        if self._as_json:
            print(json.dumps({"file": str(file), **fields}))
        else:
            print(printable(f"{file}: {lines[0]}"), *lines[1:], sep="\n")
