"""Fetches a game's record from a server."""

from typing import TYPE_CHECKING

from brewhouse.record.writer import RECORD_FORMAT

if TYPE_CHECKING:
    from brewhouse.client import Client

_HEADER_START = f'{{"format":"{RECORD_FORMAT}"'


async def download_record(client: "Client", game_id: str) -> bytes:
    """The record of a finished game that the client may see, or of any game that it judges."""
    chunks: list[str] = []
    async for message in client.game.export_game(game_id=game_id):
        # A stream that dropped is opened again, and starts from the top.
        if message.lines.startswith(_HEADER_START):
            chunks.clear()
        chunks.append(message.lines)
    return "".join(chunks).encode()
