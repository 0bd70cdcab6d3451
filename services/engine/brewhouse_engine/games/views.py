"""What each caller is shown of a game.

Views are serialized piece by piece, since protobuf messages can be joined as bytes: what all
callers share is encoded once, and the rest is added for the seats that may see it.
"""

from functools import lru_cache
from itertools import compress
from operator import ne

from brewhouse import text, wire
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.lines import entry_lines
from brewhouse.rules import Action, Ruleset, State
from brewhouse.v1 import game_pb2, log_pb2
from brewhouse.v1.board_pb2 import Text
from brewhouse.v1.game_pb2 import Game as View
from brewhouse.v1.log_pb2 import Entry
from brewhouse.wire.framing import field
from brewhouse_engine.storage.entries import StoredEntry

_PARTIAL = View(partial=True).SerializeToString()
_NO_HAND = (None, None, b"")


class ViewCache:
    """Remembers one game's board, hands and labels from one view to the next."""

    def __init__(self) -> None:
        self.board = wire.BoardEncoder()
        self._hands: dict[int, tuple[object, object, bytes]] = {}
        self._labels = b"", b""

    def hand(self, state: State, seat: int) -> bytes:
        """As a field of a view."""
        holdings = state.seats[seat]
        hand, drunk, encoded = self._hands.get(seat, _NO_HAND)
        if hand != holdings.hand or drunk != holdings.drunk:
            message = wire.encode_hand(state, seat).SerializeToString()
            encoded = field(View.HANDS_FIELD_NUMBER, message)
            self._hands[seat] = holdings.hand, holdings.drunk, encoded
        return encoded

    def labels(self, game: Game) -> bytes:
        """Of the legal actions, as fields of a view. They cost ten times what the rest does."""
        if self._labels[0] != game.hash:
            labels = [text.action_label(game.state, action) for action in game.legal_actions()]
            self._labels = game.hash, View(action_labels=labels).SerializeToString()
        return self._labels[1]


class Views:
    """The views of one version."""

    def __init__(
        self,
        game: Game,
        at: EntryTime,
        view_cache: ViewCache | None = None,
        last: "Views | None" = None,
        *,
        open_hands: bool = False,
    ) -> None:
        """`last` is what the callers of `changes` have."""
        self._game = game
        self._open_hands = open_hands or game.result is not None
        self._view_cache = view_cache = view_cache or ViewCache()
        self._board = board = view_cache.board.parts(game.state) if game.state.round else ()
        self._outline_version = game.outline_version
        self._moving = _moving(game, at)
        self._whole: bytes | None = None
        self._changes: bytes | None = None
        """None if more than play has changed."""
        if last and last._outline_version == game.outline_version:
            assert len(board) == len(last._board)
            self._changes = _PARTIAL + self._moving
            if changed := b"".join(compress(board, map(ne, board, last._board))):
                self._changes += field(View.BOARD_FIELD_NUMBER, changed)

    def whole(self, seat: int | None, with_text: bool) -> bytes:
        if self._whole is None:
            board = field(View.BOARD_FIELD_NUMBER, b"".join(self._board)) if self._board else b""
            self._whole = _settled(self._game).SerializeToString() + self._moving + board
        your_seat = View(your_seat=seat).SerializeToString()
        return self._whole + your_seat + self._own(seat, with_text)

    def changes(self, seat: int | None, with_text: bool) -> bytes:
        """A partial view, or a whole one if more than play has changed."""
        if self._changes is None:
            return self.whole(seat, with_text)
        return self._changes + self._own(seat, with_text)

    def _own(self, seat: int | None, with_text: bool) -> bytes:
        game, own = self._game, b""
        if self._open_hands and self._board:
            own = b"".join(
                [self._view_cache.hand(game.state, one) for one in range(len(game.seats))]
            )
        elif seat is not None and self._board:
            own = self._view_cache.hand(game.state, seat)
        if awaits_move(game, seat):
            own += b"".join(map(_offer, game.legal_actions()))
            if with_text:
                own += self._view_cache.labels(game)
        if with_text:
            own += View(prompt=_prompt(game)).SerializeToString()
        return own


