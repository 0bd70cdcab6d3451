"""Streams games from a server into a file, holding one page or one record at a time."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from enum import StrEnum

from grpc import StatusCode
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from brewhouse.client import CallError, Client
from brewhouse.record import download_record
from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse_cli.audit import results_csv
from brewhouse_cli.audit.lost_games import is_lost
from brewhouse_cli.audit.output import Write

_PAGE_SIZE = 500


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


class Export:
    """One export. `lost` says why each game that the server can't read is left out."""

    def __init__(self, client: Client, form: Format, write: Write) -> None:
        self.count = 0
        self.lost: dict[str, str] = {}
        self._client, self._form, self._write = client, form, write
        console = Console(stderr=True)
        self._progress = Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._task = self._progress.add_task("Exporting", total=None)
        if form is Format.CSV:
            write(results_csv.header())

    async def named(self, game_ids: list[str]) -> None:
        with self._progress:
            self._progress.update(self._task, total=len(game_ids))
            for game_id in game_ids:
                await self._add_record(game_id, is_listed=False)

    async def finished(self, latest: int | None) -> None:
        """Every public game from the first, or else the `latest` from the newest."""
        with self._progress:
            async for game in self._listed(latest):
                if self._form is Format.CSV:
                    self._add(results_csv.rows_of_listed(game))
                else:
                    await self._add_record(game.game_id, is_listed=True)

    async def _add_record(self, game_id: str, *, is_listed: bool) -> None:
        try:
            data = await download_record(self._client, game_id)
        except CallError as error:
            if not (is_lost(error) or (is_listed and error.code is StatusCode.NOT_FOUND)):
                raise
            self.lost[game_id] = str(error)
        else:
            self._add(results_csv.rows_of_record(data) if self._form is Format.CSV else data)

    async def _listed(self, latest: int | None) -> AsyncIterator[FinishedGame]:
        pages = self._client.history.list_finished_games.pages(
            page_size=min(latest or _PAGE_SIZE, _PAGE_SIZE), newest_first=latest is not None
        )
        left = None
        async with aclosing(pages):
            async for page in pages:
                # Counted once, so that an export ends even if games finish faster than it runs.
                if left is None:
                    left = min(page.total_size, latest or page.total_size)
                    self._progress.update(self._task, total=left)
                for game in page.games[:left]:
                    yield game
                if (left := left - len(page.games)) <= 0:
                    return

    def _add(self, data: bytes) -> None:
        self._write(data)
        self.count += 1
        self._progress.advance(self._task)
