"""What a caller may read of a tournament."""

import asyncio

from brewhouse.internal.v1.engine_pb2 import SignTournamentRequest, SignTournamentResponse
from brewhouse.tournament import notes, views
from brewhouse.tournament.agenda import is_between_rounds
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.rounds import contenders, for_those_playing, league_plan, pair_next_round
from brewhouse.tournament.spreadsheets import pairings_csv, standings_csv
from brewhouse.tournament.state import Phase
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse.v1.tournament_view_pb2 import Bracket, Tournament, TournamentRound
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.listings import newest_first
from brewhouse_matchmaking.reasons import TournamentReason, as_api_errors
from brewhouse_matchmaking.tournaments.actors import Actor
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_matchmaking.tournaments.shared_view import Fingerprint, SharedView
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.pages import page_number, page_token
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store

_EXPORT_PAGE_BYTES = 500_000


def seen_by(actor: Actor, cached: CachedTournament, shared: Tournament) -> Tournament:
    """A copy of a view with the caller's own part added, and with no more than they may see."""
    state = cached.state
    if not actor.sees_entrants(state):
        outside = views.summary(state, cached.texts)
        outside.entrants_hidden = True
        return outside
    view = Tournament(you_judge=actor.judges(state), you_organise=actor.organises(state))
    view.MergeFrom(shared)
    if entrant := state.by_player_id.get(actor.id):
        view.your_entrant = entrant.number
        for table in state.open_tables() if state.phase is Phase.RUNNING else ():
            if entrant.number in table.entrants and cached.is_made(table):
                view.your_game_id = table.game_id
    return view


def encode_view(
    actor: Actor,
    cached: CachedTournament,
    view: SharedView,
    request: api.GetTournamentRequest | api.WatchTournamentRequest,
    sent: Fingerprint | None = None,
) -> tuple[bytes, Fingerprint | None]:
    """The response to either request, and what to pass as `sent` for a stream's next one.

    The two responses number their fields alike.
    """
    summary, rest = seen_by(actor, cached, view.summary), api.WatchTournamentResponse()
    if summary.entrants_hidden:
        return api.WatchTournamentResponse(tournament=summary).SerializeToString(), None
    if request.HasField("page"):
        rest.outline.CopyFrom(view.outline(summary.your_entrant))
    page = view.page(request.page)
    if changes := sent and page.changes_since(sent):
        rest.tournament.CopyFrom(summary)
    wants_changes = isinstance(request, api.WatchTournamentRequest) and request.changes_only
    response = (changes or page.whole(summary)) + rest.SerializeToString()
    return response, page.fingerprint if wants_changes else None


class Reading:
    def __init__(
        self, store: Store, tournaments: TournamentRepository, engine: ServiceClient
    ) -> None:
        self._store = store
        self._tournaments = tournaments
        self._engine = engine

    async def with_entrants(self, tournament_id: str, actor: Actor) -> CachedTournament:
        """The tournament, for a call whose whole answer is about its players."""
        cached = await self._tournaments.read(tournament_id)
        actor.need_to_see_entrants(cached.state)
        return cached

    async def newest(
        self, token: str, size: int, by: str = ""
    ) -> tuple[list[CachedTournament], str]:
        listing = keys.tournaments_by(by) if by else keys.TOURNAMENTS
        ids, token = await newest_first(self._store, listing, f"tournaments{by}", token, size)
        return await asyncio.gather(*map(self._tournaments.read, ids)), token

    async def round(self, tournament_id: str, actor: Actor, number: int) -> TournamentRound:
        cached = await self.with_entrants(tournament_id, actor)
        state = cached.state
        number = number or len(state.rounds) or 1
        if number <= len(state.rounds):
            return cached.round_view(state.round(number))
        plan = await asyncio.to_thread(league_plan, state) if state.phase is Phase.RUNNING else []
        if number <= len(plan) and not state.finishing_early:
            planned = for_those_playing(state, plan[number - 1])
            return views.planned_round(state, number, planned, cached.texts)
        raise TournamentReason.ROUND_NOT_PAIRED.error(f"Round {number} has not been paired.")

    async def preview(self, tournament_id: str, actor: Actor) -> TournamentRound:
        cached = await self._tournaments.read(tournament_id)
        actor.need_judge(cached.state)
        if not is_between_rounds(state := cached.state.copy()) or len(contenders(state)) < 2:
            raise TournamentReason.TOURNAMENT_STATE.error(
                "A round can be previewed once the one before it is complete. "
                "For round 1, start the tournament with `hold`."
            )
        paired = await asyncio.to_thread(pair_next_round, state)
        pairing = Pairing([list(table.entrants) for table in paired.tables], list(paired.byes))
        return views.planned_round(state, len(state.rounds) + 1, pairing, cached.texts)

    async def bracket(self, tournament_id: str, actor: Actor) -> Bracket:
        cached = await self.with_entrants(tournament_id, actor)
        if (bracket := views.bracket(cached.state, cached.texts)) is None:
            raise TournamentReason.ROUND_NOT_PAIRED.error("This tournament has no bracket yet.")
        return bracket

    async def export(
        self, tournament_id: str, actor: Actor, token: str
    ) -> api.ExportTournamentResponse:
        cached = await self.with_entrants(tournament_id, actor)
        scope = f"tournament/{tournament_id}"
        after = page_number(scope, token)
        if after >= len(cached.entries):
            raise CommonReason.BAD_PAGE_TOKEN.error("That page token is past the end of the log.")
        page, size = api.ExportTournamentResponse(), 0
        digests = notes.digests if actor.judges(cached.state) else notes.name_digests
        for entry in cached.entries[after:]:
            if size > _EXPORT_PAGE_BYTES:
                page.next_page_token = page_token(scope, str(entry.version - 1))
                return page
            wanted = digests(TournamentEvent.FromString(entry.payload))
            found = [cached.notes[digest] for digest in wanted if digest in cached.notes]
            page.entries.append(entry)
            page.notes.extend(found)
            size += entry.ByteSize() + sum(note.ByteSize() for note in found)
        request = SignTournamentRequest(
            tournament_id=tournament_id, version=len(cached.entries), hash=cached.hash
        )
        signed = await self._engine.ask(request, SignTournamentResponse)
        page.signature.CopyFrom(signed.signature)
        page.key.CopyFrom(signed.key)
        return page

    async def csv(
        self, tournament_id: str, actor: Actor, separator: str
    ) -> api.ExportTournamentCsvResponse:
        cached = await self.with_entrants(tournament_id, actor)
        view = cached.view()
        rounds = [cached.round_view(round_) for round_ in cached.state.rounds]
        with as_api_errors():
            return api.ExportTournamentCsvResponse(
                standings=await asyncio.to_thread(standings_csv, view, separator),
                pairings=await asyncio.to_thread(pairings_csv, rounds, separator),
            )