def entry_bytes(entry: StoredEntry, ruleset: Ruleset, with_text: bool, with_payload: bool) -> bytes:
    """A serialized Entry, whose `content` is the stored payload itself."""
    encoded = (
        _entry_version(entry.version)
        + field(Entry.HASH_FIELD_NUMBER, entry.hash)
        + field(Entry.CONTENT_FIELD_NUMBER, entry.payload)
    )
    if with_payload:
        encoded += field(Entry.PAYLOAD_FIELD_NUMBER, entry.payload)
    if entry.seal:
        encoded += field(Entry.SEAL_FIELD_NUMBER, entry.seal)
    if with_text:
        lines = entry_lines(ruleset, log_pb2.EntryContent.FromString(entry.payload))
        encoded += Entry(lines=lines).SerializeToString()
    return encoded


def entries_at_once(with_text: bool) -> int:
    """How many can be encoded without holding up a move."""
    return 4 if with_text else 100


def summary(game: Game, at: EntryTime, player_id: str) -> game_pb2.GameSummary:
    seat = game.seat_of(player_id)
    must_join = seat is not None and game.waits_for(game.seats[seat])
    return game_pb2.GameSummary(
        id=game.id,
        version=game.version,
        phase=game.phase,
        seats=_seats(game),
        settings=game.create.settings,
        seat_to_act=game.seat_to_act,
        your_move=must_join or awaits_move(game, seat),
        deadline_time_ms=deadline(game, at),
        create_time_ms=game.create_time_ms,
        tournament_id=game.create.tournament_id,
    )


def awaits_move(game: Game, seat: int | None) -> bool:
    """Whether the player in `seat`, and not a stand-in, is to act."""
    return seat == game.seat_to_act and game.next_actor == log_pb2.ACTOR_PLAYER


def deadline(game: Game, at: EntryTime) -> int:
    """When the running clock runs out, counting outages since the last entry; or 0."""
    time_ms = game.deadline_time_ms
    return time_ms and time_ms + at.credited_ms


@lru_cache(maxsize=8192)
def _entry_version(version: int) -> bytes:
    return Entry(version=version).SerializeToString()


@lru_cache(maxsize=8192)
def _offer(action: Action) -> bytes:
    return field(View.LEGAL_ACTIONS_FIELD_NUMBER, wire.action_bytes(action))


def _moving(game: Game, at: EntryTime) -> bytes:
    """The fields that every entry changes."""
    clocks = game_pb2.Clocks(
        deadline_time_ms=deadline(game, at),
        paused=game.paused,
        time_left_ms=game.time_left_ms,
        time_called=game.state.time_called,
    )
    view = View(version=game.version, hash=game.hash, server_time_ms=at.time_ms, clocks=clocks)
    return view.SerializeToString()


def _settled(game: Game) -> View:
    """The fields that a partial view leaves as they were."""
    create = game.create
    return View(
        id=game.id,
        seed_commitment=create.seed_commitment,
        result=game.result,
        phase=game.phase,
        seats=_seats(game),
        settings=create.settings,
        ruleset_hash=create.ruleset_hash,
        sandbox=create.sandbox,
        restored=game.restored,
        tournament_id=create.tournament_id,
    )


def _seats(game: Game) -> list[game_pb2.GameSeat]:
    return [
        game_pb2.GameSeat(
            player_id=seat.player_id,
            bot_level=seat.bot_level,
            joined=seat.joined,
            pledged=bool(seat.pledge),
            departure_reason=seat.departure_reason,
        )
        for seat in game.seats
    ]


def _prompt(game: Game) -> Text:
    if game.phase == game_pb2.PHASE_PLAYING:
        return text.prompt(game.state)
    return text.ENGLISH.say("prompt.ended" if game.result else "prompt.joining")
