"""Reads the changes that one caller may see, and has asked for."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, product

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, Change, FinishedGame, ListChangesResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.listings import listed_ids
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
        ways = _ways(topics, await self._changed_after(inside, after))
        found = await asyncio.gather(*(self._in_all(way, after, last, size) for way in ways))
        positions = sorted(set(chain(*found)))[:size]
        stored = await self.results.changes_at(positions)
        repeats = [each.change for each in stored if each.for_strangers]
        left_out = set(
            compress((one.position for one in repeats), await self._are_in(inside, repeats))
        )
        for change in (each.change for each in stored if each.change.player_id):
            filtered = topics - topics_for(players=[change.player_id])
            if filtered and not await self._met_in(_ways(topics, inside), change):
                left_out.add(change.position)
        more = len(positions) == size
        page = ListChangesResponse(
            more=more, cursor=await cursors.at(positions[-1] if more else last)
        )
        for change in (each.change for each in stored if each.change.position not in left_out):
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
        # An app's players carry its id too, so only its key stands for it.
        own = topics_for(players=[caller.player_id]) or topics_for(apps=[caller.app_id])
        if not (staff_id := caller.player_id or caller.app_id):
            return own
        listings = (keys.tournaments_by(staff_id), keys.app_tournaments_by(staff_id))
        return own | topics_for(tournaments=await listed_ids(self.store, *listings))

    async def _changed_after(self, topics: set[str], position: int) -> list[str]:
        """Privately. One question spares an organiser a read for each tournament that is over."""
        sets = [keys.changes(topic, public=False) for topic in topics]
        latest = await self.store.call("ZMSCORE", keys.LATEST_PRIVATE, *sets) if sets else []
        return list(compress(topics, (float(at or 0) > position for at in latest)))

    async def _met_in(self, ways: Sequence[list[str]], deletion: Change) -> bool:
        """Whether one game of theirs is in all the sets of a way.

        A deletion is in every topic that any of their games is in, so that alone would tell a
        caller whom else the player has met in private.
        """
        (topic,) = topics_for(players=[deletion.player_id])
        for way, public in product(ways, (True, False)):
            after, sets = 0, [*way, keys.changes(topic, public=public)]
            while found := await self._in_all(sets, after, deletion.position - 1, 1):
                if (await self.results.changes_at(found))[0].change.game_id:
                    return True
                (after,) = found
        return False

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


def _ways(topics: set[str], inside: Iterable[str]) -> list[list[str]]:
    """The caller gets a change that is in all the sets of any one of these."""

    def sets(*more: str, public: bool) -> list[str]:
        narrowest = {*topics, *more} - {EVERYTHING} or {EVERYTHING}
        return [keys.changes(topic, public=public) for topic in narrowest]

    return [sets(public=True), *(sets(topic, public=False) for topic in inside)]
