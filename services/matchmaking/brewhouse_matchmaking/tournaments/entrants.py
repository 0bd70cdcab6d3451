"""Getting into a tournament, and out of it."""

import asyncio
from collections.abc import Sequence

from brewhouse.ids import new_id
from brewhouse.lookalikes import NameIndex
from brewhouse.names import checked_name
from brewhouse.tournament.field import may_come_late
from brewhouse.tournament.needs import check_room
from brewhouse.tournament.notes import name_of
from brewhouse.tournament.roster.reader import Player
from brewhouse.tournament.roster.sheet import RosterError
from brewhouse.tournament.state import Entrant, Phase, State, Status
from brewhouse.v1.tournament_log_pb2 import Newcomer, TournamentEvent
from brewhouse.v1.tournament_pb2 import EnterPlayerRequest
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.absentees import absent_among
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.reasons import OfferReason, TournamentReason
from brewhouse_matchmaking.tournaments.actors import Actor, reused_request_id
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.codes import issue_code
from brewhouse_matchmaking.tournaments.consent import Consent
from brewhouse_matchmaking.tournaments.repository import TournamentRepository, keep_note
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


class Entrants:
    def __init__(
        self, store: Store, tournaments: TournamentRepository, ratings: Ratings, consent: Consent
    ) -> None:
        self._consent = consent
        self._store = store
        self._tournaments = tournaments
        self._ratings = ratings

    async def register(self, tournament_id: str, actor: Actor, name: str) -> CachedTournament:
        own = EnterPlayerRequest(
            tournament_id=tournament_id, player_id=actor.id, name=name, app_id=actor.app_id
        )
        return await self.enter(actor, own)

    async def enter(self, actor: Actor, request: EnterPlayerRequest) -> CachedTournament:
        """An account: the actor's own, or for a judge, another's."""
        player_id, is_own = checked_player_id(request.player_id), request.player_id == actor.id

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            state, known = cached.state, cached.state.by_player_id.get(player_id)
            if not is_own:
                actor.need_judge(state)
            if known and known.status not in (Status.DROPPED, Status.DISQUALIFIED):
                return None
            if known and not is_own:
                raise TournamentReason.TOURNAMENT_STATE.error("That player has left. Admit them.")
            if state.app_id not in ("", request.app_id):
                raise TournamentReason.TOURNAMENT_FORBIDDEN.error(
                    "This tournament is for the players of one app."
                )
            if await absent_among(self._store, [player_id]):
                raise OfferReason.PLAYER_GONE.error("That player is no longer here.")
            await self._consent.need_for_entry(transaction, state, actor, player_id)
            [rating] = await self._ratings.of([player_id])
            event = actor.event(TournamentEvent())
            newcomer = event.entered.newcomers.add(
                player_id=player_id, rating=rating.value if rating.game_count else None
            )
            _keep_name(transaction, state.id, newcomer, free_name(cached, request.name, known))
            return event

        return await self._tournaments.append(request.tournament_id, decide)

    async def import_roster(
        self, tournament_id: str, actor: Actor, request_id: str, players: Sequence[Player]
    ) -> tuple[CachedTournament, list[int]]:
        """Also gives the players' entrant numbers."""

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            actor.need_judge(cached.state)
            if actor.earlier(cached.state, request_id):
                return None
            event = actor.event(TournamentEvent(), request_id)
            await asyncio.to_thread(_enrol_all, transaction, cached, event.entered, players)
            return event

        cached = await self._tournaments.append(tournament_id, decide)
        event = actor.earlier(cached.state, request_id) or TournamentEvent()
        entered = [cached.state.by_player_id[each.player_id] for each in event.entered.newcomers]
        if [name_of(entrant, cached.texts) for entrant in entered] != [p.name for p in players]:
            raise reused_request_id()
        return cached, [entrant.number for entrant in entered]

    async def check_in(self, tournament_id: str, actor: Actor, number: int) -> CachedTournament:
        """It never answers with success while the entrant stays out of a running tournament."""

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            state = cached.state
            entrant = state.entrant(number) if number else _own(cached, actor)
            if not (is_own := entrant.player_id == actor.id):
                actor.need_judge(state)
            event, shut_out = (
                TournamentEvent(checked_in=entrant.number),
                _is_shut_out(state, entrant),
            )
            if shut_out and is_own and not may_come_late(state, entrant):
                # The judges hear of a latecomer once a round, however often they try.
                knock = f"latecomer-in-round-{len(state.rounds)}"
                return None if actor.earlier(state, knock) else actor.event(event, knock)
            is_news = shut_out or not entrant.checked_in or (is_own and entrant.unasked)
            return actor.event(event) if is_news else None

        cached = await self._tournaments.append(tournament_id, decide)
        if _is_shut_out(
            cached.state, cached.state.entrant(number) if number else _own(cached, actor)
        ):
            raise TournamentReason.TOURNAMENT_STATE.error(
                "The tournament has started, so only a judge's `admit` gives a place now. "
                "See a judge: they have been told."
            )
        return cached

    async def withdraw(self, tournament_id: str, actor: Actor) -> CachedTournament:
        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            entrant = _own(cached, actor)
            if entrant.status is Status.DROPPED:
                return None
            return actor.event(TournamentEvent(withdrew=entrant.number))

        return await self._tournaments.append(tournament_id, decide)


