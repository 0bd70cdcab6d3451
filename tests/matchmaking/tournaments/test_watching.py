import asyncio

from brewhouse.v1 import tournament_pb2 as api
from brewhouse_matchmaking.tournaments import repository


def watch(hall, who=None, **fields):
    request = api.WatchTournamentRequest(tournament_id=hall.id, **fields)
    return (who or hall.visitor()).watch(request)


async def follow(receive, view, version):
    """Applies messages as a client would, until `view` has reached that version."""
    while view.version < version:
        message = await receive()
        assert message.HasField("changes")
        assert not message.tournament.entrants
        lines = dict(enumerate(view.entrants)) | dict(message.changes.entrants)
        message.tournament.entrants.extend(lines[index] for index in range(len(lines)))
        message.tournament.round.CopyFrom(view.round)
        for index, table in message.changes.tables.items():
            message.tournament.round.tables[index].CopyFrom(table)
        view = message.tournament
    return view


async def test_changes_lead_to_the_view_that_a_fresh_reader_gets(hall):
    await hall.create(8, cardboard=True, table_size=2)
    table = (await hall.start_round()).round.tables[2]
    placings = [{"entrant": s.entrant, "rank": rank} for rank, s in enumerate(table.seats, 1)]
    async with watch(hall, changes_only=True) as receive:
        view = (await receive()).tournament
        for ruling in (
            {"set_result": {"round": 1, "table": 3, "placings": placings}},
            {"admit": {"newcomer": {}}, "name": "Late"},
            {"pause": {}},
        ):
            view = await follow(receive, view, (await hall.rule(**ruling)).tournament.version)
            assert view == await hall.view(hall.visitor())


async def test_a_page_has_its_own_rows_and_the_callers_wherever_those_are(hall):
    await hall.create(7, cardboard=True, table_size=2)
    ada = hall.visitor()
    await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada")
    whole = await hall.start_round()
    page = {"entrant_offset": 2, "entrant_limit": 3, "table_offset": 3, "table_limit": 2}
    async with watch(hall, ada, page=page) as receive:
        for reply in (await receive(), await hall.ask(api.GetTournamentRequest, ada, page=page)):
            assert reply.tournament.entrants == whole.entrants[2:5]
            assert reply.tournament.round.tables == whole.round.tables[3:]
            assert (reply.outline.entrant_count, reply.outline.unfinished_table_count) == (8, 4)
            assert reply.outline.your_line.name == "Ada"
            assert "Ada" in [seat.name for seat in reply.outline.your_table.seats]


async def test_an_outsider_gets_no_page_and_no_changes_of_a_closed_tournament(hall):
    await hall.create(4, invitation_only=True)
    async with watch(hall, changes_only=True, page={}) as receive:
        first = await receive()
        await hall.rule(drop=1)
        for message in (first, await receive()):
            assert [field.name for field, _ in message.ListFields()] == ["tournament"]
            assert not message.tournament.entrants


async def test_watchers_share_their_reads(hall, monkeypatch):
    await hall.create(4)
    reads, read, joined = [], repository.TournamentRepository.read, asyncio.Barrier(51)

    async def watcher():
        async with watch(hall) as receive:
            await receive()
            await joined.wait()
            return (await receive()).tournament.player_count

    watchers = asyncio.gather(*(watcher() for _ in range(50)))
    await joined.wait()
    monkeypatch.setattr(
        repository.TournamentRepository, "read", lambda *given: reads.append(1) or read(*given)
    )
    await hall.rule(drop=1)
    assert await watchers == [3] * 50
    assert len(reads) < 15
