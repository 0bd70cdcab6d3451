"""Reads uploaded rosters away from the event loop, one at a time."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from brewhouse.tournament.needs import check_room
from brewhouse.tournament.roster.reader import Player, checked_players, read_roster
from brewhouse.v1.tournament_pb2 import ImportRosterRequest, ImportRosterResponse
from brewhouse_matchmaking.locks import Locks
from brewhouse_matchmaking.reasons import as_api_errors
from brewhouse_server.reasons import CommonReason

_LONGEST_CHOICE = 200


class RosterReader:
    def __init__(self) -> None:
        # A thread runs on after its call is cancelled, so only the pool's size bounds the work.
        self._thread = ThreadPoolExecutor(1, "rosters")
        self._callers = Locks()

    async def read(
        self, player_id: str, request: ImportRosterRequest
    ) -> tuple[list[Player], ImportRosterResponse]:
        """The players, and the reply less its codes. Callers take turns, whatever each sends."""
        async with self._callers.of(player_id):
            with as_api_errors():
                return await asyncio.wrap_future(self._thread.submit(_read, request))


def _read(request: ImportRosterRequest) -> tuple[list[Player], ImportRosterResponse]:
    if request.file and request.rows:
        raise CommonReason.BAD_REQUEST.error("Send a file or rows, not both.")
    if max(map(len, (request.name_column, request.rating_column, request.sheet))) > _LONGEST_CHOICE:
        raise CommonReason.BAD_REQUEST.error(
            f"A heading or a sheet's name can have at most {_LONGEST_CHOICE} characters."
        )
    if request.file:
        roster = read_roster(
            request.file,
            name_column=request.name_column or None,
            rating_column=request.rating_column or None,
            encoding=request.encoding or None,
            sheet=request.sheet or None,
        )
        return roster.players, ImportRosterResponse(encoding=roster.encoding, report=roster.report)
    if request.encoding or request.name_column or request.rating_column or request.sheet:
        raise CommonReason.BAD_REQUEST.error("Only a file has an encoding, columns or a sheet.")
    check_room(len(request.rows))
    players = (
        Player(row.number or number, row.name, row.rating if row.HasField("rating") else None)
        for number, row in enumerate(request.rows, 1)
    )
    return checked_players(players), ImportRosterResponse()
