"""What each call counts for in its caller's limits. A unit is about a millisecond of CPU."""

from google.protobuf.message import Message

from brewhouse.v1 import game_pb2
from brewhouse.v1.tournament_pb2 import GetTournamentRoundRequest, ImportRosterRequest

_MOST_ROSTER_ROWS = 4000
_SHORTEST_ROW_BYTES = 3

_COSTS = {
    "BatchGetPlayers": 3,
    "ExportGame": 20,
    "ExportMember": 50,
    "ExportMyData": 50,
    "ExportTournament": 100,
    "ExportTournamentCsv": 50,
    "GetBracket": 10,
    "GetGameReview": 5,
    "GetHint": 100,
    "GetPlayerRecord": 30,
    "GetTournament": 3,
    "GetTournamentRound": 3,
    "ImportRoster": 100,
    "InspectGame": 20,
    "ListChanges": 5,
    "ListDeliveries": 5,
    "ListEntries": 5,
    "ListEntryCodes": 10,
    "ListFinishedGames": 5,
    "ListFriends": 3,
    "ListLeaderboard": 3,
    "ListLiveGames": 5,
    "ListMembers": 5,
    "ListMyGames": 3,
    "ListMyInvitations": 3,
    "ListPlayerGames": 5,
    "ListRulings": 3,
    "ListScores": 30,
    "ListTables": 5,
    "ListTournaments": 5,
    "PreviewActions": 3,
}


def cost_of(request: Message) -> int:
    match request:
        case game_pb2.ListEntriesRequest(include_text=True):
            return 15
        case game_pb2.WatchGameRequest(include_text=True) | game_pb2.PlayRequest(include_text=True):
            return 10
        case GetTournamentRoundRequest(preview=True):
            return 50
        case game_pb2.GetGameRequest() if request.at_version:
            return 10
    return _COSTS.get(request.DESCRIPTOR.name.removesuffix("Request"), 1)


def roster_rows_in(request: Message) -> int:
    """The most entrants that it could store. Anyone's app may import a roster."""
    if not isinstance(request, ImportRosterRequest):
        return 0
    return min(len(request.rows) + len(request.file) // _SHORTEST_ROW_BYTES, _MOST_ROSTER_ROWS)
