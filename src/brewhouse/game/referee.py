"""Turns a command into the log's next entry. The engine and the verifier both ask it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from brewhouse import rules, wire
from brewhouse.game.chain import (
    FIRST_FORMAT_WITH_PLEDGES,
    FIRST_FORMAT_WITH_ROUND_RULINGS,
    FORMAT_VERSION,
    PLEDGE_BYTES,
    pledge_of,
)
from brewhouse.game.clocks import EntryTime
from brewhouse.game.draws import FairChance
from brewhouse.game.errors import RefusedError
from brewhouse.game.game import Game
from brewhouse.game.results import end_after_departure, result_of
from brewhouse.game.seats import Seat
from brewhouse.rules.refusals import REASONS
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_pb2 import PHASE_JOINING
from brewhouse.v1.log_pb2 import ACTOR_PLAYER, ACTOR_SERVER, ACTOR_STAND_IN, Departure, EntryContent

ENTROPY_BYTES = range(16, 65)
MAX_ADDED_SECONDS = 14 * 24 * 60 * 60


class Refusal(StrEnum):
    """Why the referee refuses a command. An illegal action gets the rules' own reason."""

    GAME_OVER = "GAME_OVER"
    GAME_NOT_STARTED = "GAME_NOT_STARTED"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    OUT_OF_TIME = "OUT_OF_TIME"
    NOT_OVERDUE = "NOT_OVERDUE"
    NO_SUCH_SEAT = "NO_SUCH_SEAT"
    SEAT_LEFT = "SEAT_LEFT"
    ALREADY_JOINED = "ALREADY_JOINED"
    BAD_ENTROPY = "BAD_ENTROPY"
    WRONG_COMMITMENT = "WRONG_COMMITMENT"
    NO_PLEDGES = "NO_PLEDGES"
    BAD_PLEDGE = "BAD_PLEDGE"
    ALREADY_PLEDGED = "ALREADY_PLEDGED"
    PLEDGE_NOT_OPENED = "PLEDGE_NOT_OPENED"
    ALREADY_PAUSED = "ALREADY_PAUSED"
    NOT_PAUSED = "NOT_PAUSED"
    BAD_ADDED_TIME = "BAD_ADDED_TIME"
    ALREADY_CALLED = "ALREADY_CALLED"
    NOT_CALLED = "NOT_CALLED"
    ALREADY_DEALT = "ALREADY_DEALT"
    NO_SUCH_RULING = "NO_SUCH_RULING"


_RuleRefusal = StrEnum("_RuleRefusal", {name: name for name in REASONS})  # type: ignore[misc]


def open_game(create: log_pb2.Create, ruleset: rules.Ruleset, time_ms: int) -> tuple[Game, bytes]:
    """A new game and its first payload. A version that `create` lacks is the latest."""
    entry = EntryContent(version=1, time_ms=time_ms, actor=ACTOR_SERVER, create=create)
    entry.create.format_version = create.format_version or FORMAT_VERSION
    entry.create.rules_version = create.rules_version or rules.RULES_VERSION
    entry.create.ruleset_hash = ruleset.hash
    payload = entry.SerializeToString()
    return Game(payload, ruleset), payload


def call_off_broken(version: int, time_ms: int, seed: bytes) -> bytes:
    """The payload of entry `version`, which ends a game whose log does not fold."""
    return EntryContent(
        version=version,
        time_ms=time_ms,
        actor=ACTOR_SERVER,
        call_off=log_pb2.CallOff(),
        result=log_pb2.Result(seed=seed, reason=log_pb2.END_REASON_CALLED_OFF),
    ).SerializeToString()


def out_of_turn(game: Game) -> RefusedError:
    """Why a seat that is not to act can't."""
    if game.result is not None:
        return _game_over()
    if game.phase == PHASE_JOINING:
        return RefusedError(Refusal.GAME_NOT_STARTED, "The game has not been dealt yet.")
    return RefusedError(Refusal.NOT_YOUR_TURN, "It is not your turn.")


def _game_over() -> RefusedError:
    return RefusedError(Refusal.GAME_OVER, "The game is over.")


