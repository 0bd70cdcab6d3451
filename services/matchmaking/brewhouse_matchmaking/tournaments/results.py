"""Takes each game's result into its tournament, once, unless a restore has rewound it."""

from functools import partial

import structlog

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.tournament.placings import placings_of
from brewhouse.tournament.state import Phase, State, Table
from brewhouse.v1.log_pb2 import Create, Result
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_matchmaking.reasons import TournamentReason
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.store.transaction import Transaction
from brewhouse_server.telemetry.logging import current_game_id

_log = structlog.get_logger()


class ResultRecorder:
    def __init__(self, tournaments: TournamentRepository) -> None:
        self._tournaments = tournaments

    async def on_game_news(self, message: bytes) -> None:
        news = GameNews.FromString(message)
        current_game_id.set(news.game.game_id)
        if news.HasField("ended") and news.game == Create(game_id=news.game.game_id):
            await self._replace_unreadable(news.game.game_id)
        if not (news.game.tournament_id and (news.HasField("ended") or news.restored)):
            return
        try:
            await self._tournaments.append(news.game.tournament_id, partial(_take, news))
        except ApiError as error:
            # A restore can leave a game without its tournament, and no retry brings that back.
            if error.reason != TournamentReason.TOURNAMENT_NOT_FOUND.name:
                raise
            _log.warning("result of an unknown tournament", game_id=news.game.game_id)

    async def record(self, tournament_id: str, game_id: str, result: Result) -> None:
        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            table = _waiting_for(cached.state, game_id)
            return _ended(table, game_id, result) if table else None

        await self._tournaments.append(tournament_id, decide)

    async def rewind(self, tournament_id: str, game_id: str) -> None:
        """Gives the game's table a new one."""

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            table = _waiting_for(cached.state, game_id)
            return _rewound(table, game_id) if table else None

        await self._tournaments.append(tournament_id, decide)

    async def _replace_unreadable(self, game_id: str) -> None:
        """The news of a game whose first entry is damaged names no tournament, so look in all."""
        for tournament_id in await self._tournaments.newest_ids():
            if _waiting_for((await self._tournaments.read(tournament_id)).state, game_id):
                await self.rewind(tournament_id, game_id)
                return


async def _take(news: GameNews, cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
    game_id = news.game.game_id
    table = _waiting_for(cached.state, game_id)
    if table is None:
        return None
    if news.restored:
        return _rewound(table, game_id)
    if not cached.is_made(table):
        # Until the runner has made it, the id may be that of a game from before a restore.
        raise CommonReason.SERVICE_UNAVAILABLE.error("The table's game is still being made.")
    return _ended(table, game_id, news.ended.result)


def _waiting_for(state: State, game_id: str) -> Table | None:
    """None for a game that has counted, or that a ruling has overtaken."""
    game = state.games.get(game_id)
    table = state.table_at((game.round, game.table)) if game else None
    waits = table and table.is_playing and table.game_id == game_id
    return table if waits and state.phase is Phase.RUNNING else None


def _ended(table: Table, game_id: str, result: Result) -> TournamentEvent:
    ended = TournamentEvent.GameEnded(
        table=table.number, game_id=game_id, placings=placings_of(result, table)
    )
    return TournamentEvent(game_ended=ended)


def _rewound(table: Table, game_id: str) -> TournamentEvent:
    return TournamentEvent(rewound=TournamentEvent.Rewound(table=table.number, game_id=game_id))
