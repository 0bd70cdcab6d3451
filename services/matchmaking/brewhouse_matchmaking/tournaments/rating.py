"""Makes ratings follow a tournament's rulings."""

from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.tournament.overruling import disqualified_at, ranks_set_at
from brewhouse.tournament.series import no_shows
from brewhouse.tournament.state import State, Status, Table
from brewhouse_matchmaking.ratings.ratings import Ratings


async def rate_as_ruled(ratings: Ratings, state: State, table: Table) -> None:
    """Passes on all that the judges have decided so far about the table's games.

    A result that is set for a series leaves each of its games rated as it was played.
    """
    seated = [state.entrant(number) for number in table.entrants]
    barred, ranks = disqualified_at(state, table), ranks_set_at(state, table)
    for game_id in table.game_ids:
        ruling = StoredRuling(disqualified_player_ids=barred, ranks=ranks)
        # Leaving after a game has ended is no excuse for having missed it.
        if game_id not in state.counted:
            away = not_expected(state, table, game_id)
            excused = (one.player_id for one in seated if one.unasked or one.number in away)
            ruling.excused_player_ids.extend(excused)
        await ratings.overrule(game_id, ruling)


def not_expected(state: State, table: Table, game_id: str) -> set[int]:
    """Those who have left the tournament, or have forfeited the series before this game."""
    earlier = table.game_ids[: table.game_ids.index(game_id)]
    dropped = {n for n in table.entrants if state.entrant(n).status is Status.DROPPED}
    return dropped | no_shows([state.counted.get(each, []) for each in earlier])
