"""Checks each entry by giving its command to a referee, and comparing what comes back."""

from google.protobuf.json_format import MessageToDict

from brewhouse import rules, wire
from brewhouse.game.chain import REQUEST_DIGEST_BYTES
from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.game import Game, creation_of
from brewhouse.game.referee import Referee, open_game
from brewhouse.record.differences import first_difference
from brewhouse.record.errors import FaultError
from brewhouse.v1.log_pb2 import Entry, EntryContent

_SUBJECTS = {
    "events": "The events are not those that the rules give",
    "result": "The result is not the one that the game gives",
    "timeMs": "The clocks are wrong",
    "chargedMs": "The clocks are wrong",
    "creditedMs": "The clocks are wrong",
}


class _WatchedReferee(Referee):
    """Notes whether chance had a say."""

    drew = False

    def draw(self, label: str, sides: int) -> int:
        self.drew = True
        return super().draw(label, sides)


def rerun_opening(entry: Entry, ruleset: rules.Ruleset) -> Game:
    """The game that a sound first entry makes."""
    game, payload = open_game(creation_of(entry.payload), ruleset, entry.content.time_ms)
    _compare(entry.content, EntryContent.FromString(payload), drew=False)
    return game


def rerun(game: Game, entry: Entry, seed: bytes | None) -> None:
    """Moves `game` on by a sound entry. With no seed, the events of a draw are taken on trust."""
    content = entry.content
    referee = _WatchedReferee(game if seed is not None else game.copy(), seed or b"")
    try:
        expected = EntryContent.FromString(_command(referee, content))
    except RefusedError as error:
        what = "action is not legal" if content.HasField("action") else "command is not allowed"
        raise FaultError(f"The {what} here; a referee would have answered: {error}") from error
    except wire.MalformedActionError as error:
        raise FaultError(f"The action is malformed: {error}") from error
    if seed is None and referee.drew:
        del expected.events[:]
        expected.events.extend(content.events)
    _compare(content, expected, referee.drew)
    if seed is None:
        game.apply(entry.payload)


def _command(referee: Referee, content: EntryContent) -> bytes:
    at, seat, digest = (
        EntryTime(content.time_ms, content.credited_ms),
        content.seat,
        content.request_digest,
    )
    if len(digest) not in (0, REQUEST_DIGEST_BYTES):
        raise FaultError(f"The request digest is not {REQUEST_DIGEST_BYTES} bytes long.")
    match content.WhichOneof("command"):
        case "action":
            return referee.act(seat, wire.decode_action(content.action), at, digest)
        case "pledge":
            return referee.pledge(seat, content.pledge.value, at)
        case "join":
            return referee.join(seat, content.join.entropy, content.join.seed_commitment, at)
        case "resign":
            return referee.resign(seat, at)
        case "timeout":
            return referee.time_out(at)
        case "call_off":
            return referee.call_off(at)
        case "pause":
            return referee.pause(at)
        case "resume":
            return referee.resume(at)
        case "add_time":
            added_time = content.add_time
            lucky = added_time.seat if added_time.HasField("seat") else None
            return referee.add_time(
                lucky, added_time.seconds, at, digest, taken_back=added_time.taken_back
            )
        case "call_time":
            return referee.call_time(at, taken_back=content.call_time.taken_back)
        case "forfeit":
            return referee.forfeit(content.forfeit.seat, at)
        case "mark_restore":
            return referee.mark_restore(at)
    raise FaultError("The entry has no command that can follow the first.")


def _compare(found: EntryContent, expected: EntryContent, drew: bool) -> None:
    if found == expected:
        return
    difference = first_difference(MessageToDict(found), MessageToDict(expected))
    if difference is None:
        raise FaultError("The payload holds a field that its format does not have.")
    field = difference.path.split(".")[0].split("[")[0]
    subject = _SUBJECTS.get(field, "The entry is not the one that its command gives")
    if field == "events" and drew:
        subject = "The events are not those that the seed, the entropy and the rules give"
    raise FaultError(
        f"{subject}: {difference.path} is {difference.found}, and should be {difference.expected}."
    )
