import pytest

from brewhouse import lookalikes
from brewhouse.ids import new_id
from brewhouse.v1 import tournament_pb2 as api
from tests.matchmaking.harness import refused
from tests.tournament.roster.test_reader import workbook

FALSE_ANN = "\u0410nn"


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2"])
async def test_a_roster_is_read_in_the_encoding_that_is_given(hall, encoding):
    await hall.create()
    file = "name\nKučera\nŠťastný\n".encode(encoding)
    reply = await hall.ask(api.ImportRosterRequest, file=file, encoding=encoding)
    assert [code.name for code in reply.codes] == ["Kučera", "Šťastný"]
    assert file.decode(reply.encoding) == file.decode(encoding)


async def test_too_many_rows_are_refused_before_any_name_is_looked_at(hall):
    await hall.create()
    with refused("TOURNAMENT_STATE"):
        await hall.ask(api.ImportRosterRequest, rows=[{"name": ""}] * 100_000)


async def test_the_organiser_chooses_the_sheet_and_columns_and_can_look_first(hall):
    await hall.create()
    file = workbook(
        A=[["Name"], ["Bo"]], B=[["Open"], ["Who", "Skill", "Club"], ["Ann", 7, "York"]]
    )
    choices = {"file": file, "sheet": "B", "name_column": "Who", "rating_column": "Skill"}
    seen = await hall.ask(api.ImportRosterRequest, preview=True, **choices)
    assert not seen.codes
    assert not (await hall.view()).entrants
    assert [(row.number, row.name, row.rating) for row in seen.report.rows] == [(3, "Ann", 7)]
    assert (seen.report.unused_columns, seen.report.unused_sheets) == (["Club"], ["A"])
    reply = await hall.ask(api.ImportRosterRequest, **choices)
    assert ([code.name for code in reply.codes], reply.report) == (["Ann"], seen.report)
    with refused("ROSTER_INVALID"):
        await hall.ask(api.ImportRosterRequest, preview=True, **choices)


async def test_a_look_alike_name_gets_in_by_no_door(hall):
    await hall.create(2, cardboard=True)
    await hall.ask(api.RegisterForTournamentRequest, hall.visitor(), name="Ann")
    with refused("ROSTER_INVALID"):
        await hall.ask(api.ImportRosterRequest, rows=[{"name": FALSE_ANN}])
    with refused("ENTRANT_NAME_TAKEN"):
        await hall.ask(api.RegisterForTournamentRequest, hall.visitor(), name=FALSE_ANN)
    with refused("ENTRANT_NAME_TAKEN"):
        await hall.ask(api.EnterPlayerRequest, player_id=new_id(), name=FALSE_ANN)
    await hall.start_round()
    for ruling in ({"admit": {"newcomer": {}}}, {"rename": {"entrant": 1}}):
        with refused("ENTRANT_NAME_TAKEN"):
            await hall.rule(name=FALSE_ANN, **ruling)
    await hall.rule(name=FALSE_ANN, rename={"entrant": 3})


async def test_look_alikes_that_got_in_under_older_rules_play_on(hall, monkeypatch):
    await hall.create(cardboard=True)
    ann, other = hall.visitor(), hall.visitor()
    with monkeypatch.context() as older:
        older.setattr(lookalikes.NameIndex, "like", lambda *_: [])
        await hall.ask(api.RegisterForTournamentRequest, ann, name="Ann")
        await hall.ask(api.RegisterForTournamentRequest, other, name=FALSE_ANN)
    await hall.ask(api.WithdrawFromTournamentRequest, ann)
    await hall.ask(api.RegisterForTournamentRequest, ann, name="Ann")
    [table] = (await hall.start_round()).round.tables
    assert {seat.name for seat in table.seats} == {"Ann", FALSE_ANN}
