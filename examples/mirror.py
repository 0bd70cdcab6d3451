"""Keeps a server's games in SQLite. Usage: python mirror.py FILE [SERVER] [--once]

It keeps every change, and its views show the latest of each game. So a correction needs no code,
and a rewind is one DELETE. Set BREWHOUSE_TOKEN to an app's key to get its private games too.
"""

import argparse
import asyncio
import math
import os
import sqlite3
from contextlib import closing, suppress

from brewhouse.client import Client, Credential
from brewhouse.v1.history_pb2 import Change, ChangeKind

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS place (server PRIMARY KEY, cursor);
CREATE TABLE IF NOT EXISTS changes (
    position INTEGER PRIMARY KEY, kind, time_ms, game_id, player_id, voided, overruled);
CREATE INDEX IF NOT EXISTS changes_by_game ON changes (game_id);
CREATE TABLE IF NOT EXISTS seats (
    position REFERENCES changes ON DELETE CASCADE, seat, player_id, rank, score,
    PRIMARY KEY (position, seat));
CREATE VIEW IF NOT EXISTS games AS
    SELECT game_id, max(position) AS position, kind, voided, overruled
    FROM changes WHERE game_id != '' GROUP BY game_id;
CREATE VIEW IF NOT EXISTS results AS
    SELECT game_id, voided, seat, player_id, rank, score,
        player_id IN (SELECT player_id FROM changes WHERE kind = 'PLAYER_DELETED') AS deleted
    FROM games JOIN seats USING (position) WHERE kind IN ('FINISHED', 'CORRECTED');
"""


def add(database: sqlite3.Connection, change: Change) -> None:
    """It keeps only players' ids. One that kept names would erase them at PLAYER_DELETED."""
    if change.kind not in ChangeKind.values():
        return
    kind, game = ChangeKind.Name(change.kind).removeprefix("CHANGE_KIND_"), change.game
    row = (change.position, kind, change.time_ms, change.game_id, change.player_id)
    database.execute(
        "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, game.voided, game.overruled)
    )
    places = {standing.seat: (standing.rank, standing.score) for standing in game.standings}
    for seat, occupant in enumerate(game.occupants):
        database.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?)",
            (change.position, seat, occupant.player_id, *places.get(seat, (None, None))),
        )


async def mirror(database: sqlite3.Connection, server: str, once: bool) -> None:
    database.executescript(SCHEMA)
    owner, cursor = database.execute("SELECT * FROM place").fetchone() or (server, "")
    if owner != server:
        raise SystemExit(f"That file is a mirror of {owner}.")
    key = os.environ.get("BREWHOUSE_TOKEN")
    credential = Credential(key) if key else None
    async with Client(server, credential=credential, retry_seconds=math.inf) as client:
        async for update in client.changes(after_cursor=cursor, from_start=True, once=once):
            # One transaction, so a kill at any moment neither loses a change nor repeats one.
            with database:
                if update.rewound_to is not None:
                    database.execute("DELETE FROM changes WHERE position > ?", [update.rewound_to])
                if update.change:
                    add(database, update.change)
                database.execute("REPLACE INTO place VALUES (?, ?)", (server, update.cursor))


parser = argparse.ArgumentParser(description="Keeps a server's games in SQLite.")
parser.add_argument("file")
parser.add_argument("server", nargs="?", default="http://127.0.0.1:8080")
parser.add_argument("--once", action="store_true", help="stop once caught up")
asked = parser.parse_args()
with closing(sqlite3.connect(asked.file)) as opened, suppress(KeyboardInterrupt):
    asyncio.run(mirror(opened, asked.server, asked.once))
