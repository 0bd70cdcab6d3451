"""Who is acting in a tournament."""

from dataclasses import dataclass
from typing import Self

from brewhouse.game.chain import request_digest
from brewhouse.tournament.state import State
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from brewhouse_matchmaking.reasons import TournamentReason
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id


@dataclass(frozen=True)
class Actor:
    id: str
    """A player's, or an app's."""
    admin: bool = False
    app_id: str = ""
    has_organisers_role: bool = False

    @classmethod
    def of(cls, call: Call) -> Self:
        caller = call.caller
        return cls(caller.player_id or caller.app_id, caller.admin, caller.app_id, caller.organiser)

    def organises(self, state: State) -> bool:
        return self.admin or state.is_organiser(self.id)

    def need_organiser(self, state: State) -> None:
        if not self.organises(state):
            raise TournamentReason.TOURNAMENT_FORBIDDEN.error("Only an organiser may do that.")

    def judges(self, state: State) -> bool:
        return self.admin or state.is_judge(self.id)

    def need_judge(self, state: State) -> None:
        if not self.judges(state):
            raise TournamentReason.TOURNAMENT_FORBIDDEN.error(
                "Only the organiser or a judge may do that."
            )

    def sees_entrants(self, state: State) -> bool:
        return not state.is_closed or self.id in state.by_player_id or self.judges(state)

    def need_to_see_entrants(self, state: State) -> None:
        if not self.sees_entrants(state):
            raise TournamentReason.TOURNAMENT_FORBIDDEN.error(
                "Only this tournament's entrants and judges may see who plays in it."
            )

    def event(self, what: TournamentEvent, request_id: str | None = None) -> TournamentEvent:
        """The event, as this actor's word."""
        what.actor_id, what.by_admin = self.id, self.admin
        if request_id is not None:
            what.request_digest = request_digest(request_id)
        return what

    def earlier(self, state: State, request_id: str) -> TournamentEvent | None:
        """The event that this request has made already, if it has."""
        check_request_id(request_id)
        return state.requests.get((self.id, request_digest(request_id)))


def reused_request_id() -> ApiError:
    return CommonReason.BAD_REQUEST.error("That request_id was used for something else.")
