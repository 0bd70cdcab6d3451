"""Four kinds of event, each from its creation to a verified archive."""

import asyncio
from collections import Counter

import pytest

from brewhouse.client import CallError, Credential
from brewhouse.record import Verdict
from brewhouse.tournament.audit import audit_archive
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from brewhouse_server.clock import system_clock
from tests.gateway.receivers import Receiver
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until
from tests.tournament.event import Event


@pytest.fixture(scope="module")
def stack():
    """Its matchmaking may be killed, and its webhooks may go to loopback."""
    settings = {"BREWHOUSE_WEBHOOK_ALLOW_HTTP": "on", "BREWHOUSE_WEBHOOK_NETWORKS": "127.0.0.1"}
    with InspectableStack(settings=settings) as stack:
        yield stack


@pytest.fixture
async def event(stack):
    async with Event(stack) as event:
        yield event


@pytest.fixture
def verified(event, tmp_path):
    """Gives the last view, and what the audit finds in the archive."""

    async def verify():
        end = await event.until(lambda view: view.phase == TOURNAMENT_PHASE_FINISHED)
        findings = audit_archive(await event.save_archive(tmp_path / "event.zip"))
        assert (findings.problem, findings.verdict) == ("", Verdict.SOUND)
        return end, findings

    return verify


async def register(event, player, name):
    reply = await player.tournament.register_for_tournament(tournament_id=event.id, name=name)
    event.players[reply.tournament.your_entrant] = player


async def play(event, table, winner=None):
    """By default the lowest entrant number wins."""
    await event.join(table)
    numbers = sorted(seat.entrant for seat in table.seats)
    for number in reversed(numbers):
        if number != (winner or numbers[0]):
            await event.players[number].game.resign_game(game_id=table.game_id)


async def next_tables(event, played):
    """Those that have a game which is not among `played`, once there are any. None at the end."""

    def fresh(view):
        return [table for table in view.round.tables if table.game_id not in ("", *played)]

    view = await event.until(lambda view: fresh(view) or view.phase == TOURNAMENT_PHASE_FINISHED)
    tables = fresh(view)
    played.update(table.game_id for table in tables)
    return tables


async def refusal(call):
    with pytest.raises(CallError) as refused:
        await call
    return refused.value.reason


async def test_a_club_night_needs_no_command_though_the_server_is_down_at_its_start(
    stack, event, verified
):
    members = [await event.guest() for _ in range(4)]
    start_ms = system_clock() + 1500
    await event.create(start_time_ms=start_ms, table_size=2, rounds=3, late_entry_rounds=1)
    await asyncio.gather(*(register(event, one, f"Member {n}") for n, one in enumerate(members)))
    stack.matchmakers[0].kill()
    await wait_until(lambda: system_clock() > start_ms)
    await stack.restart(stack.matchmakers[0])

    played = set()
    while tables := await next_tables(event, played):
        await asyncio.gather(*(play(event, table) for table in tables))
    end, findings = await verified()
    assert (end.round_number, end.entrants[0].number, len(findings.games)) == (3, 1, len(played))
    entries = (await event.calls.export_tournament(tournament_id=event.id)).entries
    log = [TournamentEvent.FromString(entry.payload) for entry in entries]
    assert [one.version for one in log if one.actor_id == event.organiser.player_id] == [1]
    assert next(one.time_ms for one in log if one.HasField("started")) >= start_ms


async def test_a_championship_with_a_wrong_ruling_undone_and_a_round_paired_again(event, verified):
    await event.create(rounds=3, top_cut=4, cardboard=True, manual_rounds=True)
    rows = [{"name": f"Player {number}"} for number in range(1, 46)]
    await event.calls.import_roster(tournament_id=event.id, rows=rows)

    async def pair(number):
        return (
            await event.calls.start_round(tournament_id=event.id, round=number)
        ).tournament.round

    async def score(round_, tables=None):
        for table in tables or round_.tables:
            order = sorted(seat.entrant for seat in table.seats)
            placings = [
                {"entrant": n, "rank": at, "score": 60 - n} for at, n in enumerate(order, 1)
            ]
            result = {"round": round_.number, "table": table.number, "placings": placings}
            reply = await event.rule(set_result=result)
        return reply.tournament

    def field_of(round_):
        return sorted(seat.entrant for table in round_.tables for seat in table.seats)

    after_one = await score(await pair(1))
    wrong = await event.rule("The wrong player.", disqualify=1)
    without_them = await pair(2)
    assert field_of(without_them) == list(range(2, 46))
    await score(without_them, without_them.tables[:2])
    await event.rule(unpair={"round": 2})
    undone = await event.rule(revert={"version": wrong.record.version})
    assert undone.tournament.entrants == after_one.entrants

    second = await pair(2)
    assert field_of(second) == list(range(1, 46))
    await score(second)
    swiss = await score(await pair(3))
    final = await pair(4)
    assert field_of(final) == sorted(line.number for line in swiss.entrants[:4])
    await score(final)
    end, findings = await verified()
    assert end.entrants[0].number == field_of(final)[0]
    assert findings.state.changes[wrong.record.version].reverted_by == undone.record.version


