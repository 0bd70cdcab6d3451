"""What an entry of a tournament's log calls for in the engine, the ratings and the notices.

Each effect may run twice, or late. So it reads the tournament as it is now, and makes the engine
agree with that, rather than acting out what was true when the entry was written.
"""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import structlog

from brewhouse.internal.v1 import engine_pb2
from brewhouse.internal.v1.engine_pb2 import RuleOnGameRequest
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.tournament.state import Phase, Place, State, Status, Table
from brewhouse.v1.log_pb2 import (
    END_REASON_CALLED_OFF,
    AddTime,
    CallOff,
    CallTime,
    Pause,
    Result,
    Resume,
)
from brewhouse.v1.tournament_log_pb2 import Ruling, TournamentEvent
from brewhouse_matchmaking import notices
from brewhouse_matchmaking.engine_client import EngineClient, is_lasting, is_unreadable
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.tournaments.consent import Consent
from brewhouse_matchmaking.tournaments.games import Games
from brewhouse_matchmaking.tournaments.news import calls_to, news_of
from brewhouse_matchmaking.tournaments.rating import not_expected, rate_as_ruled
from brewhouse_matchmaking.tournaments.results import ResultRecorder
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store

Effect = Callable[[], Awaitable[object]]

_log = structlog.get_logger()


class Effects:
    def __init__(
        self,
        store: Store,
        engine: ServiceClient,
        ratings: Ratings,
        results: ResultRecorder,
        consent: Consent,
    ) -> None:
        self._consent = consent
        self._store = store
        self._engine = engine
        self._games = Games(store, EngineClient(engine))
        self._ratings = ratings
        self._results = results

    def of(self, state: State, event: TournamentEvent) -> Iterator[Effect]:
        """They may run in any order, or together."""
        kind, change = event.WhichOneof("kind"), state.changes[event.version]
        if kind in ("created", "judges_named", "organisers_named"):
            staff = engine_pb2.SetJudgesRequest(tournament_id=state.id, player_ids=state.staff_ids)
            yield partial(self._engine.ask, staff, engine_pb2.SetJudgesResponse)
        for place in change.tables:
            table = state.table_at(place)
            if kind != "game_ended" or (table and table.opened_version == event.version):
                yield partial(self._align, state, place, event)
        ruling = change.ruling or (state.changes[change.undid].ruling if change.undid else None)
        if ruling and ruling.HasField("add_time"):
            [table] = change.tables.values()
            if table and table.game_id and not state.settings.game.time_control.HasField("untimed"):
                yield partial(self._add_time, table, ruling.add_time, event, bool(change.undid))
        if news := list(news_of(state, event)):
            yield partial(self._tell, state, event, news)

    async def _align(self, state: State, place: Place, event: TournamentEvent) -> None:
        """Brings every game that has been at this place into line with the table that is there."""
        table, game_ids = state.table_at(place), state.attempts.get(place, ())
        if table:
            await rate_as_ruled(self._ratings, state, table)
        for game in map(state.games.__getitem__, game_ids):
            # A void game is made too, so that a slower runner can't bring it to life later.
            goes_on = game.id not in state.counted
            made = goes_on and await self._games.make(state, game)
            if table is None or game.id not in table.game_ids:
                await self._ratings.void(game.id, by_judge=True)
                if goes_on:
                    await self._rule(RuleOnGameRequest(game_id=game.id, call_off=CallOff()))
                continue
            if event.ruling.HasField("revert"):
                await self._ratings.let_stand(game.id)
            if made:
                await self._steer(state, table, event)
            elif goes_on and await self._games.is_spent(state, game):
                await self._results.rewind(state.id, game.id)
                return
            elif goes_on:
                await self._results.record(state.id, game.id, Result(reason=END_REASON_CALLED_OFF))
        if table and table is state.table_at(place) and table.opened_version == event.version:
            await self._tell(state, event, calls_to(state, table))

    async def _tell(
        self, state: State, event: TournamentEvent, news: list[MatchmakingNews]
    ) -> None:
        await notices.send(self._store, await self._consent.welcome(state, event.actor_id, news))

    async def _steer(self, state: State, table: Table, event: TournamentEvent) -> None:
        """Ends the table's game, or else sets its clocks, and unseats those who are out."""
        ruling = partial(RuleOnGameRequest, game_id=table.game_id)
        if table.ruled or state.phase is Phase.CANCELLED:
            await self._rule(ruling(call_off=CallOff()))
            return
        is_new = table.opened_version == event.version
        if state.paused or not is_new:
            await self._rule(ruling(pause=Pause()) if state.paused else ruling(resume=Resume()))
        if table.time_called or (event.ruling.HasField("revert") and not is_new):
            await self._rule(ruling(call_time=CallTime(taken_back=not table.time_called)))
        away = not_expected(state, table, table.game_id)
        for entrant in map(state.entrant, table.entrants):
            if entrant.status is Status.DISQUALIFIED:
                await self._rule(ruling(resign_player_id=entrant.player_id))
            elif entrant.number in away:
                await self._rule(ruling(forfeit_player_id=entrant.player_id))

    async def _add_time(
        self, table: Table, added: Ruling.AddTime, event: TournamentEvent, taken_back: bool
    ) -> None:
        seat = table.entrants.index(added.entrant) if added.entrant else None
        await self._rule(
            RuleOnGameRequest(
                game_id=table.game_id,
                request_id=f"ruling-{event.version}",
                add_time=AddTime(seat=seat, seconds=added.seconds, taken_back=taken_back),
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
