"""What the organiser and the judges do."""

import asyncio
import secrets
from collections.abc import Iterable

from brewhouse.ids import derived_id
from brewhouse.names import checked_name
from brewhouse.terminal import printable
from brewhouse.tournament.checks import check_round_is_over
from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.rounds import contenders, pair_next_round
from brewhouse.tournament.settings import completed
from brewhouse.tournament.state import FORMAT_VERSION, Phase
from brewhouse.v1.tournament_log_pb2 import Newcomer, Ruling, TournamentEvent
from brewhouse.v1.tournament_pb2 import CreateTournamentRequest, MakeRulingRequest
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.reasons import TournamentReason
from brewhouse_matchmaking.tournaments.actors import Actor
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.codes import replace_code
from brewhouse_matchmaking.tournaments.entrants import enrol, free_name
from brewhouse_matchmaking.tournaments.repository import TournamentRepository, keep_note
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.store.transaction import Transaction

_SEED_BYTES = 32
_LONGEST_REASON = 500


class Organising:
    def __init__(
        self, tournaments: TournamentRepository, engine: EngineClient, clock: Clock
    ) -> None:
        self._tournaments = tournaments
        self._engine = engine
        self._clock = clock

    async def create(self, actor: Actor, request: CreateTournamentRequest) -> CachedTournament:
        check_request_id(request.request_id)
        tournament_id = derived_id(f"tournament-of/{actor.player_id}/{request.request_id}")

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            if cached.entries:
                return None
            settings = completed(request.settings)
            settings.game.CopyFrom(await self._engine.checked_settings(settings.game, ""))
            transaction.write("ZADD", keys.TOURNAMENTS, 0, f"{self._clock():015}:{tournament_id}")
            created = TournamentEvent.Created(
                tournament_id=tournament_id,
                format_version=FORMAT_VERSION,
                pairing_version=PAIRING_VERSION,
                settings=settings,
                name_digest=keep_note(transaction, tournament_id, checked_name(request.name)),
            )
            return actor.event(TournamentEvent(created=created))

        return await self._tournaments.append(tournament_id, decide, creating=True)

    async def name_judges(
        self, tournament_id: str, actor: Actor, ids: Iterable[str]
    ) -> CachedTournament:
        judges = TournamentEvent.Players(player_ids=dict.fromkeys(map(checked_player_id, ids)))

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            actor.need_judge(cached.state)
            if cached.state.judge_ids == list(judges.player_ids):
                return None
            return actor.event(TournamentEvent(judges_named=judges))

        return await self._tournaments.append(tournament_id, decide)

    async def invite(self, tournament_id: str, actor: Actor, ids: Iterable[str]) -> None:
        guests = set(map(checked_player_id, ids))

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            actor.need_judge(cached.state)
            new = TournamentEvent.Players(player_ids=sorted(guests - cached.state.invited_ids))
            return actor.event(TournamentEvent(invited=new)) if new.player_ids else None

        await self._tournaments.append(tournament_id, decide)

    async def start_round(self, tournament_id: str, actor: Actor, number: int) -> CachedTournament:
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
                # Drawn only now, so that nobody can choose their table by when they register.
                started = TournamentEvent.Started(seed=secrets.token_bytes(_SEED_BYTES))
                return actor.event(TournamentEvent(started=started))
            return actor.event(await next_step(cached))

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
            if asked.admit.HasField("newcomer"):
                number, name = len(cached.state.entrants) + 1, free_name(cached, request.name)
                enrol(transaction, tournament_id, event.ruling.admit.newcomer, number, name)
            elif asked.issue_code:
                await replace_code(transaction, tournament_id, asked.issue_code)
            return event

        cached = await self._tournaments.append(tournament_id, decide)
        event = actor.earlier(cached.state, request.request_id)
        if event is None or not event.HasField("ruling") or _as_asked(event.ruling) != asked:
            raise CommonReason.BAD_REQUEST.error("That request_id was used for something else.")
        return cached, event


async def next_step(cached: CachedTournament) -> TournamentEvent:
    """The next round, or the end."""
    check_round_is_over(cached.state)
    if len(contenders(cached.state)) < 2:
        return TournamentEvent(finished=TournamentEvent.Finished())
    return TournamentEvent(paired=await asyncio.to_thread(pair_next_round, cached.state))


def _as_asked(given: Ruling) -> Ruling:
    """Only what a judge may choose, since the rest would stay in the chain for good."""
    ruling = Ruling()
    ruling.CopyFrom(given)
    ruling.DiscardUnknownFields()
    if given.admit.entrant:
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
