"""Makes each review once, an entry at a time, when the workers have nothing more urgent."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from brewhouse.bots.review import Change, judge, review_game
from brewhouse.game.game import Game
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.game_pb2 import GetGameReviewResponse
from brewhouse_engine import metrics
from brewhouse_engine.bots.workers import Urgency, Workers
from brewhouse_engine.games.tasks import GameTasks
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.reviews import FAILED, ReviewStore
from brewhouse_server.reasons import ApiError, CommonReason

RENEW_SECONDS = 2.0

_MOST_AT_ONCE = 16
_MOST_FOR_A_CALLER = 3
_RETRY_SECONDS = 5


@dataclass
class _Job:
    game: Game
    caller_id: str
    progress: float = 0
    leased: bool = False


class Reviews:
    """If an engine dies, its lease runs out, and the next call begins the review again."""

    def __init__(self, kept: ReviewStore, logs: GameLogs, workers: Workers, per_hour: int) -> None:
        self.making = GameTasks("review", self._make)
        self._kept = kept
        self._logs = logs
        self._workers = workers
        self._per_hour = per_hour
        self._jobs: dict[str, _Job] = {}

    async def get_or_begin(self, game: Game, caller: Caller) -> GetGameReviewResponse:
        if review := await self._kept.read(game):
            return GetGameReviewResponse(review=review, progress=1)
        if job := self._jobs.get(game.id):
            return GetGameReviewResponse(progress=job.progress)
        progress = await self._begin(_Job(game, caller.player_id or caller.app_id))
        if progress == FAILED:
            raise GameReason.REVIEW_FAILED.error("The review could not be made.")
        return GetGameReviewResponse(progress=progress)

    async def renew_leases(self) -> None:
        metrics.REVIEWS_UNDER_WAY.set(len(self.making))
        for job in tuple(self._jobs.values()):
            if job.leased and await self._kept.hold(job.game, job.progress) is not None:
                job.leased = False

    async def _begin(self, job: _Job) -> float:
        """Returns the progress, which is another engine's if that got there first."""
        ahead = [other.caller_id for other in self._jobs.values()]
        self._jobs[job.game.id] = job
        try:
            if (elsewhere := await self._kept.hold(job.game, 0)) is not None:
                return elsewhere
            try:
                await self._admit(job.caller_id, ahead)
            except ApiError:
                metrics.REVIEWS.labels("refused").inc()
                await self._kept.release(job.game)
                raise
            job.leased = True
            self.making.start(job.game.id)
            return 0
        finally:
            if not job.leased:
                del self._jobs[job.game.id]

    async def _admit(self, caller_id: str, ahead: list[str]) -> None:
        """Those who have not signed in count as one caller."""
        who = "You have" if caller_id else "Visitors who are not signed in have"
        if ahead.count(caller_id) >= _MOST_FOR_A_CALLER:
            sentence = f"{who} {_MOST_FOR_A_CALLER} reviews under way. Wait for one of them."
            raise GameReason.TOO_MANY_REVIEWS.error(sentence, _RETRY_SECONDS)
        if len(ahead) >= _MOST_AT_ONCE:
            raise CommonReason.OVERLOADED.error("Too many reviews are under way.", _RETRY_SECONDS)
        count, seconds = await self._kept.count_beginning(caller_id)
        if count > self._per_hour:
            sentence = f"{who} begun {self._per_hour} reviews in an hour. Try again in {seconds} s."
            raise GameReason.TOO_MANY_REVIEWS.error(sentence, seconds)

    async def _make(self, game_id: str) -> None:
        job, started = self._jobs[game_id], time.perf_counter()
        game = job.game

        async def in_a_worker(change: Change) -> bytes:
            if not job.leased:
                raise TimeoutError("Its lease ran out, and another engine has taken it.")
            job.progress = (change.version - 1) / game.version
            return await self._workers.run(Urgency.REVIEW, partial(judge, change))

        try:
            payloads = [entry.payload for entry in await self._logs.read(game_id)]
            review = await review_game(game.state.ruleset, payloads, in_a_worker)
            await self._kept.keep(game, review)
        except Exception:
            metrics.REVIEWS.labels("failed").inc()
            with suppress(ApiError):
                await self._kept.hold(game, FAILED)
            raise
        finally:
            del self._jobs[game_id]
        metrics.REVIEWS.labels("made").inc()
        metrics.REVIEW_DURATION.observe(time.perf_counter() - started)
