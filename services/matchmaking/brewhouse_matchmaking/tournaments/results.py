"""Takes each game's result into its tournament, once."""

import structlog

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.runtime.reasons import ApiError
from brewhouse.tournament.placings import placings_of
from brewhouse.tournament.state import Phase
from brewhouse.v1.log_pb2 import Result
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_matchmaking.tournaments.fold import Fold
from brewhouse_matchmaking.tournaments.reasons import TournamentReason
from brewhouse_matchmaking.tournaments.streams import Streams
from brewhouse_matchmaking.transaction import Transaction

_log = structlog.get_logger()


class Results:
    def __init__(self, streams: Streams) -> None:
        self._streams = streams

    async def take_news(self, message: bytes) -> None:
        news = GameNews.FromString(message)
        if not (news.game.tournament_id and news.HasField("ended")):
            return
        try:
            await self.record(news.game.tournament_id, news.game.game_id, news.ended.result)
        except ApiError as error:
            # A restore can leave a game without its tournament, and no retry brings that back.
            if error.reason != TournamentReason.TOURNAMENT_NOT_FOUND.name:
                raise
            _log.warning("result of an unknown tournament", game_id=news.game.game_id)

    async def record(self, tournament_id: str, game_id: str, result: Result) -> None:
        """Does nothing for a game that has counted, or that a ruling has overtaken."""

        async def decide(fold: Fold, _: Transaction) -> TournamentEvent | None:
            for table in fold.state.open_tables():
                if fold.state.game_id(table) == game_id and fold.state.phase is Phase.RUNNING:
                    ended = TournamentEvent.GameEnded(
                        table=table.number, game_id=game_id, placings=placings_of(result, table)
                    )
                    return TournamentEvent(game_ended=ended)
            return None

        await self._streams.append(tournament_id, decide)
