"""Files each change under its topics, so that a reader never has to look at any other's.

A topic is everything, a player, a tournament or an app. Filing follows the ratings, so that a
result is never sent without its rating changes. It begins at the first position, which is how the
results that an earlier release stored come into the feed.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from brewhouse.internal.v1.matchmaking_pb2 import StoredChange
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, Change, ChangeKind
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.results.corrections import overrules, tell_correction
from brewhouse_matchmaking.results.results import Results, players_of
from brewhouse_server.accounts import apps_of
from brewhouse_server.clock import Clock
from brewhouse_server.store import Store, fields
from brewhouse_server.store.transaction import Transaction
from brewhouse_server.tasks import note_step, time_to_rest

EVERYTHING = "all"
HOUR_MS = 3_600_000

_BATCH = 200
_LOOK_ANYWAY_SECONDS = 4.0


def topics_for(
    *, players: Iterable[str] = (), tournaments: Iterable[str] = (), apps: Iterable[str] = ()
) -> set[str]:
    named = {"player": players, "tournament": tournaments, "app": apps}
    return {f"{kind}:{one}" for kind, ids in named.items() for one in ids if one}


def topics_of(change: Change, apps: Mapping[str, str]) -> set[str]:
    """`apps` has those of its players."""
    players = people_in([change])
    return {EVERYTHING} | topics_for(
        players=players,
        tournaments=[change.game.tournament_id],
        apps=[apps.get(one, "") for one in players],
    )


def people_in(changes: Iterable[Change]) -> set[str]:
    return {one for each in changes for one in players_of(each.game) or [each.player_id]}


async def first_since(store: Store, time_ms: int) -> int:
    """No change of that time or later has an earlier position."""
    filed = int(await store.call("GET", keys.FILED) or 0)
    span = (time_ms // HOUR_MS, "+inf", "BYSCORE", "LIMIT", 0, 1)
    found = await store.call("ZRANGE", keys.CHANGE_HOURS, *span)
    return int(found[0]) if found else filed + 1


class TopicIndex:
    def __init__(self, store: Store, ratings: Ratings, clock: Clock) -> None:
        self._store = store
        self._ratings = ratings
        self._clock = clock
        self._results = Results(store)

    async def follow_ratings(self) -> None:
        with self._store.signals.listen(keys.LIVE_GENERATION) as rated:
            while True:
                await self.catch_up()
                note_step()
                await rated.wait(time_to_rest(_LOOK_ANYWAY_SECONDS))

    async def catch_up(self) -> None:
        """Files the changes that the ratings have taken in so far."""
        while True:
            transaction = Transaction(self._store)
            rated, stored = await asyncio.gather(
                self._ratings.position(), transaction.read("GET", keys.FILED)
            )
            if (filed := int(stored or 0)) >= rated:
                break
            metrics.UNFILED_CHANGES.set(rated - filed)
            batch = await self._read(filed + 1, min(filed + _BATCH, rated))
            # A deletion goes wherever its player's changes went, so those must be filed first.
            deletions = (at for at, each in enumerate(batch) if each.change.player_id)
            del batch[max(next(deletions, len(batch)), 1) :]
            await self._file(transaction, batch)
            if await transaction.commit() and filed + len(batch) == rated:
                break
            note_step()
        metrics.UNFILED_CHANGES.set(0)

    async def _read(self, first: int, last: int) -> list[StoredChange]:
        batch, listed = await asyncio.gather(
            self._results.changes_between(first, last),
            self._results.are_public(range(first, last + 1)),
        )
        for each, is_listed in zip(batch, listed, strict=True):
            each.public |= is_listed
        return batch

    async def _file(self, transaction: Transaction, batch: Sequence[StoredChange]) -> None:
        changes = [each.change for each in batch]
        apps, *_ = await asyncio.gather(
            apps_of(self._store, people_in(changes)),
            self._tell_earlier_rulings(transaction, changes),
            self._note_hours(transaction, changes),
        )
        places: dict[str, list[int]] = defaultdict(list)
        for each in batch:
            found = {keys.changes(one, public=each.public) for one in topics_of(each.change, apps)}
            if each.change.player_id:
                found |= await self._wherever_seen(each.change.player_id)
            for key in found:
                places[key] += [each.change.position] * 2
        for key, scores_and_members in places.items():
            transaction.write("ZADD", key, *scores_and_members)
            if key.startswith(keys.changes("", public=False)):
                transaction.write("ZADD", keys.LATEST_PRIVATE, scores_and_members[-1], key)
        transaction.write("SET", keys.FILED, changes[-1].position)
        transaction.announce(keys.FILED)
        transaction.allow_when_full()
        transaction.on_commit(lambda: _count(changes))

    async def _wherever_seen(self, player_id: str) -> set[str]:
        (topic,), found = topics_for(players=[player_id]), set[str]()
        for public in (True, False):
            theirs = await self._store.call("ZRANGE", keys.changes(topic, public=public), 0, -1)
            for start in range(0, len(theirs), _BATCH):
                some = await self._results.changes_at([*map(int, theirs[start : start + _BATCH])])
                games = [each.change for each in some if each.change.game_id]
                apps = await apps_of(self._store, people_in(games))
                topics = chain.from_iterable(topics_of(change, apps) for change in games)
                found.update(keys.changes(one, public=public) for one in topics)
                note_step()
        return found

    async def _note_hours(self, transaction: Transaction, changes: Sequence[Change]) -> None:
        last = fields(await self._store.call("ZRANGE", keys.CHANGE_HOURS, -1, -1, "WITHSCORES"))
        latest = max(map(int, last.values()), default=-1)
        for change in changes:
            if change.time_ms // HOUR_MS > latest:
                latest = change.time_ms // HOUR_MS
                transaction.write("ZADD", keys.CHANGE_HOURS, latest, change.position)

    async def _tell_earlier_rulings(
        self, transaction: Transaction, changes: Sequence[Change]
    ) -> None:
        """A game can be ruled on before its result is recorded."""
        finishes = [change for change in changes if change.kind == CHANGE_KIND_FINISHED]
        if not (games := [change.game for change in finishes]):
            return
        voided, rulings = await asyncio.gather(
            self._results.are_voided(games), self._results.rulings_on(games)
        )
        for change, void, ruling in zip(finishes, voided, rulings, strict=True):
            if void or overrules(ruling):
                await tell_correction(transaction, self._results, change.position, self._clock())


def _count(changes: Iterable[Change]) -> None:
    for change in changes:
        kind = ChangeKind.Name(change.kind).removeprefix("CHANGE_KIND_").lower()
        metrics.CHANGES.labels(kind).inc()
