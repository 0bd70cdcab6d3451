"""The archive's games."""

import re

from brewhouse_engine.archive.places import Place

_NAME = re.compile(r"/([a-z2-7]{24})\.jsonl\.gz$")


class ArchiveFiles:
    """A game is `games/AB/ID.jsonl.gz`, where AB is the start of its id."""

    def __init__(self, url: str) -> None:
        self.place = Place(url)

    async def read(self, game_id: str) -> bytes | None:
        return await self.place.read(_name(game_id))

    async def write(self, game_id: str, data: bytes) -> None:
        await self.place.write(_name(game_id), data)

    async def game_ids(self) -> set[str]:
        names = await self.place.names_under("games")
        return {found[1] for name in names if (found := _NAME.search(name))}


def _name(game_id: str) -> str:
    return f"games/{game_id[:2]}/{game_id}.jsonl.gz"
