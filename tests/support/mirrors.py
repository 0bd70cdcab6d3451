"""Runs the example mirror, and compares it with what a fresh reader gets."""

import csv
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

_EXAMPLE = Path(__file__).parents[2] / "examples/mirror.py"


class Mirror:
    def __init__(self, file, server):
        self.file, self._server = file, server
        self._command = [sys.executable, _EXAMPLE, file, server]

    def __enter__(self):
        self.process = subprocess.Popen(self._command)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def catch_up(self):
        subprocess.run([*self._command, "--once"], check=True, timeout=60)

    def rows(self, query):
        with closing(sqlite3.connect(self.file)) as database, database:
            return set(database.execute(query))

    def differences(self):
        """Sentences, and none if it equals both a fresh export and a fresh mirror."""
        fresh = Mirror(self.file.with_suffix(".fresh"), self._server)
        fresh.file.unlink(missing_ok=True)
        fresh.catch_up()
        results = "SELECT game_id, seat, player_id, voided, rank, score FROM results"
        pairs = [("export", self._exported(), results)]
        pairs += (
            ("mirror", fresh.rows(query), query)
            for query in ("SELECT * FROM changes", "SELECT * FROM seats")
        )
        return [
            f"Only {f'a fresh {name}' if row in theirs else 'the mirror'} has {row}."
            for name, theirs, query in pairs
            for row in theirs ^ self.rows(query)
        ]

    def _exported(self):
        export = ["export", "--all", "--format", "csv", "--server", self._server]
        text = subprocess.check_output([sys.executable, "-m", "brewhouse_cli", *export], text=True)
        return {_as_mirrored(row) for row in csv.DictReader(text.splitlines())}


def _as_mirrored(row):
    voided = row["voided"] == "true"
    place = (None, None) if voided else (int(row["rank"]), int(row["score"] or 0))
    return row["game_id"], int(row["seat"]), row["player_id"], voided, *place
