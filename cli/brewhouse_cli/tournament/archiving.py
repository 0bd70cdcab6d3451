"""Fetches everything that goes into a tournament's archive."""

import asyncio
import io
import zipfile
from typing import NamedTuple

from grpc import StatusCode

from brewhouse.client import CallError, Client
from brewhouse.errors import BrewhouseError
from brewhouse.record import download_record, read_records
from brewhouse.tournament import notes
from brewhouse.tournament.archive import STREAM_FILE, Stream, game_file, stream_text
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.state import State
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_cli.export.lost_games import is_lost

_AT_ONCE = 4


class Download(NamedTuple):
    data: bytes
    games: int
    lost: dict[str, str]
    """Why each game that the server can't read is left out, by its id."""


async def download_archive(
    client: Client, tournament_id: str, *, with_reasons: bool = False
) -> Download:
    """A zip that is fit to publish, unless it is `with_reasons`."""
    stream, state, lost = Stream(), State(), {}
    async for page in client.tournament.export_tournament.pages(tournament_id=tournament_id):
        stream.MergeFrom(page)
    for entry in stream.entries:
        evolve(state, TournamentEvent.FromString(entry.payload))
    if not with_reasons:
        reasons = {event.reason_digest for event in state.rulings}
        names = [note for note in stream.notes if notes.digest(note) not in reasons]
        del stream.notes[:]
        stream.notes.extend(names)

    async def record_of(game_id: str) -> bytes | None:
        try:
            record = await download_record(client, game_id, corrected=True)
        except CallError as error:
            if is_lost(error):
                lost[game_id] = str(error)
                return None
            if error.code not in (StatusCode.NOT_FOUND, StatusCode.FAILED_PRECONDITION):
                raise
            # A game that hasn't counted may not be made yet, or not be open to this caller.
            if state.counted.get(game_id):
                advice = " Only a judge can export private games." * state.settings.game.private
                raise BrewhouseError(f"Game {game_id} can't be fetched. {error}{advice}") from error
            return None
        # A judge's copy of a game under way shows every hand.
        return record if next(read_records(record)).seed else None

    game_ids, packed = list(state.games), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(STREAM_FILE, stream_text(stream))
        for start in range(0, len(game_ids), _AT_ONCE):
            batch = game_ids[start : start + _AT_ONCE]
            records = await asyncio.gather(*map(record_of, batch))
            for game_id, record in zip(batch, records, strict=True):
                if record:
                    archive.writestr(game_file(game_id), record)
        games = len(archive.namelist()) - 1
    return Download(packed.getvalue(), games, lost)
