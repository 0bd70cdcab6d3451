"""Background work on games, at most one piece for each."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from typing import Self

import structlog

from brewhouse_server.reasons import ApiError
from brewhouse_server.tasks import stop_task
from brewhouse_server.telemetry.logging import current_game_id

_log = structlog.get_logger()


class GameTasks:
    """Work that fails is only logged. If it must be done, its game comes due again."""

    def __init__(self, name: str, work: Callable[[str], Awaitable[None]]) -> None:
        self._name = name
        self._work = work
        self._running: dict[str, asyncio.Task[None]] = {}

    def __len__(self) -> int:
        return len(self._running)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(stop_task, tuple(self._running.values())))

    def start(self, game_id: str) -> None:
        if game_id not in self._running:
            task = asyncio.create_task(self._run(game_id), context=contextvars.Context())
            self._running[game_id] = task

    async def _run(self, game_id: str) -> None:
        current_game_id.set(game_id)
        try:
            await self._work(game_id)
        except (ApiError, TimeoutError) as error:
            _log.warning(f"{self._name} is held up", game_id=game_id, problem=str(error))
        except Exception:
            _log.exception(f"{self._name} failed", game_id=game_id)
        finally:
            del self._running[game_id]
