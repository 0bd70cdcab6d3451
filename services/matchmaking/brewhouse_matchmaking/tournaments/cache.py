"""A tournament as far as one process has read it."""

from dataclasses import dataclass, field

from brewhouse.game.chain import GENESIS
from brewhouse.tournament import views
from brewhouse.tournament.state import Round, State, Table
from brewhouse.v1.tournament_log_pb2 import TournamentEntry, TournamentNote
from brewhouse.v1.tournament_view_pb2 import Tournament, TournamentRound
from brewhouse_matchmaking.tournaments.shared_view import SharedView


@dataclass
class CachedTournament:
    """It may move on at any `await`."""

    state: State = field(default_factory=State)
    entries: list[TournamentEntry] = field(default_factory=list)
    notes: dict[bytes, TournamentNote] = field(default_factory=dict)
    texts: dict[bytes, str] = field(default_factory=dict)
    erasures: bytes | None = None
    done: int = 0
    """The last version whose effects have been carried out."""
    _view: tuple[object, SharedView] | None = None

    @property
    def hash(self) -> bytes:
        return self.entries[-1].hash if self.entries else GENESIS

    @property
    def stamp(self) -> object:
        """Changes whenever the view does."""
        unmade = sum(not self.is_made(table) for table in self.state.open_tables())
        return self.hash, self.erasures, unmade

    def is_made(self, table: Table) -> bool:
        """A game's id is shown only once the game exists, so that joining it never fails."""
        return table.opened_version <= self.done or not table.is_playing

    def view(self) -> Tournament:
        return self.shared_view().whole

    def shared_view(self) -> SharedView:
        if self._view is None or self._view[0] != self.stamp:
            view = views.with_standings(self.state, self.texts)
            if self.state.rounds:
                view.round.CopyFrom(self.round_view(self.state.rounds[-1]))
            self._view = self.stamp, SharedView(view)
        return self._view[1]

    def round_view(self, round_: Round) -> TournamentRound:
        view = views.round_view(self.state, round_, self.texts)
        for table, shown in zip(round_.tables, view.tables, strict=True):
            if not self.is_made(table):
                shown.ClearField("game_id")
        return view
