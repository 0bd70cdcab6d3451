"""TournamentService, and the EntryCodeService that the gateway calls."""

from dataclasses import dataclass

from brewhouse.internal.v1.tournament_codes_pb2 import SpendEntryCodeRequest, SpendEntryCodeResponse
from brewhouse.tournament import views
from brewhouse.tournament.rulings import coded_entrant, ruling_record
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_matchmaking.reasons import as_api_errors
from brewhouse_matchmaking.tournaments.actors import Actor
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.codes import EntryCodes
from brewhouse_matchmaking.tournaments.editing import Editing
from brewhouse_matchmaking.tournaments.entrants import Entrants, check_newcomers
from brewhouse_matchmaking.tournaments.organising import Organising
from brewhouse_matchmaking.tournaments.reading import Reading, encode_view, seen_by
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_matchmaking.tournaments.rosters import RosterReader
from brewhouse_matchmaking.tournaments.watching import Watching
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_size

_TABLES_WORTH_WAITING_FOR = 32


@dataclass(frozen=True)
class TournamentHandlers:
    tournaments: TournamentRepository
    editing: Editing
    organising: Organising
    entrants: Entrants
    codes: EntryCodes
    reading: Reading
    watching: Watching
    rosters: RosterReader

    async def create_tournament(
        self, request: api.CreateTournamentRequest, call: Call
    ) -> api.CreateTournamentResponse:
        cached = await self.editing.create(Actor.of(call), request)
        return api.CreateTournamentResponse(tournament=_view(cached, call))

    async def update_tournament(
        self, request: api.UpdateTournamentRequest, call: Call
    ) -> api.UpdateTournamentResponse:
        cached = await self.editing.update(Actor.of(call), request)
        return api.UpdateTournamentResponse(tournament=_view(cached, call))

    async def get_tournament(self, request: api.GetTournamentRequest, call: Call) -> bytes:
        cached = await self.tournaments.read(request.tournament_id)
        return encode_view(Actor.of(call), cached, cached.shared_view(), request)[0]

    async def watch_tournament(self, request: api.WatchTournamentRequest, call: Call) -> None:
        await self.watching.watch(request, call)

    async def list_tournaments(
        self, request: api.ListTournamentsRequest, call: Call
    ) -> api.ListTournamentsResponse:
        size = page_size(request.page_size, default=20, most=50)
        by = Actor.of(call).id if request.mine else ""
        if request.mine and not by:
            raise CommonReason.BAD_REQUEST.error("Sign in to list your own tournaments.")
        listed, token = await self.reading.newest(request.page_token, size, by)
        page = api.ListTournamentsResponse(next_page_token=token)
        for cached in listed:
            summary = views.summary(cached.state, cached.texts)
            page.tournaments.append(seen_by(Actor.of(call), cached, summary))
        return page

    async def get_tournament_round(
        self, request: api.GetTournamentRoundRequest, call: Call
    ) -> api.GetTournamentRoundResponse:
        if request.preview:
            round_ = await self.reading.preview(request.tournament_id, Actor.of(call))
        else:
            round_ = await self.reading.round(request.tournament_id, Actor.of(call), request.round)
        return api.GetTournamentRoundResponse(round=round_)

    async def get_bracket(
        self, request: api.GetBracketRequest, call: Call
    ) -> api.GetBracketResponse:
        bracket = await self.reading.bracket(request.tournament_id, Actor.of(call))
        return api.GetBracketResponse(bracket=bracket)

    async def enter_player(
        self, request: api.EnterPlayerRequest, call: Call
    ) -> api.EnterPlayerResponse:
        cached = await self.entrants.enter(Actor.of(call), request)
        return api.EnterPlayerResponse(tournament=_view(cached, call))

    async def register_for_tournament(
        self, request: api.RegisterForTournamentRequest, call: Call
    ) -> api.RegisterForTournamentResponse:
        cached = await self.entrants.register(request.tournament_id, Actor.of(call), request.name)
        return api.RegisterForTournamentResponse(tournament=_view(cached, call))

    async def check_in(self, request: api.CheckInRequest, call: Call) -> api.CheckInResponse:
        cached = await self.entrants.check_in(
            request.tournament_id, Actor.of(call), request.entrant
        )
        return api.CheckInResponse(tournament=_view(cached, call))

    async def withdraw_from_tournament(
        self, request: api.WithdrawFromTournamentRequest, call: Call
    ) -> api.WithdrawFromTournamentResponse:
        cached = await self.entrants.withdraw(request.tournament_id, Actor.of(call))
        return api.WithdrawFromTournamentResponse(tournament=_view(cached, call))

    async def name_judges(
        self, request: api.NameJudgesRequest, call: Call
    ) -> api.NameJudgesResponse:
        cached = await self.organising.name_staff(Actor.of(call), request)
        return api.NameJudgesResponse(
            tournament=_view(await self.tournaments.settled(cached), call)
        )

    async def invite_to_tournament(
        self, request: api.InviteToTournamentRequest, call: Call
    ) -> api.InviteToTournamentResponse:
        await self.organising.invite(request.tournament_id, Actor.of(call), request.player_ids)
        return api.InviteToTournamentResponse()

    async def import_roster(
        self, request: api.ImportRosterRequest, call: Call
    ) -> api.ImportRosterResponse:
        # Reading a workbook is costly, so a stranger is turned away first.
        cached = await self._as_judge(request.tournament_id, call)
        players, reply = await self.rosters.read(Actor.of(call).id, request)
        if request.preview:
            with as_api_errors():
                check_newcomers(cached, players)
            return reply
        cached, numbers = await self.entrants.import_roster(
            request.tournament_id, Actor.of(call), request.request_id, players
        )
        reply.codes.extend(await self.codes.unused(cached, numbers))
        return reply

    async def list_entry_codes(
        self, request: api.ListEntryCodesRequest, call: Call
    ) -> api.ListEntryCodesResponse:
        cached = await self._as_judge(request.tournament_id, call)
        codes = await self.codes.unused(cached, sorted(cached.state.line))
        return api.ListEntryCodesResponse(codes=codes)

    async def start_round(
        self, request: api.StartRoundRequest, call: Call
    ) -> api.StartRoundResponse:
        cached = await self.organising.start_round(Actor.of(call), request)
        return api.StartRoundResponse(
            tournament=_view(await self.tournaments.settled(cached), call)
        )

    async def make_ruling(
        self, request: api.MakeRulingRequest, call: Call
    ) -> api.MakeRulingResponse:
        actor = Actor.of(call)
        cached, event = await self.organising.rule(actor, request)
        await self.codes.record_replacement(cached.state, event.version)
        change = cached.state.changes[event.version]
        pending = range(cached.done + 1, cached.state.version + 1)
        tables = sum(len(cached.state.changes[each].tables) for each in pending)
        if tables <= _TABLES_WORTH_WAITING_FOR:
            cached = await self.tournaments.settled(cached)
        codes = await self.codes.unused(
            cached, filter(None, [coded_entrant(cached.state, change.ruling or event.ruling)])
        )
        return api.MakeRulingResponse(
            tournament=_view(cached, call),
            record=ruling_record(cached.state, event, cached.texts, with_reason=True),
            code=next(iter(codes), None),
        )

    async def list_rulings(
        self, request: api.ListRulingsRequest, call: Call
    ) -> api.ListRulingsResponse:
        cached = await self.reading.with_entrants(request.tournament_id, Actor.of(call))
        state, judging = cached.state, Actor.of(call).judges(cached.state)
        records = [
            ruling_record(state, e, cached.texts, with_reason=judging) for e in state.rulings
        ]
        return api.ListRulingsResponse(rulings=records)

    async def export_tournament(
        self, request: api.ExportTournamentRequest, call: Call
    ) -> api.ExportTournamentResponse:
        return await self.reading.export(request.tournament_id, Actor.of(call), request.page_token)

    async def export_tournament_csv(
        self, request: api.ExportTournamentCsvRequest, call: Call
    ) -> api.ExportTournamentCsvResponse:
        return await self.reading.csv(
            request.tournament_id, Actor.of(call), request.separator or ","
        )

    async def spend_entry_code(
        self, request: SpendEntryCodeRequest, call: Call
    ) -> SpendEntryCodeResponse:
        return await self.codes.spend(request.code, request.request_id)

    async def _as_judge(self, tournament_id: str, call: Call) -> CachedTournament:
        cached = await self.tournaments.read(tournament_id)
        Actor.of(call).need_judge(cached.state)
        return cached


def _view(cached: CachedTournament, call: Call) -> Tournament:
    return seen_by(Actor.of(call), cached, cached.view())
