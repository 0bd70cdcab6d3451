"""What an entry of a tournament's log calls for in the engine, the ratings and the notices.

Each effect may run twice, or late. So it reads the tournament as it is now, and makes the engine
agree with that, rather than acting out what was true when the entry was written.
"""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import structlog

from brewhouse.ids import derived_id
from brewhouse.internal.v1 import engine_pb2
from brewhouse.internal.v1.engine_pb2 import RuleOnGameRequest
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.tournament.state import Phase, State, Table
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF, AddTime, CallOff, Pause, Result, Resume
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_matchmaking import notices
from brewhouse_matchmaking.engine_client import EngineClient, is_lasting, is_unreadable
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.tournaments.games import Games
from brewhouse_matchmaking.tournaments.rating import rate_as_ruled
from brewhouse_matchmaking.tournaments.results import ResultRecorder
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store

Effect = Callable[[], Awaitable[object]]

_log = structlog.get_logger()


class Effects:
    def __init__(
        self, store: Store, engine: ServiceClient, ratings: Ratings, results: ResultRecorder
    ) -> None:
        self._store = store
        self._engine = engine
        self._games = Games(store, EngineClient(engine))
        self._ratings = ratings
        self._results = results

    def of(self, state: State, event: TournamentEvent) -> Iterator[Effect]:
        """They may run in any order, or together."""
        match event.WhichOneof("kind"):
            case "created" | "judges_named":
                judges = [state.organiser_id, *state.judge_ids]
                request = engine_pb2.SetJudgesRequest(tournament_id=state.id, player_ids=judges)
                yield partial(self._engine.ask, request, engine_pb2.SetJudgesResponse)
            case "invited":
                news = MatchmakingNews(time_ms=event.time_ms)
                news.tournament_invitation.tournament_id = state.id
                yield partial(
                    self._tell, state, event.version, list(event.invited.player_ids), news
                )
            case "paired":
                [round_] = (round_ for round_ in state.rounds if round_.version == event.version)
                yield from (partial(self._open, state, table) for table in round_.tables)
                news = MatchmakingNews(time_ms=event.time_ms)
                news.pairing.tournament_id, news.pairing.round = state.id, round_.number
                resting = [state.entrant(number).player_id for number in round_.byes]
                yield partial(self._tell, state, event.version, resting, news)
            case "rewound":
                yield partial(self._open, state, state.games()[event.rewound.game_id])
            case "ruling":
                yield from self._of_ruling(state, event)

    def _of_ruling(self, state: State, event: TournamentEvent) -> Iterator[Effect]:
        ruling = event.ruling
        match ruling.WhichOneof("kind"):
            case "pause" | "resume" | "cancel":
                yield from (partial(self._align, state, table) for table in state.open_tables())
            case "disqualify":
                for table in (t for t in state.tables() if ruling.disqualify in t.entrants):
                    yield partial(rate_as_ruled, self._ratings, state, table)
                    if table.is_playing:
                        yield partial(self._align, state, table)
            case "set_result":
                table = state.round(ruling.set_result.round).table(ruling.set_result.table)
                yield partial(rate_as_ruled, self._ratings, state, table)
                yield partial(self._align, state, table)
            case "replay":
                table = state.round(ruling.replay.round).table(ruling.replay.table)
                yield partial(self._open, state, table)
            case "add_time":
                for table in state.open_tables():
                    if (
                        table.number == ruling.add_time.table
                        and table.opened_version < event.version
                    ):
                        yield partial(self._add_time, state, table, event)

    async def _open(self, state: State, table: Table) -> None:
        """Voids the table's earlier games, makes its latest, and tells its players."""
        version, game_ids = table.opened_version, state.game_ids(table)
        for game_id in game_ids:
            # A voided game is made too, so that a slower runner can't bring it to life later.
            made = await self._games.make(state, table, game_id)
            if game_id != game_ids[-1]:
                await self._ratings.void(game_id)
                await self._rule(RuleOnGameRequest(game_id=game_id, call_off=CallOff()))
            elif not made and await self._games.is_spent(state, table, game_id):
                await self._results.rewind(state.id, game_id)
                return
            elif not made:
                await self._results.record(state.id, game_id, Result(reason=END_REASON_CALLED_OFF))
        barred = state.disqualified_ids(table)
        if barred:
            await rate_as_ruled(self._ratings, state, table)
        if table.ruled or state.paused or state.phase is Phase.CANCELLED or barred:
            await self._align(state, table)
        if table.is_playing and table.opened_version == version and state.phase is Phase.RUNNING:
            news = MatchmakingNews(time_ms=state.time_ms)
            news.pairing.tournament_id, news.pairing.game_id = state.id, state.game_id(table)
            news.pairing.round, news.pairing.table = table.round, table.number
            await self._tell(state, version, state.player_ids(table), news)

    async def _align(self, state: State, table: Table) -> None:
        """Ends, pauses or resumes the table's game, and resigns its disqualified players."""
        if state.settings.cardboard:
            return
        ruling = partial(RuleOnGameRequest, game_id=state.game_id(table))
        if table.ruled or state.phase is Phase.CANCELLED:
            await self._rule(ruling(call_off=CallOff()))
            return
        await self._rule(ruling(pause=Pause()) if state.paused else ruling(resume=Resume()))
        for player_id in state.disqualified_ids(table):
            await self._rule(ruling(resign_player_id=player_id))

    async def _add_time(self, state: State, table: Table, event: TournamentEvent) -> None:
        added = event.ruling.add_time
        seat = table.entrants.index(added.entrant) if added.entrant else None
        await self._rule(
            RuleOnGameRequest(
                game_id=state.game_id(table),
                request_id=f"ruling-{event.version}",
                add_time=AddTime(seat=seat, seconds=added.seconds),
            )
        )

    async def _rule(self, request: RuleOnGameRequest) -> None:
        try:
            await self._engine.ask(request, engine_pb2.RuleOnGameResponse)
        except ApiError as error:
            # Asking again would change nothing, and would hold up every later entry.
            if not (is_lasting(error) or is_unreadable(error)):
                raise
            _log.warning("ruling refused", game_id=request.game_id, reason=error.reason)

    async def _tell(
        self, state: State, version: int, player_ids: list[str], news: MatchmakingNews
    ) -> None:
        def addressed(player_id: str) -> MatchmakingNews:
            news_id = derived_id(f"tournament-news/{state.id}/{version}/{player_id}")
            item = MatchmakingNews(id=news_id, player_id=player_id)
            item.MergeFrom(news)
            return item

        await notices.send(self._store, map(addressed, player_ids))
