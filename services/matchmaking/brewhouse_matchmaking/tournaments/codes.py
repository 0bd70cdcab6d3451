"""One-time entry codes. They are kept outside the stream, which is public."""

from collections.abc import Iterable

from brewhouse.internal.v1.tournament_codes_pb2 import SpendEntryCodeResponse
from brewhouse.record.chain import request_digest
from brewhouse.runtime.ids import check_request_id
from brewhouse.runtime.reasons import ApiError
from brewhouse.runtime.store import Store
from brewhouse.tournament.notes import name_of
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import EntryCode
from brewhouse_matchmaking.tables.invite_codes import new_code, read_code
from brewhouse_matchmaking.timing import READABLE_AFTERWARDS_MS
from brewhouse_matchmaking.tournaments import keys
from brewhouse_matchmaking.tournaments.fold import Fold
from brewhouse_matchmaking.tournaments.reasons import TournamentReason
from brewhouse_matchmaking.tournaments.streams import Streams
from brewhouse_matchmaking.transaction import Transaction, transact


def issue_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    # It signs a device in, so it is twice as long as an invite code: about 58 bits.
    code = new_code() + new_code()
    transaction.write("HSET", keys.codes(tournament_id), entrant, code)
    transaction.write("HSET", keys.UNUSED_CODES, code, f"{tournament_id}:{entrant}")


async def revoke_code(transaction: Transaction, tournament_id: str, entrant: int) -> None:
    if code := await transaction.read("HGET", keys.codes(tournament_id), entrant):
        transaction.write("HDEL", keys.UNUSED_CODES, code)
        transaction.write("HDEL", keys.codes(tournament_id), entrant)


class EntryCodes:
    def __init__(self, store: Store, streams: Streams) -> None:
        self._store = store
        self._streams = streams

    async def unused(self, fold: Fold, entrants: Iterable[int]) -> list[EntryCode]:
        numbers = list(entrants)
        if not numbers:
            return []
        latest = await self._store.call("HMGET", keys.codes(fold.state.id), *numbers)
        owners = await self._store.call("HMGET", keys.UNUSED_CODES, *(c or "" for c in latest))
        return [
            EntryCode(
                entrant=number,
                name=name_of(fold.state.entrant(number), fold.texts),
                code=b"-".join((code[:4], code[4:8], code[8:])).decode(),
            )
            for number, code, owner in zip(numbers, latest, owners, strict=True)
            if owner
        ]

    async def spend(self, typed: str, request_id: str) -> SpendEntryCodeResponse:
        check_request_id(request_id)
        code = _read(typed)
        spent = keys.spent_code(code, request_digest(request_id))

        async def decide(transaction: Transaction) -> tuple[str, int]:
            unused = await transaction.read("HGET", keys.UNUSED_CODES, code)
            owner = unused or await transaction.read("GET", spent)
            if not owner:
                raise _no_such_code()
            tournament_id, entrant = owner.decode().split(":")
            if await transaction.read("HGET", keys.codes(tournament_id), entrant) != code.encode():
                raise _no_such_code()
            if unused:
                transaction.write("HDEL", keys.UNUSED_CODES, code)
                transaction.write("SET", spent, owner, "PX", READABLE_AFTERWARDS_MS)
            return tournament_id, int(entrant)

        tournament_id, number = await transact(self._store, decide)
        fold = await self._check_in(tournament_id, number)
        entrant = fold.state.entrant(number)
        return SpendEntryCodeResponse(
            player_id=entrant.player_id,
            from_roster=entrant.from_roster,
            name=name_of(entrant, fold.texts) or f"Entrant {number}",
            tournament_id=tournament_id,
            has_other_ties=await self._has_other_ties(entrant.player_id),
        )

    async def _has_other_ties(self, player_id: str) -> bool:
        judged = await self._store.call("SCARD", keys.judged_by(player_id))
        entered = await self._store.call("SCARD", keys.entered_by(player_id))
        return bool(judged or entered > 1)

    async def _check_in(self, tournament_id: str, number: int) -> Fold:
        async def decide(fold: Fold, _: Transaction) -> TournamentEvent | None:
            if fold.state.phase in (Phase.FINISHED, Phase.CANCELLED):
                raise TournamentReason.ENTRY_CODE_NOT_FOUND.error("That code's tournament is over.")
            entrant = fold.state.entrant(number)
            expected = entrant.status in (Status.PLAYING, Status.WAITING, Status.ABSENT)
            if entrant.checked_in or not expected:
                return None
            return TournamentEvent(actor_id=entrant.player_id, checked_in=number)

        return await self._streams.append(tournament_id, decide)


def _read(typed: str) -> str:
    letters = "".join(filter(str.isalnum, typed))
    middle = len(letters) // 2
    first, second = read_code(letters[:middle]), read_code(letters[middle:])
    if first is None or second is None:
        raise _no_such_code()
    return first + second


def _no_such_code() -> ApiError:
    return TournamentReason.ENTRY_CODE_NOT_FOUND.error(
        "That entry code is wrong or has been used. A judge can give you a new one."
    )
