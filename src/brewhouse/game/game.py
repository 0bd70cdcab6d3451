"""A game as its log leaves it. Folding takes each entry's word, so it needs no seed."""

from collections.abc import Sequence
from typing import Self

from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from msgspec.structs import replace

from brewhouse import rules, wire
from brewhouse.game.chain import (
    FIRST_FORMAT_WITH_ROUND_RULINGS,
    FORMAT_VERSION,
    GENESIS,
    chain_hash,
)
from brewhouse.game.clocks import JOINING, Clocks
from brewhouse.game.copying import shallow_copy
from brewhouse.game.errors import BrokenLogError, UnknownLogError
from brewhouse.game.seats import Seat, note_comings_and_goings, seats_for
from brewhouse.v1.game_pb2 import PHASE_JOINING, PHASE_OVER, PHASE_PLAYING, Phase
from brewhouse.v1.log_pb2 import (
    ACTOR_PLAYER,
    ACTOR_UNSPECIFIED,
    Actor,
    Create,
    EntryContent,
    Result,
)


def creation_of(first_payload: bytes) -> Create:
    """What a log's first entry says, which includes the ruleset that `Game` needs."""
    entry = _parse(first_payload)
    if entry.version != 1 or not entry.HasField("create"):
        raise BrokenLogError("The log does not start with the making of a game.")
    create: Create = entry.create
    if not 1 <= create.format_version <= FORMAT_VERSION:
        raise UnknownLogError(f"This release does not know log format {create.format_version}.")
    if not 1 <= create.rules_version <= rules.RULES_VERSION:
        raise UnknownLogError(f"This release does not know rules version {create.rules_version}.")
    return create


def first_seat_of(create: Create) -> int | None:
    """The seat that a pairing said should start, or None if chance picks it."""
    if not create.HasField("first_seat"):
        return None
    if not create.tournament_id or create.format_version < FIRST_FORMAT_WITH_ROUND_RULINGS:
        raise BrokenLogError("Only a tournament's game, from format 2 on, is given its first seat.")
    if create.first_seat >= len(create.occupants):
        raise BrokenLogError("The first seat is not one that the game has.")
    return create.first_seat


