"""A player who has one of everything, for the tests that walk every method."""

import asyncio
from types import SimpleNamespace

from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER
from tests.gateway.stage import private_game


async def new_world(cast):
    """Its `ids` are by the name of the request field that takes each."""
    owner, admin, other = await asyncio.gather(
        cast.player("Owner", ROLE_ORGANISER), cast.player("Admin", ROLE_ADMIN), cast.player("Other")
    )
    game_id, app, table, tournament, report, rulesets = await asyncio.gather(
        private_game(owner),
        owner.app.register_app(display_name="App"),
        owner.table.create_table(settings=GameSettings(private=True), seat_count=3),
        owner.tournament.create_tournament(name="Open"),
        owner.player.report_player(player_id=other.player_id),
        owner.game.list_rulesets(),
    )
    roster = await owner.tournament.import_roster(
        tournament_id=tournament.tournament.id, file=b"name\nAda\nBo\nCy\n"
    )
    # Cancelled at once, so that it is there to read and nobody is matched with it.
    ticket = (await owner.matchmaking.create_ticket(player_counts=[4])).ticket
    await owner.matchmaking.cancel_ticket(ticket_id=ticket.id)
    ids = {
        "app_id": app.app.id,
        "entry_code": roster.codes[0].code,
        "game_id": game_id,
        "hash": rulesets.rulesets[0].hash,
        "invite_code": table.table.invite_code,
        "key_id": app.app.keys[0].id,
        "player_id": other.player_id,
        "player_ids": other.player_id,
        "refresh_token": other.credential.refresh_token,
        "report_id": report.report_id,
        "table_id": table.table.id,
        "ticket_id": ticket.id,
        "tournament_id": tournament.tournament.id,
    }
    return SimpleNamespace(owner=owner, admin=admin, other=other, app_key=app.secret_key, ids=ids)
