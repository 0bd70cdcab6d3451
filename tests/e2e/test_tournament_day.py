"""An organiser's whole day, through the gateway."""

import asyncio
import random
import subprocess
import sys

import pytest

from brewhouse.game.signing import SigningKey
from brewhouse.v1 import tournament_view_pb2 as view
from brewhouse_matchmaking import keys
from brewhouse_server.store import Store
from tests.support.waiting import wait_until
from tests.tournament.desk import repeats
from tests.tournament.event import Event
from tests.tournament.forgery import rewritten, swap_first_and_last

NO_SHOW, LEAVER, LATE = 5, 9, 38
# To save time, the other rounds' players resign one by one after the opening moves.
ROUNDS_PLAYED_OUT, OPENING_ENTRIES = (1, 5), 20


def brewhouse_verify(path):
    command = [sys.executable, "-m", "brewhouse_cli", "verify", str(path)]
    return subprocess.run(command, capture_output=True, text=True)


async def play_games(client):
    """Goes to each table that a notice names, for as long as the day lasts."""
    async for message in client.notice.watch_notices():
        pairing = message.notice.pairing
        if not pairing.game_id:
            continue
        async with client.play(pairing.game_id) as session:
            while game := await session.next_turn():
                if pairing.round not in ROUNDS_PLAYED_OUT and game.version > OPENING_ENTRIES:
                    await client.game.resign_game(game_id=game.id)
                    break
                await session.act(game, random.choice(game.legal_actions))


async def start_round_and_kill_its_pairer(event, stack, number):
    """The engine is frozen, so the round is in the stream and its games are not yet made."""
    lease = keys.tournament_lock(event.id)
    async with Store(stack.redis_settings) as store:
        stack.engines[0].pause()
        starting = asyncio.create_task(event.start_round(number))
        paired = await event.until(lambda now: now.round_number == number)
        holder = await wait_until(lambda: store.call("GET", lease), "a director")
        [pairer] = (m for m in stack.matchmakers if holder.endswith(b":%d" % m.pid))
        pairer.kill()
        stack.engines[0].resume()
    assert not any(table.game_id for table in paired.round.tables)
    await starting


@pytest.mark.slow
@pytest.mark.timeout(600)
async def test_a_whole_day(start_stack, tmp_path):
    stack = start_stack(replicas={"matchmaking": 2})
    async with Event(stack) as event, asyncio.TaskGroup() as tasks:
        await event.create(rounds=4, top_cut=4, manual_rounds=True, grace_seconds=15)
        await event.enter_roster(37)
        playing = {
            number: tasks.create_task(play_games(client))
            for number, client in event.players.items()
            if number != NO_SHOW
        }

        await event.start_round(1)
        late = (await event.rule("Their bus was late.", name="Latecomer", admit={})).code
        playing[LATE] = tasks.create_task(play_games(await event.use_code(late)))
        first = (await event.round_is_over()).round
        seats = [seat for table in first.tables for seat in table.seats]
        assert [seat.entrant for seat in seats if seat.forfeited] == [NO_SHOW]
        assert all(seat.score > 0 for seat in seats if not seat.forfeited)
        await event.rule("They never came.", drop=NO_SHOW)

        await start_round_and_kill_its_pairer(event, stack, 2)
        await event.round_is_over()
        await event.rule("They had to leave.", drop=LEAVER)

        voided, *_ = await event.start_round(3)
        await event.round_is_over()
        await event.rule("A spectator gave advice.", replay={"round": 3, "table": 1})
        assert list((await event.round_is_over()).round.tables[0].voided_game_ids) == [
            voided.game_id
        ]

        await event.start_round(4)
        top = (await event.round_is_over()).round.tables[0]
        upside_down = sorted(top.seats, key=lambda seat: -seat.rank)
        placings = [{"entrant": s.entrant, "rank": at} for at, s in enumerate(upside_down, 1)]
        overruling = {"round": 4, "table": 1, "placings": placings}
        swiss = (await event.rule("The scores were misread.", set_result=overruling)).tournament

        [final] = await event.start_round(5)
        end = await event.until(lambda now: now.phase == view.TOURNAMENT_PHASE_FINISHED)
        for task in playing.values():
            task.cancel()
        asked = (
            event.calls.get_tournament_round(tournament_id=event.id, round=n) for n in range(1, 5)
        )
        rounds = [reply.round for reply in await asyncio.gather(*asked)]
        archive = await event.save_archive(tmp_path / "day.zip", with_reasons=True)

    tables = [[[seat.entrant for seat in t.seats] for t in round_.tables] for round_ in rounds]
    everyone = set(range(1, LATE + 1))
    fields = [everyone - {LATE}, everyone - {NO_SHOW}, *[everyone - {NO_SHOW, LEAVER}] * 2]
    assert [sorted(p for t in round_ for p in t) for round_ in tables] == list(map(sorted, fields))
    assert repeats(tables) == 0
    seats = [seat for round_ in rounds for table in round_.tables for seat in table.seats]
    for line in end.entrants:
        assert line.points == sum(seat.points for seat in seats if seat.entrant == line.number)
    best = [e.number for e in swiss.entrants if e.status == view.ENTRANT_STATUS_PLAYING][:4]
    assert {seat.entrant for seat in final.seats} == set(best)
    assert end.entrants[0].number in [s.entrant for s in end.round.tables[0].seats if s.rank == 1]

    sound = brewhouse_verify(archive)
    assert sound.returncode == 0, sound.stdout + sound.stderr
    assert "rounds: 5, games: 40, rulings: 5" in sound.stdout
    assert "The scores were misread." in sound.stdout
    for key, fault in ((None, "signature"), (SigningKey(bytes(32)), "did not end as")):
        changed = brewhouse_verify(rewritten(archive, "game_ended", swap_first_and_last, key))
        assert (changed.returncode, fault in changed.stdout) == (1, True), changed.stdout