class Game:
    """The board, the seats and the clocks after the latest entry. It changes in place."""

    def __init__(self, first_payload: bytes, ruleset: rules.Ruleset) -> None:
        self.create = create = creation_of(first_payload)
        if ruleset.hash != create.ruleset_hash:
            raise BrokenLogError("The ruleset is not the one that the game was made with.")
        self.id = create.game_id
        self.version = 1
        self.hash = chain_hash(GENESIS, first_payload)
        self.time_ms: int = _parse(first_payload).time_ms
        self.create_time_ms = self.time_ms
        self.added_time_digests: frozenset[bytes] = frozenset()
        """The requests that have added time, so that a repeat adds none."""
        self.seats = seats_for(create.occupants)
        self.first_seat = first_seat_of(create)
        self.state = rules.new_state(
            ruleset, len(self.seats), create.settings.characters, create.rules_version
        )
        join_ms = max(0, create.join_deadline_time_ms - self.time_ms)
        self.clocks = Clocks(create.settings.time_control, len(self.seats), join_ms)
        self.phase: Phase.ValueType = PHASE_JOINING
        self.result: Result | None = None
        self.restored = False
        self.anybody_moved = False
        """Whether a person has made a move. Bots and stand-ins don't count."""
        self.seat_to_act: int | None = None
        self.next_actor: Actor.ValueType = ACTOR_UNSPECIFIED
        """Who moves for the seat to act. Unspecified unless the game is under way."""
        self.deadline_time_ms: int = self.time_ms + join_ms
        """When the running clock runs out, before any credit that is not yet logged; or 0."""
        self.outline_version = 1
        """The latest entry that changed more than the board and the clocks."""
        self._turn = self.state.turn
        self._legal: Sequence[rules.Action] | None = None

    @property
    def paused(self) -> bool:
        return self.clocks.paused

    @property
    def time_left_ms(self) -> list[int]:
        """By seat, as of the latest entry. Empty in an untimed game, until time is called."""
        return self.clocks.seats_left_ms

    @property
    def all_bound(self) -> bool:
        return all(seat.bound for seat in self.seats)

    def waits_for(self, seat: Seat) -> bool:
        """Whether the time to join runs against a seat. One that has pledged waits its turn."""
        return self.result is None and seat.awaited and (self.all_bound or not seat.bound)

    def seat_of(self, player_id: str) -> int | None:
        for number, seat in enumerate(self.seats):
            if player_id and seat.player_id == player_id:
                return number
        return None

    def legal_actions(self) -> Sequence[rules.Action]:
        """Those of the seat to act, and none unless the game is under way."""
        if self._legal is None:
            self._legal = () if self.seat_to_act is None else rules.legal_actions(self.state)
        return self._legal

    def copy(self) -> Self:
        other = shallow_copy(self)
        other.seats = list(map(replace, self.seats))
        other.state = self.state.copy()
        other.clocks = self.clocks.copy()
        return other

    def with_state(self, state: rules.State) -> Self:
        """The same version with another board, on which the same seat is to act."""
        other = shallow_copy(self)
        other.state, other._legal = state, None
        return other

    def apply(self, payload: bytes) -> None:
        """Folds in the next entry. After an error the game is half changed, so discard it."""
        entry = _parse(payload)
        if self.result is not None:
            raise BrokenLogError(f"Entry {self.version + 1} comes after the end of the game.")
        if entry.version != self.version + 1:
            raise BrokenLogError(f"Entry {self.version + 1} calls itself {entry.version}.")
        if entry.time_ms < self.time_ms:
            raise BrokenLogError(f"Entry {entry.version} is dated before the one that it follows.")
        try:
            self.begin(entry)
            state = self.state
            for event in entry.events:
                rules.evolve(state, wire.decode_event(event))
            self.finish(entry, payload)
        except UnknownLogError:
            raise
        except wire.UnknownEventError as error:
            raise UnknownLogError(f"Entry {entry.version} has an unknown event.") from error
        except Exception as error:
            # Events are folded without validation, so an impossible one can fail in any way.
            why = error if isinstance(error, BrokenLogError) else "It does not fit the game."
            raise BrokenLogError(f"Entry {entry.version} can't be replayed. {why}") from error

    def begin(self, entry: EntryContent) -> None:
        """Takes in what an entry does away from the board. The referee shares this half."""
        if charged_ms := entry.charged_ms:
            self.clocks.charge(charged_ms)
        command = entry.WhichOneof("command")
        if command == "action":
            self.anybody_moved = self.anybody_moved or entry.actor == ACTOR_PLAYER
            return
        if command not in ("pause", "resume", "add_time", "call_time"):
            self.outline_version = entry.version
        match command:
            case "pledge" | "join" | "resign" | "timeout" | "forfeit" | "call_off":
                all_were_bound = self.all_bound
                note_comings_and_goings(self.seats, entry)
                if self.all_bound and not all_were_bound:
                    self.clocks.allow_for_revealing()
            case "pause" | "resume":
                self.clocks.paused = command == "pause"
            case "add_time":
                added_time = entry.add_time
                self.added_time_digests |= {entry.request_digest}
                everyone = [JOINING, *range(len(self.seats))]
                change = self.clocks.take_back if added_time.taken_back else self.clocks.give
                for clock in [added_time.seat] if added_time.HasField("seat") else everyone:
                    change(clock, added_time.seconds * 1000)
            case "call_time":
                self.state.time_called = not entry.call_time.taken_back
                self.clocks.set_overtime(self.state.time_called)
            case "mark_restore":
                self.restored = True
            case None if len(UnknownFieldSet(entry)):
                raise UnknownLogError(f"Entry {entry.version} has an unknown command.")
            case _:
                raise BrokenLogError("It has no command that can follow the first.")

    def finish(self, entry: EntryContent, payload: bytes) -> None:
        """Moves on to an entry whose events are on the board. The referee shares this half."""
        state, clocks, last = self.state, self.clocks, self.seat_to_act
        self.version += 1
        if entry.HasField("result"):
            self.phase, self.result, self.seat_to_act = PHASE_OVER, entry.result, None
            self.next_actor, self.outline_version = ACTOR_UNSPECIFIED, self.version
            clocks.run(None)
        elif not state.over and (seat := state.to_act) is not None:
            turn_over = seat != last or state.turn != self._turn
            if turn_over and last is not None and self.seats[last].actor == ACTOR_PLAYER:
                clocks.finish_turn(last)
            self.next_actor = self.seats[seat].actor
            clocks.run(seat if self.next_actor == ACTOR_PLAYER else None)
            self.phase, self.seat_to_act, self._turn = PHASE_PLAYING, seat, state.turn
        elif state.round:
            raise BrokenLogError("It leaves the game with no result and nobody to act.")
        else:
            clocks.run(JOINING)
        self.time_ms, left_ms = entry.time_ms, clocks.running_left_ms
        self.deadline_time_ms = 0 if left_ms is None else self.time_ms + left_ms
        self.hash = chain_hash(self.hash, payload)
        self._legal = None


def _parse(payload: bytes) -> EntryContent:
    try:
        return EntryContent.FromString(payload)
    except DecodeError as error:
        raise BrokenLogError("An entry's payload can't be decoded.") from error
