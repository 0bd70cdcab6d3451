"""Prints the feed, and games' logs. The place moves only once a line is out, so none is lost."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import aclosing

from google.protobuf.json_format import MessageToDict
from grpc import StatusCode

from brewhouse.client import CallError, Client, FeedUpdate
from brewhouse.errors import BrewhouseError
from brewhouse.v1 import history_pb2 as api
from brewhouse_cli.following.place import LogPlace, Place

# Half of what a player may have open. Any further games take turns.
_STREAMS = 100
_TURN_SECONDS = 10.0
_SECONDS_BETWEEN_SAVES_OF_LOGS = 1
_ENDS = {api.CHANGE_KIND_FINISHED, api.CHANGE_KIND_CALLED_OFF}
_UNREADABLE = {StatusCode.NOT_FOUND, StatusCode.PERMISSION_DENIED, StatusCode.DATA_LOSS}


class Follower:
    def __init__(
        self, client: Client, place: Place, save: Callable[[], None], *, once: bool
    ) -> None:
        self._client, self._place, self._save, self._once = client, place, save, once
        self._tasks = asyncio.TaskGroup()
        self._watches: dict[str, asyncio.Task[None]] = {}
        self._streams = asyncio.Semaphore(_STREAMS)
        self._next_save = 0.0

    async def run(self, *, from_start: bool) -> None:
        place, subject = self._place, self._place.subject
        updates = self._client.changes(
            after_cursor=place.cursor,
            player_id=subject.player,
            tournament_id=subject.tournament,
            app_id=subject.app,
            from_start=from_start,
            once=self._once,
        )
        try:
            async with self._tasks, aclosing(updates):
                for game_id in place.logs:
                    self._watch(game_id)
                async for update in updates:
                    await self._take(update)
                for game_id in place.logs:
                    await self._print_log(game_id, live=False)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _take(self, update: FeedUpdate) -> None:
        logs = self._place.logs
        if update.rewound_to is not None:
            _print(rewind={"discardAfterPosition": str(update.rewound_to)})
            for game_id in [one for one, log in logs.items() if log.position > update.rewound_to]:
                self._stop_watching(game_id)
                del logs[game_id]
        elif change := update.change:
            game_id, entries = change.game_id, self._place.subject.entries
            if entries and change.kind in _ENDS:
                self._stop_watching(game_id)
                logs.setdefault(game_id, LogPlace(position=change.position))
                await self._print_log(game_id, live=False)
            _print(change=MessageToDict(change))
            if change.kind in _ENDS:
                logs.pop(game_id, None)
            elif entries and change.kind == api.CHANGE_KIND_STARTED and game_id not in logs:
                logs[game_id] = LogPlace(position=change.position)
                self._watch(game_id)
        self._place.cursor = update.cursor
        self._save()

    def _watch(self, game_id: str) -> None:
        if not self._once:
            self._watches[game_id] = self._tasks.create_task(self._take_turns(game_id))

    def _stop_watching(self, game_id: str) -> None:
        if watch := self._watches.pop(game_id, None):
            watch.cancel()

    async def _take_turns(self, game_id: str) -> None:
        while True:
            async with self._streams:
                reading = asyncio.create_task(self._print_log(game_id, live=True))
                try:
                    while not reading.done():
                        await asyncio.wait([reading], timeout=_TURN_SECONDS)
                        if len(self._watches) > _STREAMS:
                            break
                    if reading.done():
                        return reading.result()
                finally:
                    reading.cancel()

    async def _print_log(self, game_id: str, *, live: bool) -> None:
        """To the game's end if `live`, and otherwise as far as it has got."""
        log = self._place.logs[game_id]
        updates = self._client.follow(
            game_id, after_version=log.version, after_hash=bytes.fromhex(log.hash)
        )
        try:
            async with aclosing(updates):
                async for update in updates:
                    if live and game_id not in self._watches:
                        return
                    if update.restarted:
                        _print(rewind={"discardEntriesOf": game_id})
                        log.version, log.hash = 0, ""
                    if entry := update.entry:
                        _print(gameId=game_id, entry=MessageToDict(entry))
                        log.version, log.hash = entry.version, entry.hash.hex()
                    if time.monotonic() >= self._next_save:
                        self._save()
                        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES_OF_LOGS
                    if update.game and not live:
                        return
        except CallError as error:
            if error.code not in _UNREADABLE:
                raise
            _print(gameId=game_id, unreadable={"reason": error.reason, "message": str(error)})


def _print(**line: object) -> None:
    try:
        print(json.dumps(line, separators=(",", ":")), flush=True)
    except BrokenPipeError:
        raise  # Typer ends the command quietly.
    except OSError as error:
        raise BrewhouseError(f"Can't write the output: {error.strerror}.") from error
