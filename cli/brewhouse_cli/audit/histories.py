"""Notices when one game has been sealed with two histories."""

from pathlib import Path
from typing import NamedTuple

from brewhouse.record import Report


class _Seen(NamedTuple):
    hash: bytes
    file: Path
    key_id: str


class Histories:
    def __init__(self) -> None:
        self._first: dict[str, _Seen] = {}

    def conflict(self, report: Report, file: Path) -> str:
        """A sentence, if an earlier report was for the same game with another end."""
        if report.key is None:
            return ""
        first = self._first.setdefault(report.game_id, _Seen(report.hash, file, report.key.id))
        if first.hash == report.hash:
            return ""
        return (
            f"It has two histories: one in {first.file}, sealed by key {first.key_id}, "
            f"and another in {file}, sealed by key {report.key.id}."
        )
