"""What the organisers and the judges do once a tournament exists."""

import asyncio
import secrets
from collections.abc import Iterable

from brewhouse.terminal import printable
from brewhouse.tournament.checks import check_round_is_over
from brewhouse.tournament.judging import in_effect
from brewhouse.tournament.notes import name_of
from brewhouse.tournament.placings import keep_scores
from brewhouse.tournament.rounds import contenders, pair_next_round
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_log_pb2 import Newcomer, Ruling, TournamentEvent
from brewhouse.v1.tournament_pb2 import MakeRulingRequest, NameJudgesRequest, StartRoundRequest
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.reasons import TournamentReason
from brewhouse_matchmaking.tournaments.actors import Actor, reused_request_id
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.codes import replace_code, withdraw_code
from brewhouse_matchmaking.tournaments.consent import Consent
from brewhouse_matchmaking.tournaments.entrants import enrol, free_name
from brewhouse_matchmaking.tournaments.repository import TournamentRepository, keep_note
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store.transaction import Transaction

_SEED_BYTES = 32
_LONGEST_REASON = 500


class Organising:
    def __init__(self, tournaments: TournamentRepository, consent: Consent) -> None:
        self._tournaments = tournaments
        self._consent = consent

    async def name_staff(self, actor: Actor, request: NameJudgesRequest) -> CachedTournament:
        ids = list(dict.fromkeys(map(checked_player_id, request.player_ids)))
        named = TournamentEvent.Players(player_ids=ids)

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            state, organisers = cached.state, request.co_organisers
            actor.need_organiser(state)
            if ids == (state.co_organiser_ids if organisers else state.judge_ids):
                return None
            if organisers:
                return actor.event(TournamentEvent(organisers_named=named))
            return actor.event(TournamentEvent(judges_named=named))

        return await self._tournaments.append(request.tournament_id, decide)

    async def invite(self, tournament_id: str, actor: Actor, ids: Iterable[str]) -> None:
        guests = set(map(checked_player_id, ids))

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            actor.need_judge(cached.state)
            new = TournamentEvent.Players(player_ids=sorted(guests - cached.state.invited_ids))
            return actor.event(TournamentEvent(invited=new)) if new.player_ids else None

        await self._tournaments.append(tournament_id, decide)

    async def start_round(self, actor: Actor, request: StartRoundRequest) -> CachedTournament:
        tournament_id, number = request.tournament_id, request.round
        if request.hold and number != 1:
            raise CommonReason.BAD_REQUEST.error("Only round 1 can be held. Preview any other.")

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            state = cached.state
            actor.need_judge(state)
            if not number:
                raise CommonReason.BAD_REQUEST.error("Name the round to start. The first is 1.")
            if number <= len(state.rounds):
                return None
            if number > len(state.rounds) + 1:
                raise TournamentReason.TOURNAMENT_STATE.error(
                    f"The next round is {len(state.rounds) + 1}, not {number}."
                )
            if state.phase is Phase.REGISTRATION:
                return actor.event(start(held=request.hold))
            return None if request.hold else actor.event(await next_step(cached))

        cached = await self._tournaments.append(tournament_id, decide)
        return (
            cached if cached.state.rounds else await self._tournaments.append(tournament_id, decide)
        )

    async def rule(
        self, actor: Actor, request: MakeRulingRequest
    ) -> tuple[CachedTournament, TournamentEvent]:
        tournament_id, asked = request.tournament_id, _as_asked(request.ruling)

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            actor.need_judge(cached.state)
            if actor.earlier(cached.state, request.request_id):
                return None
            event = actor.event(TournamentEvent(ruling=asked), request.request_id)
            event.reason_digest = keep_note(transaction, tournament_id, _reason(request.reason))
            if admitted := in_effect(cached.state, asked).admit.entrant:
                entrant = cached.state.entrant(admitted)
                if entrant.unasked and entrant.status is Status.DROPPED:
                    await self._consent.need_for_entry(
                        transaction, cached.state, actor, entrant.player_id
                    )
            await _prepare(transaction, cached, event.ruling, request.name)
            return event

        cached = await self._tournaments.append(tournament_id, decide)
        event = actor.earlier(cached.state, request.request_id)
        if event is None or not event.HasField("ruling") or not _is_as_asked(event.ruling, asked):
            raise reused_request_id()
        return cached, event


def start(*, held: bool = False) -> TournamentEvent:
    """The seed is drawn only now, so that nobody can choose their table by when they register."""
    seed = secrets.token_bytes(_SEED_BYTES)
    return TournamentEvent(started=TournamentEvent.Started(seed=seed, held=held))


async def next_step(cached: CachedTournament) -> TournamentEvent:
    """The next round, or the end."""
    check_round_is_over(cached.state)
    if len(contenders(cached.state)) < 2:
        return TournamentEvent(finished=TournamentEvent.Finished())
    return TournamentEvent(paired=await asyncio.to_thread(pair_next_round, cached.state))


async def _prepare(
    transaction: Transaction, cached: CachedTournament, ruling: Ruling, name: str
) -> None:
    """Fills in the server's part of a ruling, and stores what goes with it outside the log."""
    state = cached.state
    if ruling.admit.HasField("newcomer"):
        number = len(state.entrants) + 1
        enrol(transaction, state.id, ruling.admit.newcomer, number, free_name(cached, name))
    elif ruling.HasField("rename"):
        entrant = state.entrant(ruling.rename.entrant)
        if not name_of(entrant, cached.texts):
            raise TournamentReason.TOURNAMENT_STATE.error("That player's account was deleted.")
        ruling.rename.name_digest = keep_note(
            transaction, state.id, free_name(cached, name, entrant)
        )
    elif ruling.HasField("set_result"):
        keep_scores(state, ruling.set_result)
    elif entrant_number := in_effect(state, ruling).issue_code:
        await replace_code(transaction, state.id, entrant_number)
    elif (was := state.changes.get(ruling.revert.version)) and was.ruling:
        if was.ruling.issue_code:
            await withdraw_code(transaction, state.id, was.ruling.issue_code)
        elif (old := was.entrants.get(was.ruling.rename.entrant)) and name_of(old, cached.texts):
            free_name(cached, name_of(old, cached.texts), state.entrant(old.number))


def _is_as_asked(recorded: Ruling, asked: Ruling) -> bool:
    ruling = _as_asked(recorded)
    if not any(placing.score for placing in asked.set_result.placings):
        for placing in ruling.set_result.placings:
            placing.score = 0
    return ruling == asked


def _as_asked(given: Ruling) -> Ruling:
    """Only what a judge may choose, since the rest would stay in the chain for good."""
    ruling = Ruling()
    ruling.CopyFrom(given)
    ruling.DiscardUnknownFields()
    if given.HasField("rename"):
        ruling.rename.ClearField("name_digest")
    elif given.admit.entrant:
        ruling.admit.ClearField("newcomer")
    elif given.HasField("admit"):
        newcomer = given.admit.newcomer
        rating = newcomer.rating if newcomer.HasField("rating") else None
        ruling.admit.newcomer.CopyFrom(Newcomer(rating=rating, from_roster=True))
    return ruling


def _reason(typed: str) -> str:
    reason = " ".join(typed.split())
    if not 1 <= len(reason) <= _LONGEST_REASON or printable(reason) != reason:
        raise CommonReason.BAD_REQUEST.error(
            f"Every ruling needs a reason, of at most {_LONGEST_REASON} printable characters."
        )
    return reason