class Referee:
    """Each command moves `game` on by one entry and returns that entry's payload, or else raises
    `RefusedError` and leaves the game as it was."""

    def __init__(self, game: Game, seed: bytes) -> None:
        self.game = game
        self.payloads: list[bytes] = []
        """Of the entries that it has made."""
        self._seed = seed
        self._chance: FairChance | None = None
        self._entropy: list[bytes] = []

    def draw(self, label: str, sides: int) -> int:
        """The game's chance. Most actions draw nothing, so nothing is prepared for it."""
        entropy = [seat.entropy for seat in self.game.seats]
        if self._chance is None or entropy != self._entropy:
            self._chance, self._entropy = FairChance(self._seed, entropy), entropy
        return self._chance.draw(label, sides)

    def is_overdue(self, at: EntryTime) -> bool:
        """Whether the running clock has run out, even after the credit."""
        game = self.game
        if game.time_ms <= at.time_ms < game.deadline_time_ms:
            return False
        return self._timing(at)[1] == game.clocks.running_left_ms

    def act(
        self, seat: int, action: rules.Action, at: EntryTime, request_digest: bytes = b""
    ) -> bytes:
        game = self.game
        self._require_time(at)
        if seat != game.seat_to_act:
            raise out_of_turn(game)
        actor = game.next_actor
        if actor == ACTOR_STAND_IN and action != rules.stand_in(game.state):
            raise RefusedError(
                Refusal.SEAT_LEFT, "The seat has left, and only its stand-in's move is allowed."
            )
        try:
            events = rules.advance(game.state, action, self, legal=game.legal_actions())
        except rules.IllegalActionError as error:
            raise RefusedError(_RuleRefusal(error.reason), str(error)) from error
        entry = self._begin(
            at, actor, seat=seat, action=wire.encode_action(action), request_digest=request_digest
        )
        return self._finish(entry, events, log_pb2.END_REASON_SCORED if game.state.over else None)

    def pledge(self, seat: int, pledge: bytes, at: EntryTime) -> bytes:
        self._require_time(at)
        if self.game.create.format_version < FIRST_FORMAT_WITH_PLEDGES:
            raise RefusedError(Refusal.NO_PLEDGES, "This game was made before there were pledges.")
        if self._awaited(seat).pledge_version:
            raise RefusedError(Refusal.ALREADY_PLEDGED, "Your seat has pledged other entropy.")
        if len(pledge) != PLEDGE_BYTES:
            raise RefusedError(Refusal.BAD_PLEDGE, f"A pledge must be {PLEDGE_BYTES} bytes.")
        return self._finish(self._begin(at, ACTOR_PLAYER, seat=seat, pledge={"value": pledge}))

    def join(self, seat: int, entropy: bytes, seed_commitment: bytes, at: EntryTime) -> bytes:
        self._require_time(at)
        pledge = self._awaited(seat).pledge
        if len(entropy) not in ENTROPY_BYTES:
            raise RefusedError(Refusal.BAD_ENTROPY, "Entropy must be 16 to 64 random bytes.")
        if seed_commitment and seed_commitment != self.game.create.seed_commitment:
            raise RefusedError(
                Refusal.WRONG_COMMITMENT, "The seed commitment that you named is not this game's."
            )
        if pledge and pledge != pledge_of(self.game.id, seat, entropy):
            raise RefusedError(
                Refusal.PLEDGE_NOT_OPENED,
                "That is not the entropy that you pledged. Join from the device that did.",
            )
        join = log_pb2.Join(entropy=entropy, seed_commitment=seed_commitment)
        entry = self._begin(at, ACTOR_PLAYER, seat=seat, join=join)
        return self._finish(entry, self._deal_if_ready())

    def resign(self, seat: int, at: EntryTime) -> bytes:
        self._require_time(at)
        self._player_in(seat)
        departures = [Departure(seat=seat, reason=log_pb2.DEPARTURE_REASON_RESIGNED)]
        entry = self._begin(at, ACTOR_PLAYER, seat=seat, resign={}, departures=departures)
        return self._finish_departure(entry)

    def time_out(self, at: EntryTime) -> bytes:
        game = self.game
        self._require_unfinished()
        if not self.is_overdue(at):
            raise RefusedError(Refusal.NOT_OVERDUE, "No clock has run out.")
        if game.seat_to_act is None:
            late = [number for number, seat in enumerate(game.seats) if game.waits_for(seat)]
            reason = log_pb2.DEPARTURE_REASON_NO_SHOW
        else:
            late, reason = [game.seat_to_act], log_pb2.DEPARTURE_REASON_OUT_OF_TIME
        departures = [Departure(seat=seat, reason=reason) for seat in late]
        return self._finish_departure(self._begin(at, timeout={}, departures=departures))

    def forfeit(self, seat: int, at: EntryTime) -> bytes:
        """Makes a seat a no-show before its time is up, even if it has joined."""
        self._require_round_ruling(at)
        if self.game.phase != PHASE_JOINING:
            raise RefusedError(Refusal.ALREADY_DEALT, "The game has been dealt.")
        self._player_in(seat)
        departures = [Departure(seat=seat, reason=log_pb2.DEPARTURE_REASON_NO_SHOW)]
        entry = self._begin(at, forfeit=log_pb2.Forfeit(seat=seat), departures=departures)
        return self._finish_departure(entry)

    def call_time(self, at: EntryTime, *, taken_back: bool = False) -> bytes:
        self._require_round_ruling(at)
        if self.game.state.time_called and not taken_back:
            raise RefusedError(Refusal.ALREADY_CALLED, "Time has been called already.")
        if taken_back and not self.game.state.time_called:
            raise RefusedError(Refusal.NOT_CALLED, "Time has not been called.")
        return self._finish(self._begin(at, call_time=log_pb2.CallTime(taken_back=taken_back)))

    def call_off(self, at: EntryTime) -> bytes:
        self._require_unfinished()
        return self._finish(self._begin(at, call_off={}), end=log_pb2.END_REASON_CALLED_OFF)

    def pause(self, at: EntryTime) -> bytes:
        self._require_time(at)
        if self.game.paused:
            raise RefusedError(Refusal.ALREADY_PAUSED, "The clocks are already stopped.")
        return self._finish(self._begin(at, pause={}))

    def resume(self, at: EntryTime) -> bytes:
        self._require_time(at)
        if not self.game.paused:
            raise RefusedError(Refusal.NOT_PAUSED, "The clocks are not stopped.")
        return self._finish(self._begin(at, resume={}))

    def add_time(
        self,
        seat: int | None,
        seconds: int,
        at: EntryTime,
        request_digest: bytes = b"",
        *,
        taken_back: bool = False,
    ) -> bytes:
        self._require_time(at)
        if taken_back:
            self._require_round_ruling(at)
        if seat is not None:
            self._seat(seat)
        if not 0 < seconds <= MAX_ADDED_SECONDS:
            raise RefusedError(Refusal.BAD_ADDED_TIME, "Add between 1 second and 14 days.")
        added_time = log_pb2.AddTime(seat=seat, seconds=seconds, taken_back=taken_back)
        return self._finish(self._begin(at, add_time=added_time, request_digest=request_digest))

    def mark_restore(self, at: EntryTime) -> bytes:
        """Credits all the time since the last entry: the moves made in it may have been lost."""
        self._require_unfinished()
        at = EntryTime(at.time_ms, credited_ms=at.time_ms - self.game.time_ms)
        return self._finish(self._begin(at, mark_restore={}))

    def _require_unfinished(self) -> None:
        if self.game.result is not None:
            raise _game_over()

    def _require_time(self, at: EntryTime) -> None:
        self._require_unfinished()
        if self.is_overdue(at):
            raise RefusedError(Refusal.OUT_OF_TIME, "The clock has run out.")

    def _require_round_ruling(self, at: EntryTime) -> None:
        self._require_time(at)
        create = self.game.create
        if not create.tournament_id or create.format_version < FIRST_FORMAT_WITH_ROUND_RULINGS:
            raise RefusedError(
                Refusal.NO_SUCH_RULING, "That ruling is for a tournament's game, from format 2 on."
            )

    def _seat(self, number: int) -> Seat:
        if not 0 <= number < len(self.game.seats):
            raise RefusedError(Refusal.NO_SUCH_SEAT, "The game has no such seat.")
        return self.game.seats[number]

    def _player_in(self, number: int) -> Seat:
        seat = self._seat(number)
        if seat.bot_level:
            raise RefusedError(Refusal.NO_SUCH_SEAT, "That seat is a bot's.")
        if seat.departure_version:
            raise RefusedError(Refusal.SEAT_LEFT, "You have left this game.")
        return seat

    def _awaited(self, number: int) -> Seat:
        if (seat := self._player_in(number)).joined:
            raise RefusedError(Refusal.ALREADY_JOINED, "You have already joined this game.")
        return seat

    def _timing(self, at: EntryTime) -> tuple[int, int, int]:
        """The time, the charge and the credit of an entry made `at`."""
        game = self.game
        time_ms = max(at.time_ms, game.time_ms)
        left_ms = game.clocks.running_left_ms
        if left_ms is None:
            return time_ms, 0, 0
        elapsed_ms = time_ms - game.time_ms
        credited_ms = min(at.credited_ms, elapsed_ms) if at.credited_ms > 0 else 0
        return time_ms, min(elapsed_ms - credited_ms, left_ms), credited_ms

    def _begin(
        self, at: EntryTime, actor: log_pb2.Actor.ValueType = ACTOR_SERVER, **fields: Any
    ) -> EntryContent:
        time_ms, charged_ms, credited_ms = self._timing(at)
        entry = EntryContent(
            version=self.game.version + 1,
            time_ms=time_ms,
            actor=actor,
            charged_ms=charged_ms,
            credited_ms=credited_ms,
            **fields,
        )
        self.game.begin(entry)
        return entry

    def _deal_if_ready(self) -> list[rules.Event]:
        game = self.game
        if game.phase != PHASE_JOINING or any(seat.awaited for seat in game.seats):
            return []
        return rules.set_up(game.state, self, game.first_seat)

    def _finish_departure(self, entry: EntryContent) -> bytes:
        end = end_after_departure(self.game)
        return self._finish(entry, () if end else self._deal_if_ready(), end)

    def _finish(
        self,
        entry: EntryContent,
        events: Iterable[rules.Event] = (),
        end: log_pb2.EndReason.ValueType | None = None,
    ) -> bytes:
        entry.events.extend(map(wire.encode_event, events))
        if end:
            entry.result.CopyFrom(result_of(self.game, end, self._seed))
        payload = entry.SerializeToString()
        self.game.finish(entry, payload)
        self.payloads.append(payload)
        return payload
