"""Turns the engine's news, which repeats and has no order, into changes that do neither."""

import asyncio
from enum import IntEnum

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import StoredChange
from brewhouse.v1.history_pb2 import (
    CHANGE_KIND_CALLED_OFF,
    CHANGE_KIND_STARTED,
    Change,
    FinishedGame,
)
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.queue.matches import Matches
from brewhouse_matchmaking.ratings.turn_order import shares_by_seat
from brewhouse_matchmaking.results.results import Results, append
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact
from brewhouse_server.telemetry.logging import current_game_id


class _Stage(IntEnum):
    """Stored by number."""

    STARTED = 1
    SHOWN = 2
    CALLED_OFF = 3


async def on_game_news(store: Store, matches: Matches, message: bytes) -> None:
    """Takes one message of the engine's outbox."""
    news = GameNews.FromString(message)
    current_game_id.set(news.game.game_id)
    await asyncio.gather(record_news(store, news), matches.on_game_news(news))


async def record_news(store: Store, news: GameNews) -> None:
    """Any news of a game first tells of its start, in case that has been overtaken."""
    ended = news.HasField("ended")
    if not (ended or news.shown or news.HasField("created")):
        return
    # A game that can't be read has no settings to say whether it is private.
    is_open = bool(news.game.occupants) and not news.game.settings.private
    public = is_open and (news.shown or (ended and not news.ended.nobody_moved))
    started, game = _started(news), _ended(news)
    steps = {_Stage.STARTED: StoredChange(change=started)}
    if public:
        steps[_Stage.SHOWN] = StoredChange(change=started, public=True, for_strangers=True)
    if ended and not game.result.standings:
        change = Change(kind=CHANGE_KIND_CALLED_OFF, game_id=game.game_id, game=game)
        change.time_ms = news.time_ms
        steps[_Stage.CALLED_OFF] = StoredChange(change=change, public=public)

    async def decide(transaction: Transaction) -> None:
        stored, has_result = await asyncio.gather(
            transaction.read("HGET", keys.STAGES, game.game_id),
            transaction.read("HEXISTS", keys.RESULT_POSITIONS, game.game_id),
        )
        if (told := int(stored or 0)) < max(steps) and not has_result:
            for stage in filter(lambda stage: stage > told, steps):
                append(transaction, steps[stage])
            transaction.write("HSET", keys.STAGES, game.game_id, max(steps).value)

    await transact(store, decide)
    if game.result.standings:
        await Results(store).record(game, public=public)


def _started(news: GameNews) -> Change:
    create = news.game
    game = FinishedGame(
        game_id=create.game_id,
        settings=create.settings,
        occupants=create.occupants,
        ruleset_hash=create.ruleset_hash,
        tournament_id=create.tournament_id,
    )
    return Change(kind=CHANGE_KIND_STARTED, game_id=game.game_id, game=game, time_ms=news.time_ms)


def _ended(news: GameNews) -> FinishedGame:
    game = FinishedGame(result=news.ended.result, end_time_ms=news.time_ms, version=news.version)
    game.MergeFrom(_started(news).game)
    if news.ended.HasField("first_seat"):
        game.first_seat = news.ended.first_seat
        if game.result.rated:
            game.turn_order_shares.extend(shares_by_seat(game.first_seat, len(game.occupants)))
    return game
