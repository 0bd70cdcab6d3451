"""One tournament in the test's own process, on a real Redis and a real engine."""

import asyncio

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.tournament_codes_pb2 import SpendEntryCodeRequest
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.log_pb2 import END_REASON_SCORED
from brewhouse.v1.notice_pb2 import Notice
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import EntrantStatus
from tests.matchmaking.harness import Player, sent_news


class Hall:
    def __init__(self, replica, new_replica):
        self.replica, self.new_replica = replica, new_replica
        self.organiser = self.visitor(organiser=True)
        self._runner, self._heard = None, set()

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

    async def register(self, count):
        """Players with accounts of their own."""
        players = [self.visitor() for _ in range(count)]
        for player in players:
            await self.ask(api.RegisterForTournamentRequest, player, name=player.id)
        return players

    async def update(self, who=None, *, request_id="", **changes):
        texts = {name: changes.pop(name) for name in ("name", "description") if name in changes}
        mask = {"paths": [*texts, *(f"settings.{name}" for name in changes)]}
        fields = {"request_id": request_id, "settings": changes, "update_mask": mask, **texts}
        return (await self.ask(api.UpdateTournamentRequest, who, **fields)).tournament

    async def revert(self, made):
        return await self.rule(revert={"version": made.record.version})

    async def set_result(self, round_, table, *ranks):
        seats = zip(table.seats, ranks, strict=True)
        placings = [{"entrant": seat.entrant, "rank": rank} for seat, rank in seats]
        result = {"round": round_, "table": table.number, "placings": placings}
        return await self.rule(set_result=result)

    async def after(self, seconds=0):
        """The view, once that time has passed and the runner has done all that is due."""
        self.replica.clock.advance(seconds)
        await self.replica.runner.move_on(self.id)
        return await self.view()

    async def statuses(self):
        lines = sorted((await self.view()).entrants, key=lambda line: line.number)
        names = (EntrantStatus.Name(line.status) for line in lines)
        return [name.removeprefix("ENTRANT_STATUS_").lower() for name in names]

    async def told(self):
        """Who has heard of each topic, or had other news, since this was last asked."""
        await self.after()
        heard = {}
        for news in await sent_news(self.replica.store):
            if news.id not in self._heard:
                self._heard.add(news.id)
                what = news.WhichOneof("kind")
                if topic := news.tournament_news.topic:
                    what = Notice.TournamentNews.Topic.Name(topic).removeprefix("TOPIC_").lower()
                heard.setdefault(what, set()).add(news.player_id)
        return heard


def ids(*players):
    return {player.id for player in players}


def seating(round_):
    return [[seat.entrant for seat in table.seats] for table in round_.tables]
