"""`brewhouse play` and `brewhouse demo`, run as a person would run them."""

import asyncio
import functools
import re
import shlex
import signal
import subprocess
import sys
from itertools import cycle

import pytest

from brewhouse.client import Draft
from brewhouse.record import read_receipts, verify
from brewhouse.v1.log_pb2 import DEPARTURE_REASON_RESIGNED
from brewhouse_cli.connection import connect
from brewhouse_cli.terminal_game.menu import menu_for
from tests.support.rewinding import Rewinder

BREWHOUSE = [sys.executable, "-m", "brewhouse_cli"]
FIRST_CHOICES = "1\n" * 2000


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BREWHOUSE_HOME", str(tmp_path))
    return tmp_path


def run(*arguments, typed="", status=0):
    done = subprocess.run([*BREWHOUSE, *arguments], input=typed, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


async def start(*arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return await asyncio.create_subprocess_exec(*BREWHOUSE, *arguments, **pipes)


async def read_until(process, words):
    return (await process.stdout.readuntil(words.encode())).decode()


async def first_turn(stack):
    """An empty draft, in a game of the terminal's player that is dealt the same every time."""
    await asyncio.to_thread(run, "play", "--server", stack.http_url, typed="quit\n")
    async with connect(stack.http_url, signed_in=True) as client:
        game_id = (await client.game.create_sandbox_game(seed=b"undo")).game.id
        async with client.play(game_id, entropy=bytes(16), include_text=True) as session:
            return await session.draft(await session.next_turn())


def keys_for(draft, final):
    """What to type for the first action that is final, or that is not."""

    def ways(menu):
        for number, item in enumerate(menu, 1):
            if not isinstance(item.leads_to, int):
                yield from (f"{number}\n{rest}" for rest in ways(item.leads_to))
            elif (item.leads_to in draft.preview.final_indexes) == final:
                yield f"{number}\n"

    return next(ways(menu_for(draft.game)))


def test_a_game_is_left_resumed_and_finished_and_its_receipts_hold(stack, home):
    options = ["--server", stack.http_url, "--name", "Ada :smile:", "--level", "random"]
    output = run("play", *options, typed="help\ncards\n0\n\u00b2\n1\nback\n1\n1\nquit\n")
    assert "Ada :smile: (you)" in output
    assert "explain the cards" in output
    assert output.count("That is not on the menu.") == 2

    [way_back] = re.findall("To come back, run: brewhouse (.*)", output)
    output = run(*shlex.split(way_back), typed=FIRST_CHOICES)
    assert re.search(r"Place +Player +Potions", output)

    [(record, receipts)] = re.findall(r"brewhouse verify (\S+) --receipt (\S+)", output)
    joining, _, latest = read_receipts(receipts)
    assert "Nobody chose its dice or its cards." in output
    assert f"which is that of {stack.http_url}" in run("verify", record).splitlines()[0]
    report = verify(home / record, receipts=[joining, latest])
    assert report.sound
    assert (len(joining.entropy), latest.receipt.version) == (32, report.version)


def test_a_hint_against_the_expert_is_a_menu_to_choose_from(stack):
    options = ["--server", stack.http_url, "--name", "Ada", "--level", "expert"]
    output = run("play", *options, typed="hint\n1\nquit\n")
    assert "Expert bot" in output
    assert re.search(r"(?s)The expert suggests.*\(\d+%\).*(Not sent yet|If you go on)", output)


async def test_a_friend_joins_by_code_and_resigns_while_the_host_is_choosing(stack, new_guest):
    host = await start("play", "--server", stack.http_url, "--invite")
    [code] = re.findall(r"code is (\S+)\.", await read_until(host, "The others run"))
    friend = await new_guest()
    table = (await friend.table.join_table(invite_code=code)).table
    async for reply in friend.table.watch_table(table_id=table.id):
        table = reply.table
    async with friend.play(table.game_id) as session:
        asked = asyncio.ensure_future(read_until(host, "or type help"))
        await session.wait_until(lambda: session.game.HasField("board"))
        while session.game.legal_actions:
            await session.act(session.game, 0)
        await asked
        await session.resign()
    output = (await host.stdout.read()).decode()
    assert await host.wait() == 0
    assert "Guest resigns." in output
    assert session.game.result.standings[1].departure_reason == DEPARTURE_REASON_RESIGNED


async def test_two_players_at_one_machine_each_keep_their_own_receipts(stack, home):
    options = ["play", "--server", stack.http_url]
    ada = await start(*options, "--invite", "--name", "Ada")
    [code] = re.findall(r"code is (\S+)\.", await read_until(ada, "The others run"))
    bo = await start(*options, "--join", code, "--name", "Bo")
    outputs = await asyncio.gather(
        *(each.communicate(b"hint\nresign\nyes\n") for each in (ada, bo))
    )
    assert any(b"only for games against bots alone" in output for output, _ in outputs)

    entropies = set()
    for output, _ in outputs:
        [file] = re.findall(r"--receipt (\S+)", output.decode())
        entropies.update(kept.entropy for kept in read_receipts(file) if kept.entropy)
    assert len(entropies) == 2


async def test_a_player_whom_the_host_removes_is_told_so(stack, new_guest):
    host = await new_guest()
    table = (await host.table.create_table(settings={"private": True})).table
    guest = await start("play", "--server", stack.http_url, "--join", table.invite_code)
    await read_until(guest, "2 of 4 seats")
    seat = (await host.table.get_table(table_id=table.id)).table.seats[1]
    await host.table.remove_from_table(table_id=table.id, seat_id=seat.id)
    assert b"no longer have a seat" in await guest.stdout.read()
    assert await guest.wait() == 1


@pytest.mark.slow
async def test_a_restore_that_comes_while_the_player_is_choosing_is_told(start_stack, tmp_path):
    server = Rewinder(start_stack, tmp_path)
    draft = await first_turn(server.stack)
    playing = await start("play", "--server", server.stack.http_url, "--game", draft.start.id)
    await read_until(playing, "or type help")
    await server.take_copy()
    playing.stdin.write(f"{keys_for(draft, final=True)}yes\nhelp\n".encode())
    await read_until(playing, "explain the cards")
    await server.go_back()
    await read_until(playing, "The server has gone back to a backup.")
    assert "Round 1 begins" in await read_until(playing, "or type help")
    output, _ = await playing.communicate(b"resign\nyes\n")
    assert (playing.returncode, b"its chance is unproven" in output) == (0, True), output


@pytest.mark.slow
async def test_a_server_that_goes_back_in_secret_is_caught_on_the_players_return(
    start_stack, tmp_path
):
    server = Rewinder(start_stack, tmp_path)
    play = functools.partial(asyncio.to_thread, run, "play", "--server", server.stack.http_url)
    [game_id] = re.findall(r"--game (\w+)", await play(typed="quit\n"))
    await server.take_copy()
    await play("--game", game_id, typed="1\n" * 12)
    await server.go_back(marked=False)
    async with connect(server.stack.http_url) as operator:
        await operator.game.resign_game(game_id=game_id)

    output = await play("--game", game_id, status=1)
    [file] = re.findall(
        r"The server changed this game at version \d+\. Your proof is in (\S+)\.", output
    )
    record = str(tmp_path / "game.jsonl")
    await asyncio.to_thread(run, "export", game_id, "--server", server.stack.http_url, "-o", record)
    assert "NOT SOUND" in await asyncio.to_thread(
        run, "verify", record, "--receipt", file, status=1
    )


async def test_ctrl_c_leaves_the_queue(stack):
    waiting = await start("play", "--server", stack.http_url, "--queue", "--players", "4")
    await read_until(waiting, "Ctrl-C leaves it")
    waiting.send_signal(signal.SIGINT)
    await waiting.wait()
    async with connect(stack.http_url, signed_in=True) as client:
        assert "CANCELLED" in str((await client.matchmaking.get_my_ticket()).ticket)


async def test_next_waits_until_the_player_has_a_game(stack):
    waiting = await start("play", "--server", stack.http_url, "--next")
    await read_until(waiting, "Waiting for one")
    async with connect(stack.http_url, signed_in=True) as client:
        game_id = (await client.game.create_sandbox_game()).game.id
    output, _ = await waiting.communicate(b"quit\n")
    assert f"--game {game_id}" in output.decode()


@pytest.mark.slow
def test_the_demo_shows_a_tournament():
    assert "Every result is that of a sound game" in run("demo", "--tournament")


@pytest.mark.slow
def test_with_no_server_it_starts_its_own():
    output = run("play", "--players", "3", typed="resign\nyes\n")
    assert "A temporary server is at" in output
    assert "resigns." in output


async def test_a_wrong_choice_is_undone_and_a_draft_outlasts_leaving(stack):
    draft = await first_turn(stack)
    final, undoable = keys_for(draft, final=True), keys_for(draft, final=False)
    game, options = draft.start, ["play", "--server", stack.http_url, "--game", draft.start.id]
    async with connect(stack.http_url, signed_in=True) as client:

        async def play(typed, *flags):
            output = await asyncio.to_thread(run, *options, *flags, typed=typed)
            return output, (await client.game.get_game(game_id=game.id)).game.version > game.version

        output, sent = await play(f"{final}undo\n{undoable}undo\nredo\nquit\n")
        assert (output.count("This can't be undone."), sent) == (1, False)
        output, sent = await play("undo\nquit\n")
        assert (output.count("Not sent yet"), sent) == (1, False)
        output, sent = await play(f"{final}quit\n", "--no-confirm")
        assert ("Not sent yet" in output, "can't be undone" in output, sent) == (False, False, True)


async def test_a_draft_outlasts_another_seats_resigning(stack, new_guest):
    await asyncio.to_thread(run, "play", "--server", stack.http_url, typed="quit\n")
    async with connect(stack.http_url, signed_in=True) as ada:
        players = [ada, await new_guest(), await new_guest()]
        table = (await ada.table.create_table(seat_count=3, start_when_full=True)).table
        for guest in players[1:]:
            await guest.table.join_table(invite_code=table.invite_code)
        game_id = [reply async for reply in ada.table.watch_table(table_id=table.id)][
            -1
        ].table.game_id
        for player in players:
            await player.game.join_game(game_id=game_id, entropy=bytes(16))
        for player in cycle(players):
            game = (await player.game.get_game(game_id=game_id, include_text=True)).game
            if game.legal_actions:
                draft = await Draft.begin(player, game, include_text=True)
                if player is ada and len(draft.preview.final_indexes) < len(game.legal_actions):
                    break
                await player.game.submit_action(
                    game_id=game_id, expected_version=game.version, action_index=0
                )

    playing = await start("play", "--server", stack.http_url, "--game", game_id)
    playing.stdin.write(keys_for(draft, final=False).encode())
    await read_until(playing, "or type undo or help")
    await players[1].game.resign_game(game_id=game_id)
    await read_until(playing, "resigns.")
    output, _ = await playing.communicate(b"quit\n")
    assert b"Not sent yet" in output


@pytest.mark.slow
async def test_a_choice_made_while_the_server_is_away_waits_for_it(start_stack):
    stack = start_stack()
    draft = await first_turn(stack)
    playing = await start("play", "--server", stack.http_url, "--game", draft.start.id)
    await read_until(playing, "or type help")

    stack.gateways[0].kill()
    playing.stdin.write(keys_for(draft, final=False).encode())
    await read_until(playing, "Waiting for the server.")
    stack.gateways[0].start()
    assert "Not sent yet" in await read_until(playing, "or type undo or help")
    await playing.communicate(b"quit\n")
