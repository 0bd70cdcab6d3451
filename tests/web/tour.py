"""Every page of the client, in a state that has something on it."""

import random
from uuid import uuid4

from tests.support.playing import play_enough_to_rate
from tests.support.waiting import wait_until
from tests.web.events import Event
from tests.web.games import play_until, sandbox_game
from tests.web.visitor import MAY_ACT


def _crowded(game):
    mine = game.board.seats[game.your_seat]
    return game.board.turn.round == 3 and len(mine.pool) <= 2 and not game.board.turn.placed


async def rated_game(host, guest):
    table = await host.table.create_table(request_id=uuid4().hex, settings={"rated": True})
    await guest.table.join_table(table_id=table.table.id)
    game_id = (await host.table.start_table(table_id=table.table.id)).table.game_id
    for player in (host, guest):
        await player.game.join_game(game_id=game_id, entropy=uuid4().bytes)
    await play_enough_to_rate([host, guest], game_id)
    await guest.game.resign_game(game_id=game_id)
    return game_id


async def _tournament(host, name):
    reply = await host.tournament.create_tournament(
        request_id=uuid4().hex, name=name, settings={"grace_seconds": 1800}
    )
    event = {"tournament_id": reply.tournament.id}
    rows = [{"name": f"{first} {last}"} for first in ("Ash", "Ivy", "Rowan") for last in "ABCD"]
    await host.tournament.import_roster(**event, request_id=uuid4().hex, rows=rows[1:])
    await host.tournament.register_for_tournament(**event, name=name)
    started = await host.tournament.start_round(**event, round=1)
    you, tables = started.tournament.your_entrant, started.tournament.round.tables
    table = next(each for each in tables if all(seat.entrant != you for seat in each.seats))
    placings = [
        {"entrant": seat.entrant, "rank": rank, "score": 70 - 6 * rank}
        for rank, seat in enumerate(table.seats, 1)
    ]
    ruling = {"set_result": {"round": 1, "table": table.number, "placings": placings}}
    await host.tournament.make_ruling(**event, request_id=uuid4().hex, ruling=ruling, reason=name)
    return reply.tournament.id


async def _knockout(host, name):
    event = await Event.create(host, 7, format="TOURNAMENT_FORMAT_KNOCKOUT", third_place=True)
    await event.call("register_for_tournament", name=name)
    await event.play(1)
    return event.path


async def set_the_stage(host, guest, name):
    """Each page's address, and something that shows once it is drawn. The host is an admin."""
    crowded = await sandbox_game(host, "crowded", bots=3, characters=True)
    await play_until(host, crowded, _crowded, random.Random(1))
    finished = await sandbox_game(host, "finished")
    await play_until(host, finished, lambda _: False, random.Random(1))
    await rated_game(host, guest)
    await rated_game(host, guest)
    await guest.friend.add_friend(player_id=host.player_id)
    await host.friend.add_friend(player_id=guest.player_id)
    table = (await host.table.create_table(request_id=uuid4().hex)).table
    await host.table.seat_bot(table_id=table.id, request_id=uuid4().hex)
    tournament = await _tournament(host, name)

    async def paired():
        reply = await host.tournament.get_tournament(tournament_id=tournament)
        return reply.tournament.your_game_id

    joining = await wait_until(paired, "the host's game")
    return {
        "lobby": ("/", "[aria-label=Leaderboard] li"),
        "table": (f"/table/{table.id}", ".code"),
        "joining": (f"/game/{joining}", ".notice count-down"),
        "board": (f"/game/{crowded}", MAY_ACT),
        "result": (f"/game/{finished}", ".result"),
        "replay": (f"/replay/{finished}/70", ".chart"),
        "tournaments": ("/tournaments", ".list"),
        "tournament": (f"/tournament/{tournament}", ".entry"),
        "bracket": (await _knockout(host, name), ".bracket"),
        "projector": (f"/tournament/{tournament}/projector", ".projector"),
        "account": ("/account", "[aria-label=Devices] li"),
        "player": (f"/player/{host.player_id}", ".rating-chart"),
        "friends": ("/friends", "[aria-label='Your friends'] li"),
        "guide": ("/how-to-play", ".guide"),
    }
