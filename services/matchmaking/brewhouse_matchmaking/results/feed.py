"""Reads the changes that one caller may see, and has asked for."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, Change, FinishedGame, ListChangesResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.results.corrections import correct
from brewhouse_matchmaking.results.cursors import Cursors
from brewhouse_matchmaking.results.results import Results
from brewhouse_matchmaking.results.topics import EVERYTHING, people_in, topics_for, topics_of
from brewhouse_server.accounts import apps_of
from brewhouse_server.store import Store

_LOOKED_AT_ONCE = 500


@dataclass(frozen=True)
class Feed:
    store: Store
    results: Results

    async def page(
        self, caller: Caller, topics: set[str], cursor: str, size: int
    ) -> ListChangesResponse:
        """Those changes after the cursor that are in all of the topics."""
        cursors, filed, inside = await asyncio.gather(
            Cursors.read(self.store), self.store.call("GET", keys.FILED), self._inside(caller)
        )
        after = await cursors.check(cursor) if cursor else 0
        last = max(int(filed or 0), after)
        ways = [(topics or {EVERYTHING}, True)]
        ways += ((({*topics, one} - {EVERYTHING}) or {EVERYTHING}, False) for one in inside)
        found = await asyncio.gather(
            *(
                self._in_all([keys.changes(one, public=public) for one in way], after, last, size)
                for way, public in ways
            )
        )
        positions = sorted(set(chain(*found)))[:size]
        stored = await self.results.changes_at(positions)
        repeats = [each.change for each in stored if each.for_strangers]
        known = set(
            compress((one.position for one in repeats), await self._are_in(inside, repeats))
        )
        more = len(positions) == size
        page = ListChangesResponse(
            more=more, cursor=await cursors.at(positions[-1] if more else last)
        )
        for change in (each.change for each in stored if each.change.position not in known):
            change.cursor = cursors.of(change)
            if change.game_id:
                change.game.replay_path = f"/#/replay/{change.game_id}"
            if change.kind == CHANGE_KIND_FINISHED:
                correct(change.game, StoredRuling(), voided=False)
            page.changes.append(change)
        return page

    async def has_part_in(self, caller: Caller, game: FinishedGame) -> bool:
        return all(await self._are_in(await self._inside(caller), [Change(game=game)]))

    async def _are_in(self, topics: set[str], changes: Sequence[Change]) -> list[bool]:
        of_an_app = any(topic.startswith("app:") for topic in topics)
        apps = await apps_of(self.store, people_in(changes)) if of_an_app else {}
        return [not topics.isdisjoint(topics_of(change, apps)) for change in changes]

    async def _inside(self, caller: Caller) -> set[str]:
        """The topics whose private changes the caller sees. The engine's `Access` must agree."""
        if caller.admin:
            return {EVERYTHING}
        if not caller.player_id:
            return topics_for(apps=[caller.app_id])
        lines = await self.store.call("ZRANGE", keys.tournaments_by(caller.player_id), 0, -1)
        judged = (line.decode().partition(":")[2] for line in lines)
        return topics_for(players=[caller.player_id], tournaments=judged)

    async def _in_all(self, sets: list[str], after: int, last: int, most: int) -> list[int]:
        """It walks the smallest of the sets."""
        if len(sets) > 1:
            counts = (self.store.call("ZCOUNT", key, after + 1, last) for key in sets)
            sets = [key for _, key in sorted(zip(await asyncio.gather(*counts), sets, strict=True))]
        (walked, *others), found = sets, list[int]()
        step = _LOOKED_AT_ONCE if others else most
        while len(found) < most and after < last:
            span = (after + 1, last, "BYSCORE", "LIMIT", 0, step)
            some = [int(at) for at in await self.store.call("ZRANGE", walked, *span)]
            after = some[-1] if len(some) == step else last
            for key in others:
                some = some and list(compress(some, await self.store.call("ZMSCORE", key, *some)))
            found += some
        return found[:most]