def enrol(
    transaction: Transaction, tournament_id: str, newcomer: Newcomer, number: int, name: str
) -> None:
    """Gives a player with no account an id, and the code that will make it theirs."""
    newcomer.player_id, newcomer.from_roster = new_id(), True
    _keep_name(transaction, tournament_id, newcomer, name)
    issue_code(transaction, tournament_id, number)


def _enrol_all(
    transaction: Transaction,
    cached: CachedTournament,
    entered: TournamentEvent.Entered,
    players: Sequence[Player],
) -> None:
    check_newcomers(cached, players)
    for number, player in enumerate(players, len(cached.state.entrants) + 1):
        newcomer = entered.newcomers.add(rating=player.rating)
        enrol(transaction, cached.state.id, newcomer, number, player.name)


def check_newcomers(cached: CachedTournament, players: Sequence[Player]) -> None:
    check_room(len(cached.state.entrants) + len(players))
    taken = _names_in_use(cached)
    for player in players:
        if taken.like(player.name):
            raise RosterError(
                f'Row {player.row}: "{player.name}" has entered already, '
                "or someone whose name looks the same."
            )


def free_name(cached: CachedTournament, typed: str, owner: Entrant | None = None) -> str:
    """The name, if it is fit to show and looks like nobody's but `owner`'s."""
    name = checked_name(typed)
    # An entrant keeps a name that they were given, even if it has come to count as a look-alike.
    if owner and name == name_of(owner, cached.texts):
        return name
    if any(holder is not owner for holder in _names_in_use(cached).like(name)):
        raise TournamentReason.ENTRANT_NAME_TAKEN.error(
            f'Another entrant is called "{name}", or something that looks the same.'
        )
    return name


def _keep_name(transaction: Transaction, tournament_id: str, newcomer: Newcomer, name: str) -> None:
    newcomer.name_digest = keep_note(transaction, tournament_id, name)
    transaction.write("SADD", keys.tournaments_of(newcomer.player_id), tournament_id)


def _names_in_use(cached: CachedTournament) -> NameIndex[Entrant]:
    names = NameIndex[Entrant]()
    for entrant in cached.state.entrants:
        names.add(name_of(entrant, cached.texts), entrant)
    return names


def _own(cached: CachedTournament, actor: Actor) -> Entrant:
    entrant = cached.state.by_player_id.get(actor.id)
    if entrant is None:
        raise TournamentReason.TOURNAMENT_STATE.error("You have not entered this tournament.")
    return entrant


def _is_shut_out(state: State, entrant: Entrant) -> bool:
    return state.phase is Phase.RUNNING and entrant.status in (Status.WAITING, Status.ABSENT)
