"""One tournament in the test's own process, on a real Redis and a real engine."""

import asyncio

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.tournament_codes_pb2 import SpendEntryCodeRequest
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.log_pb2 import END_REASON_SCORED
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from tests.matchmaking.harness import Player


class Hall:
    def __init__(self, replica, new_replica):
        self.replica, self.new_replica = replica, new_replica
        self.organiser = self.visitor(organiser=True)
        self._runner = None

    def visitor(self, replica=None, **roles):
        return Player(replica or self.replica, **roles)

    def start_runner(self):
        self._runner = asyncio.create_task(self.replica.runner.run())

    async def stop_runner(self):
        self._runner.cancel()
        await asyncio.gather(self._runner, return_exceptions=True)

    async def create(self, players=0, **settings):
        request = api.CreateTournamentRequest(name="Open", settings=settings)
        self.id = (await self.organiser.ask(request)).tournament.id
        rows = [{"name": f"Player {number + 1}"} for number in range(players)]
        return (await self.ask(api.ImportRosterRequest, rows=rows)).codes if rows else []

    async def ask(self, kind, who=None, **fields):
        return await (who or self.organiser).ask(kind(tournament_id=self.id, **fields))

    async def view(self, who=None):
        return (await self.ask(api.GetTournamentRequest, who)).tournament

    async def start_round(self, number=1):
        return (await self.ask(api.StartRoundRequest, round=number)).tournament

    async def rule(self, who=None, *, reason="A fair call.", name="", request_id="", **ruling):
        fields = {"ruling": ruling, "reason": reason, "name": name, "request_id": request_id}
        return await self.ask(api.MakeRulingRequest, who, **fields)

    async def spend(self, code, request_id=""):
        return await self.visitor().ask(SpendEntryCodeRequest(code=code, request_id=request_id))

    async def kinds(self):
        entries = (await self.ask(api.ExportTournamentRequest)).entries
        return [TournamentEvent.FromString(each.payload).WhichOneof("kind") for each in entries]

    def news_of(self, table):
        """The engine's word that the table's game ended, in seat order."""
        news = GameNews(game={"game_id": table.game_id, "tournament_id": self.id})
        news.ended.result.reason = END_REASON_SCORED
        for seat in range(len(table.seats)):
            news.ended.result.standings.add(seat=seat, rank=seat + 1, score=50 - seat)
        return news.SerializeToString()

    async def finish_round(self):
        for table in (await self.view()).round.tables:
            await self.replica.recorder.on_game_news(self.news_of(table))
