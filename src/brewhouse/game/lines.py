"""A whole entry as sentences: its command, what happened on the board, and how the game ended."""

from collections.abc import Iterator

from brewhouse import rules, wire
from brewhouse.text import ENGLISH, event_line
from brewhouse.v1 import log_pb2
from brewhouse.v1.board_pb2 import Text
from brewhouse.v1.log_pb2 import EntryContent, Result

_DEPARTURES = {
    log_pb2.DEPARTURE_REASON_RESIGNED: "game.resigned",
    log_pb2.DEPARTURE_REASON_OUT_OF_TIME: "game.out_of_time",
    log_pb2.DEPARTURE_REASON_NO_SHOW: "game.no_show",
}
_ACTIONS_WITH_NO_EVENT = {"decline": "game.declined", "end_turn": "game.turn_ended"}
_ENDINGS = {
    log_pb2.END_REASON_LAST_SEAT_LEFT: "game.abandoned",
    log_pb2.END_REASON_NO_SHOW: "game.called_off_for_no_show",
    log_pb2.END_REASON_CALLED_OFF: "game.called_off",
}


def entry_lines(ruleset: rules.Ruleset, content: EntryContent) -> list[Text]:
    """What the entry records, in order. There is always something."""
    lines = list(_command_lines(content))
    for event in content.events:
        if (line := event_line(ruleset, wire.decode_event(event))) is not None:
            lines.append(line)
    if content.HasField("result"):
        lines.extend(_result_lines(content.result))
    return lines


def _command_lines(content: EntryContent) -> Iterator[Text]:
    if seconds := content.credited_ms // 1000:
        yield ENGLISH.say("game.time_credited", seconds=seconds)
    match content.WhichOneof("command"):
        case "action" if content.actor == log_pb2.ACTOR_STAND_IN:
            yield ENGLISH.say("game.stand_in", seat=content.seat)
        case "create":
            yield ENGLISH.say("game.created", seats=len(content.create.occupants))
        case "pledge":
            yield ENGLISH.say("game.pledged", seat=content.seat)
        case "join":
            yield ENGLISH.say("game.joined", seat=content.seat)
        case "pause":
            yield ENGLISH.say("game.paused")
        case "resume":
            yield ENGLISH.say("game.resumed")
        case "add_time":
            yield _added_time_line(content.add_time)
        case "call_time":
            taken_back = content.call_time.taken_back
            yield ENGLISH.say("game.time_call_taken_back" if taken_back else "game.time_called")
        case "forfeit":
            yield ENGLISH.say("game.forfeited", seat=content.forfeit.seat)
            return
        case "mark_restore":
            yield ENGLISH.say("game.restored")
    if key := _ACTIONS_WITH_NO_EVENT.get(content.action.WhichOneof("kind") or ""):
        yield ENGLISH.say(key, seat=content.seat)
    for departure in content.departures:
        if key := _DEPARTURES.get(departure.reason):
            yield ENGLISH.say(key, seat=departure.seat)


def _added_time_line(added: log_pb2.AddTime) -> Text:
    if added.HasField("seat"):
        key = "game.time_taken_back" if added.taken_back else "game.time_added"
        return ENGLISH.say(key, seat=added.seat, seconds=added.seconds)
    key = "game.time_taken_back_from_all" if added.taken_back else "game.time_added_for_all"
    return ENGLISH.say(key, seconds=added.seconds)


def _result_lines(result: Result) -> Iterator[Text]:
    if key := _ENDINGS.get(result.reason):
        yield ENGLISH.say(key)
    winners = sum(standing.rank == 1 for standing in result.standings)
    for standing in result.standings:
        seat, score = standing.seat, standing.score
        if standing.rank > 1:
            yield ENGLISH.say("game.placed", seat=seat, rank=standing.rank, score=score)
        else:
            yield ENGLISH.say(
                "game.won" if winners == 1 else "game.shared_win", seat=seat, score=score
            )
