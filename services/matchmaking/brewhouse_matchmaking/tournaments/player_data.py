"""What tournaments hold about one player, for exporting or deleting their account."""

from functools import partial

from brewhouse.tournament import views
from brewhouse.tournament.rulings import subject
from brewhouse.tournament.state import EXPECTED, Phase
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.listings import listed_ids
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
        """Each that the player entered, runs or described, with their line as its only entrant."""
        ids = set(await listed_ids(self._store, keys.tournaments_by(player_id)))
        ids.update(await self._entered_by(player_id), await self._described_by(player_id))
        found = []
        for tournament_id in sorted(ids):
            cached = await self._tournaments.read(tournament_id)
            found.append(views.summary(cached.state, cached.texts))
            if player_id in cached.state.by_player_id:
                entrants = cached.view().entrants
                found[-1].entrants.extend(e for e in entrants if e.player_id == player_id)
        return found

    async def withdraw(self, player_id: str) -> None:
        for tournament_id in await self._entered_by(player_id):
            await self._tournaments.append(tournament_id, partial(_withdrawal, player_id))

    async def erase(self, player_id: str) -> None:
        """Withdraws them, and removes their names, their descriptions and reasons about them."""
        for tournament_id in await self._entered_by(player_id):
            cached = await self._tournaments.append(tournament_id, partial(_withdrawal, player_id))
            await transact(self._store, partial(_erase, player_id, cached))
        for tournament_id in await self._described_by(player_id):
            cached = await self._tournaments.read(tournament_id)
            await transact(self._store, partial(_erase_descriptions, player_id, cached))
        await self._store.call("DEL", keys.tournaments_by(player_id))
        await self._store.call("DEL", keys.app_tournaments_by(player_id))

    async def _entered_by(self, player_id: str) -> list[str]:
        return await self._members(keys.tournaments_of(player_id))

    async def _described_by(self, player_id: str) -> list[str]:
        return await self._members(keys.tournaments_described_by(player_id))

    async def _members(self, key: str) -> list[str]:
        return sorted(member.decode() for member in await self._store.call("SMEMBERS", key))


async def _withdrawal(
    player_id: str, cached: CachedTournament, _: Transaction
) -> TournamentEvent | None:
    entrant = cached.state.by_player_id[player_id]
    is_open = cached.state.phase in (Phase.REGISTRATION, Phase.RUNNING)
    if is_open and entrant.status in EXPECTED:
        return TournamentEvent(actor_id=player_id, withdrew=entrant.number)
    return None


async def _erase(player_id: str, cached: CachedTournament, transaction: Transaction) -> None:
    state, about = cached.state, {}
    entrant = state.by_player_id[player_id]
    for event in state.rulings:
        if subject(state, event.ruling) == entrant.number or event.ruling.revert.version in about:
            about[event.version] = event.reason_digest
    await revoke_code(transaction, state.id, entrant.number)
    _erase_notes(transaction, state.id, [*entrant.name_digests, *about.values()])
    transaction.write("SREM", keys.tournaments_of(player_id), state.id)


async def _erase_descriptions(
    player_id: str, cached: CachedTournament, transaction: Transaction
) -> None:
    """An edit repeats a description that it leaves alone, so the author is the first to name it."""
    authors: dict[bytes, str] = {}
    for entry in cached.entries:
        event = TournamentEvent.FromString(entry.payload)
        if digest := event.created.description_digest or event.updated.description_digest:
            authors.setdefault(digest, event.actor_id)
    theirs = [digest for digest, author in authors.items() if author == player_id]
    _erase_notes(transaction, cached.state.id, theirs)
    transaction.write("SREM", keys.tournaments_described_by(player_id), cached.state.id)


def _erase_notes(transaction: Transaction, tournament_id: str, digests: list[bytes]) -> None:
    transaction.allow_when_full()
    transaction.write("HDEL", keys.tournament_notes(tournament_id), *digests)
    transaction.write("HINCRBY", keys.tournament_head(tournament_id), "erasures", 1)
    transaction.announce(keys.tournament_log(tournament_id))
