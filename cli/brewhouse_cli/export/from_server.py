"""Finds games on a server, holding one page or one record at a time."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, replace

from grpc import StatusCode

from brewhouse.client import CallError, Client
from brewhouse.record import download_record, read_records
from brewhouse.record.correction import correction_of
from brewhouse.record.download import find_result
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, FinishedGame
from brewhouse_cli.export.games import Filters, Found, LeftOut, summary_of
from brewhouse_cli.export.lost_games import is_lost

_PAGE_SIZE = 500
_PLAYER_PAGE_SIZE = 100


@dataclass(frozen=True)
class ServerGames:
    client: Client
    filters: Filters
    with_records: bool

    async def named(self, game_ids: list[str]) -> AsyncIterator[Found | LeftOut]:
        for game_id in game_ids:
            found = await self._fetch(game_id, await find_result(self.client, game_id))
            if isinstance(found, LeftOut) or self.filters.admit(found):
                yield found

    async def listed(self, latest: int | None) -> AsyncIterator[Found | LeftOut]:
        player, count = self.filters.player, 0
        games = self._of_player(player) if player else self._public(latest is not None)
        async with aclosing(games):
            async for game in games:
                if self.filters.admit(found := Found(game, correction_of(game))):
                    yield await self._fetch(game.game_id, game) if self.with_records else found
                    if (count := count + 1) == latest:
                        return

    async def _fetch(self, game_id: str, game: FinishedGame | None) -> Found | LeftOut:
        try:
            data = await download_record(self.client, game_id)
        except CallError as error:
            if not (is_lost(error) or (game and error.code is StatusCode.NOT_FOUND)):
                raise
            return LeftOut(f"Game {game_id}", str(error))
        record = next(read_records(data))
        if game is None and record.damage:
            return LeftOut(f"Game {game_id}", str(record.damage))
        game = game or summary_of(record)
        return Found(game, correction_of(game), record, data)

    async def _public(self, newest_first: bool) -> AsyncGenerator[FinishedGame]:
        pages = self.client.history.list_finished_games.pages(
            page_size=_PAGE_SIZE,
            newest_first=newest_first,
            since_time_ms=self.filters.since_ms or 0,
        )
        left = None
        async with aclosing(pages):
            async for page in pages:
                # Counted once, so that an export ends even if games finish faster than it runs.
                left = page.total_size if left is None else left
                for game in page.games[:left]:
                    yield game
                if (left := left - len(page.games)) <= 0:
                    return

    async def _of_player(self, player_id: str) -> AsyncGenerator[FinishedGame]:
        history, private = self.client.history, await self._private_ends(player_id)
        pages = history.list_player_games.pages(
            player_id=player_id,
            page_size=_PLAYER_PAGE_SIZE,
            since_time_ms=self.filters.since_ms or 0,
        )
        merged = {game_id for _, game_id in private}

        async def private_since(time_ms: int) -> AsyncIterator[FinishedGame]:
            while private and private[-1][0] >= time_ms:
                if game := await find_result(self.client, private.pop()[1]):
                    yield game

        async with aclosing(pages):
            async for page in pages:
                for game in page.games:
                    async for later in private_since(game.end_time_ms):
                        yield later
                    if game.game_id not in merged:
                        yield game
        async for game in private_since(0):
            yield game

    async def _private_ends(self, player_id: str) -> list[tuple[int, str]]:
        """Only the feed shows a player's private games to an opponent, a judge or their app."""
        credential = self.client.credential
        if credential is None or credential.player_id == player_id:
            return []
        filters, cursor, more = replace(self.filters, rated=None), "", True
        ends: list[tuple[int, str]] = []
        while more:
            page = await self.client.history.list_changes(
                player_id=player_id, after_cursor=cursor, page_size=_PAGE_SIZE
            )
            ends += (
                (change.game.end_time_ms, change.game_id)
                for change in page.changes
                if change.kind == CHANGE_KIND_FINISHED
                and change.game.settings.private
                and filters.admit(Found(change.game, None))
            )
            cursor, more = page.cursor, page.more
        return sorted(ends)
