"""One-time entry codes. They are kept outside the log, which is public."""

from collections.abc import Iterable

from brewhouse.game.chain import request_digest
from brewhouse.internal.v1.tournament_codes_pb2 import SpendEntryCodeResponse
from brewhouse.tournament.notes import name_of
from brewhouse.tournament.state import EXPECTED, Entrant, Phase, State
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import EntryCode
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.facts import Kind
from brewhouse_matchmaking.reasons import TournamentReason
from brewhouse_matchmaking.timing import READABLE_AFTERWARDS_MS
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_server.journal import Journal
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact
from brewhouse_server.typed_codes import in_fours, new_code, read_code

_LENGTH = 12


def issue_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    code = new_code(_LENGTH)
    transaction.write("HSET", keys.entry_codes(tournament_id), entrant, code)
    transaction.write("HSET", keys.UNUSED_ENTRY_CODES, code, f"{tournament_id}:{entrant}")


async def revoke_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    if code := await transaction.read("HGET", keys.entry_codes(tournament_id), entrant):
        transaction.write("HDEL", keys.UNUSED_ENTRY_CODES, code)
        transaction.write("HDEL", keys.entry_codes(tournament_id), entrant)


async def withdraw_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    code = await transaction.read("HGET", keys.entry_codes(tournament_id), entrant)
    if code and await transaction.read("HEXISTS", keys.UNUSED_ENTRY_CODES, code):
        transaction.write("HINCRBY", keys.replaced_unused_codes(tournament_id), entrant, 1)
    await revoke_code(transaction, tournament_id, entrant)


async def replace_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    await withdraw_code(transaction, tournament_id, entrant)
    issue_code(transaction, tournament_id, entrant)


class EntryCodes:
    def __init__(self, store: Store, tournaments: TournamentRepository) -> None:
        self._store = store
        self._tournaments = tournaments

    async def unused(self, cached: CachedTournament, entrants: Iterable[int]) -> list[EntryCode]:
        numbers = list(entrants)
        if not numbers:
            return []
        latest = await self._store.call("HMGET", keys.entry_codes(cached.state.id), *numbers)
        owners = await self._store.call(
            "HMGET", keys.UNUSED_ENTRY_CODES, *(c or "" for c in latest)
        )
        return [
            EntryCode(
                entrant=number,
                name=name_of(cached.state.entrant(number), cached.texts),
                code=in_fours(code.decode()),
            )
            for number, code, owner in zip(numbers, latest, owners, strict=True)
            if owner
        ]

    async def spend(self, typed: str, request_id: str) -> SpendEntryCodeResponse:
        check_request_id(request_id)
        if (code := read_code(typed, _LENGTH)) is None:
            raise _no_such_code()
        spent = keys.spent_entry_code(code, request_digest(request_id))

        async def decide(transaction: Transaction) -> tuple[str, int]:
            unused = await transaction.read("HGET", keys.UNUSED_ENTRY_CODES, code)
            owner = unused or await transaction.read("GET", spent)
            if not owner:
                raise _no_such_code()
            tournament_id, entrant = owner.decode().split(":")
            if (
                await transaction.read("HGET", keys.entry_codes(tournament_id), entrant)
                != code.encode()
            ):
                raise _no_such_code()
            if unused:
                transaction.write("HDEL", keys.UNUSED_ENTRY_CODES, code)
                transaction.write("SET", spent, owner, "PX", READABLE_AFTERWARDS_MS)
            return tournament_id, int(entrant)

        tournament_id, number = await transact(self._store, decide)
        cached = await self._check_in(tournament_id, number)
        entrant, serial = cached.state.entrant(number), _serial(cached.state, number)
        await self._record_end(tournament_id, number, serial)
        never_used = await self._store.call(
            "HGET", keys.replaced_unused_codes(tournament_id), number
        )
        is_first_used = serial == int(never_used or 0)
        return SpendEntryCodeResponse(
            player_id=entrant.player_id,
            from_roster=entrant.from_roster,
            name=_account_name(cached, entrant),
            tournament_id=tournament_id,
            seat_only=not (entrant.from_roster and is_first_used),
            app_id=cached.state.app_id,
        )

    async def record_replacement(self, state: State, version: int) -> None:
        """Keeps a restore from bringing back a code that this ruling has ended."""
        change = state.changes[version]
        ruling = change.ruling or state.changes[change.undid].ruling
        if ruling and (entrant := ruling.issue_code):
            await self._record_end(state.id, entrant, _serial(state, entrant) - bool(change.ruling))

    async def end_again(self, tournament_id: str, entrant: str, serial: str) -> None:
        """Revokes a code that a restore has brought back."""

        async def decide(transaction: Transaction) -> None:
            if await transaction.read("HEXISTS", keys.entry_codes(tournament_id), entrant):
                cached = await self._tournaments.read(tournament_id)
                if _serial(cached.state, int(entrant)) <= int(serial):
                    transaction.allow_when_full()
                    await revoke_code(transaction, tournament_id, int(entrant))

        await transact(self._store, decide)

    async def _record_end(self, tournament_id: str, entrant: int, serial: int) -> None:
        fact = Kind.CODE_ENDED.fact(tournament_id, str(entrant), str(serial))
        await Journal(self._store).record(fact)

    async def _check_in(self, tournament_id: str, number: int) -> CachedTournament:
        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            if cached.state.phase in (Phase.FINISHED, Phase.CANCELLED):
                raise TournamentReason.ENTRY_CODE_NOT_FOUND.error("That code's tournament is over.")
            entrant = cached.state.entrant(number)
            if (
                entrant.checked_in
                or entrant.status not in EXPECTED
                or not cached.state.check_in_open
            ):
                return None
            return TournamentEvent(actor_id=entrant.player_id, checked_in=number)

        return await self._tournaments.append(tournament_id, decide)


def _serial(state: State, entrant: int) -> int:
    """Of the entrant's latest code: 0 for a roster's, and one more for each that a judge issued."""
    rulings = (state.changes[event.version].ruling for event in state.rulings)
    return sum(ruling.issue_code == entrant for ruling in rulings if ruling)


def _account_name(cached: CachedTournament, entrant: Entrant) -> str:
    """Public games and the leaderboard show it to anyone, so it must not give a roster away."""
    games = cached.state.settings.game
    would_leak = cached.state.is_closed and (games.rated or not games.private)
    name = "" if would_leak else name_of(entrant, cached.texts)
    return name or f"Entrant {entrant.number}"


def _no_such_code() -> ApiError:
    return TournamentReason.ENTRY_CODE_NOT_FOUND.error(
        "That entry code is wrong or has been used. A judge can give you a new one."
    )
