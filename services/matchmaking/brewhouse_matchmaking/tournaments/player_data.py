"""What tournaments hold about one player, for exporting or deleting their account."""

from functools import partial

from brewhouse.tournament import views
from brewhouse.tournament.rulings import subject
from brewhouse.tournament.state import EXPECTED, Phase
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.codes import revoke_code
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact


class TournamentPlayerData:
    def __init__(self, store: Store, tournaments: TournamentRepository) -> None:
        self._store = store
        self._tournaments = tournaments

    async def export(self, player_id: str) -> list[Tournament]:
        """Each tournament that the player entered, with their own line as its only entrant."""
        found = []
        for tournament_id in await self._entered_by(player_id):
            cached = await self._tournaments.read(tournament_id)
            found.append(views.summary(cached.state, cached.texts))
            found[-1].entrants.extend(e for e in cached.view().entrants if e.player_id == player_id)
        return found

    async def withdraw(self, player_id: str) -> None:
        for tournament_id in await self._entered_by(player_id):
            await self._tournaments.append(tournament_id, partial(_withdrawal, player_id))

    async def erase(self, player_id: str) -> None:
        """Withdraws the player, and removes their name and the reasons for rulings about them."""
        for tournament_id in await self._entered_by(player_id):
            cached = await self._tournaments.append(tournament_id, partial(_withdrawal, player_id))
            await transact(self._store, partial(_erase, player_id, cached))
        await self._store.call("DEL", keys.tournaments_by(player_id))

    async def _entered_by(self, player_id: str) -> list[str]:
        members = await self._store.call("SMEMBERS", keys.tournaments_of(player_id))
        return sorted(member.decode() for member in members)


async def _withdrawal(
    player_id: str, cached: CachedTournament, _: Transaction
) -> TournamentEvent | None:
    entrant = cached.state.by_player_id[player_id]
    is_open = cached.state.phase in (Phase.REGISTRATION, Phase.RUNNING)
    if is_open and entrant.status in EXPECTED:
        return TournamentEvent(actor_id=player_id, withdrew=entrant.number)
    return None


async def _erase(player_id: str, cached: CachedTournament, transaction: Transaction) -> None:
    transaction.allow_when_full()
    state = cached.state
    entrant = state.by_player_id[player_id]
    about = [event for event in state.rulings if subject(state, event.ruling) == entrant.number]
    digests = [*entrant.name_digests, *(event.reason_digest for event in about)]
    await revoke_code(transaction, state.id, entrant.number)
    transaction.write("HDEL", keys.tournament_notes(state.id), *digests)
    transaction.write("HINCRBY", keys.tournament_head(state.id), "erasures", 1)
    transaction.write("SREM", keys.tournaments_of(player_id), state.id)
    transaction.announce(keys.tournament_log(state.id))
