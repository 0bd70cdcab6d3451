"""Puts the tournament parts together."""

from functools import partial

from brewhouse.internal.v1 import tournament_codes_pb2
from brewhouse.v1 import tournament_pb2
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.tournaments.codes import CODE_ENDED, EntryCodes
from brewhouse_matchmaking.tournaments.effects import Effects
from brewhouse_matchmaking.tournaments.entrants import Entrants
from brewhouse_matchmaking.tournaments.handlers import TournamentHandlers
from brewhouse_matchmaking.tournaments.organising import Organising
from brewhouse_matchmaking.tournaments.rating import rate_earlier_rulings
from brewhouse_matchmaking.tournaments.reading import Reading
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_matchmaking.tournaments.results import Results
from brewhouse_matchmaking.tournaments.rosters import RosterReader
from brewhouse_matchmaking.tournaments.runner import LOOP_NAME, TournamentRunner
from brewhouse_matchmaking.tournaments.watching import Watching
from brewhouse_server.clock import Clock
from brewhouse_server.journal import Journal
from brewhouse_server.outbox import ENGINE_OUTBOX, Consumer
from brewhouse_server.process import Process
from brewhouse_server.rpc.calls import Route, bind
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store


class Tournaments:
    def __init__(self, store: Store, engine: ServiceClient, ratings: Ratings, clock: Clock) -> None:
        streams = TournamentRepository(store, clock)
        self._store = store
        self.results = Results(streams)
        self.director = TournamentRunner(
            store, streams, Effects(store, engine, ratings, self.results), clock
        )
        self.rate_earlier_rulings = partial(rate_earlier_rulings, store, streams, ratings)
        self.handlers = TournamentHandlers(
            streams,
            Organising(streams, EngineClient(engine), clock),
            Entrants(streams, ratings),
            EntryCodes(store, streams),
            Reading(store, streams, engine),
            Watching(store, streams),
            RosterReader(),
        )

    def routes(self) -> list[Route]:
        public = tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"]
        internal = tournament_codes_pb2.DESCRIPTOR.services_by_name["EntryCodeService"]
        return [*bind(public, self.handlers), *bind(internal, self.handlers)]

    async def start(self, process: Process) -> None:
        appliers = {CODE_ENDED: self.handlers.codes.end_again}
        await process.retry_at_start(lambda: Journal(self._store).replay("matchmaking", appliers))
        process.repeat("rate earlier rulings", self.rate_earlier_rulings, every=60)
        results = Consumer(self._store, ENGINE_OUTBOX, "tournaments", self.results.take_news)
        process.spawn("tournament results", results.run)
        process.spawn(LOOP_NAME, self.director.run)
