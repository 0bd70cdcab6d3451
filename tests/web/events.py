"""Tournaments that are set up through the API, and a judge's clicks."""

from playwright.async_api import expect


class Event:
    def __init__(self, organiser, tournament_id):
        self.calls = organiser.tournament
        self.id = tournament_id
        self.path = f"/tournament/{tournament_id}"

    @classmethod
    async def create(cls, organiser, players=0, **settings):
        """On cardboard at tables of two, unless it is told otherwise. P1 has the best rating."""
        usual = {"cardboard": True, "table_size": 2, "manual_rounds": True}
        reply = await organiser.tournament.create_tournament(name="Cup", settings=usual | settings)
        event = cls(organiser, reply.tournament.id)
        if players:
            rows = [{"name": f"P{n}", "rating": 2000 - n} for n in range(1, players + 1)]
            await event.call("import_roster", rows=rows)
        return event

    async def call(self, method, by=None, **fields):
        calls = by.tournament if by else self.calls
        return await getattr(calls, method)(tournament_id=self.id, **fields)

    async def view(self):
        return (await self.call("get_tournament")).tournament

    async def rulings(self):
        return (await self.call("list_rulings")).rulings

    async def set_result(self, round_number, table, order):
        placings = [
            {"entrant": entrant, "rank": rank, "score": 70 - 10 * rank}
            for rank, entrant in enumerate(order, 1)
        ]
        result = {"round": round_number, "table": table, "placings": placings}
        await self.call("make_ruling", ruling={"set_result": result}, reason="On the slip")

    async def play(self, number):
        """Starts a round, in which the lowest entrant number wins each table."""
        started = (await self.call("start_round", round=number)).tournament.round
        for table in started.tables:
            await self.set_result(number, table.number, sorted(s.entrant for s in table.seats))
        return started


async def confirm(judge):
    await judge.fill("Reason", "For the test")
    await judge.click("Make the ruling")
    await expect(judge.button("Make the ruling")).to_have_count(0)


async def rule(judge, verb):
    await judge.click(verb)
    await confirm(judge)


async def pick_entrant(judge, name):
    row = judge.page.locator(".standings tr", has=judge.page.get_by_text(name, exact=True))
    await row.get_by_role("button").click()
