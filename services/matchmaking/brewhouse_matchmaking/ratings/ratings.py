"""The ratings that are in use."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import compress
from typing import NamedTuple, TypeVar

from brewhouse.internal.v1.matchmaking_pb2 import StoredChange, StoredRatingChanges, StoredRuling
from brewhouse.v1.history_pb2 import CHANGE_KIND_PLAYER_DELETED, Change
from brewhouse.v1.rating_pb2 import ListLeaderboardResponse, Rating, RatingChange
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.keys import Generation
from brewhouse_matchmaking.ratings import leaderboard
from brewhouse_matchmaking.ratings.generation import (
    advance,
    read_generation,
    read_position,
    read_skills,
    relist,
)
from brewhouse_matchmaking.ratings.skill import Skill
from brewhouse_matchmaking.results.corrections import tell_correction
from brewhouse_matchmaking.results.results import Results, append
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact
from brewhouse_server.tasks import note_step, rest, time_to_rest

_Found = TypeVar("_Found")

_LOOK_ANYWAY_SECONDS = 4.0
_GATHER_SECONDS = 1.2


class _Progress(NamedTuple):
    live: Generation
    position: int
    transaction: Transaction
    """It has read both."""


class Ratings:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._results = Results(store)
        self._last_live = Generation(0)
        """The generation that was in use when this replica last looked."""

    async def of(self, player_ids: Sequence[str]) -> list[Rating]:
        """In the same order. A player with no rated game, or no account, has the starting one."""
        if not player_ids:
            return []
        skills, erased = await asyncio.gather(
            self._from_live(lambda live: read_skills(self._store, live, player_ids)),
            self._store.call("SMISMEMBER", keys.ERASED, *player_ids),
        )
        return [
            _rating(player_id, Skill() if is_erased else skill)
            for player_id, skill, is_erased in zip(player_ids, skills, erased, strict=True)
        ]

    async def position(self) -> int:
        """How many results have been taken in."""
        return (await self._progress()).position

    async def changes_at(self, positions: Sequence[int]) -> list[Sequence[RatingChange]]:
        """What each result did to the ratings of those players who still have accounts."""
        encoded = await self._from_live(
            lambda live: self._store.call("HMGET", live.changes, *positions)
        )
        by_game = [StoredRatingChanges.FromString(changes or b"").changes for changes in encoded]
        rated = list({change.player_id for changes in by_game for change in changes})
        flags = await self._store.call("SMISMEMBER", keys.ERASED, *rated) if rated else []
        erased = set(compress(rated, flags))
        return [[each for each in changes if each.player_id not in erased] for changes in by_game]

    async def leaderboard(
        self, token: str, size: int, *, with_provisional: bool
    ) -> ListLeaderboardResponse:
        after = page_position("leaderboard", token) or ""

        def read(live: Generation) -> Awaitable[list[leaderboard.Line]]:
            board = live.leaderboard(with_provisional=with_provisional)
            return leaderboard.lines_after(self._store, board, after, size + 1)

        lines = await self._from_live(read)
        shown = lines[:size]
        page = ListLeaderboardResponse()
        ratings = await self.of([line.player_id for line in shown])
        for line, rating in zip(shown, ratings, strict=True):
            page.rows.add(rank=line.rank, rating=rating)
        if len(lines) > size:
            page.next_page_token = page_token("leaderboard", shown[-1].text)
        return page

    async def row_of(
        self, player_id: str, *, with_provisional: bool
    ) -> ListLeaderboardResponse.Row | None:
        async def read(live: Generation) -> ListLeaderboardResponse.Row | None:
            (skill,) = await read_skills(self._store, live, [player_id])
            board = live.leaderboard(with_provisional=with_provisional)
            if line := await leaderboard.line_of(self._store, board, player_id, skill):
                return ListLeaderboardResponse.Row(rank=line.rank, rating=_rating(player_id, skill))
            return None

        return await self._from_live(read)

    async def void(self, *game_ids: str, by_judge: bool = False) -> None:
        """Leaves ratings as if the games had been unrated, whether or not they have ended yet."""

        async def decide(transaction: Transaction) -> None:
            transaction.allow_when_full()
            for game_id in dict.fromkeys(game_ids):
                if not by_judge:
                    transaction.write("SADD", keys.VOIDED_BY_ADMINS, game_id)
                if not await transaction.read("SISMEMBER", keys.VOIDED, game_id):
                    transaction.write("SADD", keys.VOIDED, game_id)
                    await self._correct(transaction, game_id, voided=True)

        await transact(self._store, decide)

    async def let_stand(self, game_id: str) -> None:
        """Undoes a judge's voiding."""

        async def decide(transaction: Transaction) -> None:
            if await transaction.read("SISMEMBER", keys.VOIDED, game_id) and not (
                await transaction.read("SISMEMBER", keys.VOIDED_BY_ADMINS, game_id)
            ):
                transaction.write("SREM", keys.VOIDED, game_id)
                await self._correct(transaction, game_id, voided=False)

        await transact(self._store, decide)

    async def overrule(self, game_id: str, ruling: StoredRuling) -> None:
        """Leaves ratings as if the game had ended as ruled, whether or not it has ended yet.

        Whoever was excused stays so, since their seat was given up for them.
        """

        async def decide(transaction: Transaction) -> None:
            encoded = await transaction.read("HGET", keys.RULINGS, game_id)
            stored = StoredRuling.FromString(encoded or b"")
            ruling.excused_player_ids[:] = sorted(
                {*stored.excused_player_ids, *ruling.excused_player_ids}
            )
            if stored != ruling:
                transaction.allow_when_full()
                transaction.write("HSET", keys.RULINGS, game_id, ruling.SerializeToString())
                await self._correct(transaction, game_id, ruling=ruling)

        await transact(self._store, decide)

    async def erase(self, player_id: str) -> None:
        """Hides the player's rating. It stays in the fold, since their opponents' depend on it."""

        async def decide(transaction: Transaction) -> None:
            transaction.allow_when_full()
            if not await transaction.read("SISMEMBER", keys.ERASED, player_id):
                change = Change(kind=CHANGE_KIND_PLAYER_DELETED, player_id=player_id)
                change.time_ms = self._clock()
                append(transaction, StoredChange(change=change))
            transaction.write("SADD", keys.ERASED, player_id)
            transaction.write("SREM", keys.BANNED, player_id)
            await relist(transaction, player_id, shown=False)

        await transact(self._store, decide)

    async def set_banned(self, player_id: str, *, banned: bool) -> None:
        """A banned player keeps their rating, and is on no leaderboard until the ban is lifted."""

        async def decide(transaction: Transaction) -> None:
            transaction.allow_when_full()
            if not await transaction.read("SISMEMBER", keys.ERASED, player_id):
                transaction.write("SADD" if banned else "SREM", keys.BANNED, player_id)
                await relist(transaction, player_id, shown=not banned)

        await transact(self._store, decide)

    async def follow_results(self) -> None:
        """Takes in each result as it is recorded, until cancelled."""
        with self._store.signals.listen(keys.RESULTS) as recorded:
            while True:
                if await self.catch_up():
                    # The same round trips take in one result or a hundred, so let them gather.
                    await rest(_GATHER_SECONDS)
                note_step()
                await recorded.wait(time_to_rest(_LOOK_ANYWAY_SECONDS))

    async def catch_up(self) -> bool:
        """Takes in the results that there are so far, and says whether there were any."""
        was_behind = False
        while True:
            now, count = await asyncio.gather(self._progress(), self._results.count())
            if now.position >= count:
                break
            was_behind, transaction = True, now.transaction
            metrics.UNRATED_RESULTS.set(count - now.position)
            taken = await advance(self._store, transaction, now.live, now.position)
            transaction.allow_when_full()
            transaction.announce(keys.LIVE_GENERATION)
            if await transaction.commit() and now.position + taken >= count:
                break
        metrics.UNRATED_RESULTS.set(0)
        return was_behind

    async def _correct(
        self,
        transaction: Transaction,
        game_id: str,
        *,
        voided: bool | None = None,
        ruling: StoredRuling | None = None,
    ) -> None:
        """Every later game may have built on it, so a game that has counted takes a rebuild."""
        transaction.allow_when_full()
        if position := int(await transaction.read("HGET", keys.RESULT_POSITIONS, game_id) or 0):
            game = await tell_correction(
                transaction, self._results, position, self._clock(), voided=voided, ruling=ruling
            )
            if game.result.rated:
                transaction.write("INCR", keys.WANTED_GENERATION)

    async def _progress(self) -> _Progress:
        while True:
            transaction, live = Transaction(self._store), self._last_live
            position, self._last_live = await asyncio.gather(
                read_position(transaction, live), read_generation(transaction, keys.LIVE_GENERATION)
            )
            if live == self._last_live:
                return _Progress(live, position, transaction)

    async def _from_live(self, read: Callable[[Generation], Awaitable[_Found]]) -> _Found:
        """Reads again if a rebuild has taken over, and so deleted the generation."""
        while True:
            found = await read(live := self._last_live)
            self._last_live = await read_generation(Transaction(self._store), keys.LIVE_GENERATION)
            if live == self._last_live:
                return found


def _rating(player_id: str, skill: Skill) -> Rating:
    return Rating(
        player_id=player_id,
        value=skill.value,
        provisional=skill.provisional,
        game_count=skill.game_count,
        mu=skill.mu,
        sigma=skill.sigma,
    )
