"""Fetches a game's record from a server."""

from typing import TYPE_CHECKING

from brewhouse.record.correction import correction_of, marked
from brewhouse.record.writer import RECORD_FORMAT
from brewhouse.v1.history_pb2 import FinishedGame

if TYPE_CHECKING:
    from brewhouse.client import Client

_HEADER_START = f'{{"format":"{RECORD_FORMAT}"'


async def download_record(client: "Client", game_id: str, *, corrected: bool = False) -> bytes:
    """The record of a finished game that the client may see, or of any game that it judges.

    With `corrected`, its header says so if the game has been voided or overruled.
    """
    chunks: list[str] = []
    async for message in client.game.export_game(game_id=game_id):
        # A stream that dropped is opened again, and starts from the top.
        if message.lines.startswith(_HEADER_START):
            chunks.clear()
        chunks.append(message.lines)
    game = await find_result(client, game_id) if corrected else None
    return marked("".join(chunks).encode(), correction_of(game) if game else None)


async def find_result(client: "Client", game_id: str) -> FinishedGame | None:
    """None for a game that is under way, was called off, or ended only a moment ago."""
    # Checking a record offline should not wait for the client's libraries.
    from brewhouse.client import CallError

    try:
        return (await client.history.get_finished_game(game_id=game_id)).game
    except CallError as error:
        if error.reason != "RESULT_NOT_FOUND":
            raise
        return None