async def test_a_best_of_three_knockout_with_a_game_for_third_place(event, verified):
    await event.create(
        format="TOURNAMENT_FORMAT_KNOCKOUT", table_size=2, games_per_series=3, third_place=True
    )
    await event.enter_roster(4)
    await event.start_round()
    played, starters = set(), {}
    while tables := await next_tables(event, played):
        for table in tables:
            pair = tuple(seat.entrant for seat in table.seats)
            # Entrant 1 loses the second game of each series, and so needs a third.
            await play(event, table, max(pair) if 1 in pair and len(table.game_ids) == 2 else None)
            starters[table.game_id] = pair

    end, findings = await verified()
    assert sorted(Counter(starters.values()).values()) == [2, 2, 3, 3]
    first_seats = {}
    for report in findings.games:
        first_seats.setdefault(starters[report.game_id], []).append(report.create.first_seat)
    assert sorted(first_seats.values()) == [[0, 1], [0, 1], [0, 1, 0], [0, 1, 0]]

    bracket = (await event.calls.get_bracket(tournament_id=event.id)).bracket
    final, for_third = bracket.stages[-1].matches
    places = [s.entrant for m in (final, for_third) for s in sorted(m.seats, key=lambda s: s.rank)]
    assert [(line.rank, line.number) for line in end.entrants] == list(enumerate(places, 1))
    assert (for_third.for_third, sorted(seat.game_wins for seat in final.seats)) == (True, [1, 2])


async def test_an_app_runs_an_event_for_its_own_players(stack, event, verified):
    async def new_app():
        made = await (await event.guest()).app.register_app(display_name="Pocket")
        backend = stack.client(credential=Credential(made.secret_key))
        return made.app.id, await event.enter_async_context(backend)

    async def player_of(app_id, name):
        client = await event.device()
        await client.sign_in_as_guest(name, app_id=app_id)
        return client

    (app_id, app), (rival_id, rival) = await new_app(), await new_app()
    ada, bo = await player_of(app_id, "Ada"), await player_of(app_id, "Bo")
    outsider = await player_of(rival_id, "Eve")
    receiver = await event.enter_async_context(Receiver())
    secret = (await app.webhook.set_webhook(url=receiver.url)).webhook.secret

    calls = app.tournament
    rated = calls.create_tournament(name="Cup", settings={"game": {"rated": True}})
    assert await refusal(rated) == "TOURNAMENT_FORBIDDEN"
    settings = {"rounds": 1, "unlisted": True, "game": {"private": True}}
    made = (await calls.create_tournament(name="Cup", settings=settings)).tournament
    event.id, event.organiser, event.calls, its = made.id, app, calls, {"tournament_id": made.id}
    assert made.id not in str(await calls.list_tournaments())
    assert made.id in str(await calls.list_tournaments(mine=True))

    for call in (
        outsider.tournament.register_for_tournament(**its, name="Eve"),
        calls.enter_player(**its, player_id=outsider.player_id, app_id=app_id),
        rival.tournament.enter_player(**its, player_id=ada.player_id),
        rival.tournament.update_tournament(**its, name="Ours", update_mask={"paths": ["name"]}),
        rival.tournament.make_ruling(**its, ruling={"cancel": {}}, reason="Ours is better."),
        rival.tournament.export_tournament(**its),
    ):
        assert await refusal(call) == "TOURNAMENT_FORBIDDEN"
    await calls.invite_to_tournament(**its, player_ids=[outsider.player_id])
    await calls.name_judges(**its, player_ids=[outsider.player_id])

    await calls.enter_player(**its, player_id=ada.player_id)
    event.players[1] = ada
    await register(event, bo, "Bo")
    [code] = (await calls.import_roster(**its, rows=[{"name": "Cy"}])).codes
    cy = await event.use_code(code)
    [table] = await event.start_round()
    assert await refusal(rival.game.get_game(game_id=table.game_id)) == "GAME_NOT_FOUND"
    await play(event, table)
    end, findings = await verified()
    assert ([line.name for line in end.entrants], len(findings.games)) == (["Ada", "Bo", "Cy"], 1)

    def told_of(topic):
        notices = (delivery["data"] for delivery in receiver.verified(secret))
        return {one.get("playerId", "") for one in notices if topic in str(one)}

    everyone = {"", ada.player_id, bo.player_id, cy.player_id}
    await wait_until(lambda: told_of("TOPIC_STARTED") == told_of("TOPIC_FINISHED") == everyone)
    assert made.id not in str(await outsider.player.export_my_data())
