"""A verifier's report, for a person or for a program."""

from base64 import b64encode
from dataclasses import asdict
from typing import Any

from google.protobuf.json_format import MessageToDict

from brewhouse.record import Report, Verdict
from brewhouse.record.differences import shortened
from brewhouse.rules.loading import BUILTIN_NAMES
from brewhouse.terminal import printable
from brewhouse.v1 import log_pb2

VERDICT_WORDS: dict[str, str] = {
    Verdict.SOUND: "sound",
    Verdict.UNFINISHED: "unfinished",
    Verdict.UNSOUND: "not sound",
    Verdict.UNREADABLE: "unreadable",
    Verdict.UNKNOWN_KEY: "unknown key",
    Verdict.UNMATCHED_RECEIPTS: "unmatched receipts",
}

_ENDINGS = {
    log_pb2.END_REASON_SCORED: "Played to the end",
    log_pb2.END_REASON_LAST_SEAT_LEFT: "Ended early, with too few players left",
    log_pb2.END_REASON_NO_SHOW: "Called off, since a seat stayed empty",
    log_pb2.END_REASON_CALLED_OFF: "Called off",
}
_DEPARTURES = {
    log_pb2.DEPARTURE_REASON_RESIGNED: ", resigned",
    log_pb2.DEPARTURE_REASON_OUT_OF_TIME: ", out of time",
    log_pb2.DEPARTURE_REASON_NO_SHOW: ", never joined",
}


def describe(report: Report, whose_key: str = "whose owner is unknown") -> list[str]:
    """The verdict on the first line, then its details. Every line is safe to print."""
    lines = [_headline(report, whose_key), *(f"  {line}" for line in outcome(report))]
    for heading, claims in (("Proven", report.proven), ("Not proven", report.unproven)):
        if claims:
            lines += [f"  {heading}:", *(f"    - {claim}" for claim in claims)]
    return [printable(line) for line in lines]


def as_json(report: Report) -> dict[str, Any]:
    """Spelled as the API's JSON is, with nothing for a field that does not apply."""
    fields = {
        "verdict": report.verdict,
        "gameId": report.game_id,
        "version": report.version,
        "hash": b64encode(report.hash).decode() if report.version else None,
        "badVersion": report.bad_version,
        "problem": report.problem,
        "key": report.key and MessageToDict(report.key),
        "result": report.result and MessageToDict(report.result),
        "correction": report.correction and asdict(report.correction),
        "timeCalled": report.time_called,
        "ruleset": report.ruleset_name,
        "notTheBuiltIn": report.not_the_built_in,
        "chance": report.chance if report.sound else None,
        "proven": report.proven,
        "unproven": report.unproven,
    }
    return {name: value for name, value in fields.items() if value}


def _headline(report: Report, whose_key: str) -> str:
    game = f"game {shortened(report.game_id)}" if report.game_id else "the record"
    if report.key:
        restored = " It was restored, chance unproven." * report.restored
        corrected = f" {report.correction.sentence}" if report.correction else ""
        return (
            f"SOUND: {game}, {report.version} entries. Its cards are {cards_of(report)}. "
            f"It is signed by key {report.key.id}, {whose_key}.{restored}{corrected}"
        )
    if report.verdict is Verdict.UNFINISHED:
        return f"UNFINISHED: {game} has no end here, and no fault up to version {report.version}."
    where = f" at version {report.bad_version}" if report.bad_version else ""
    finding = (
        f"is wrong{where}" if report.verdict is Verdict.UNSOUND else f"can't be checked{where}"
    )
    return f"{VERDICT_WORDS[report.verdict].upper()}: {game} {finding}. {report.problem}"


def cards_of(report: Report) -> str:
    if report.not_the_built_in:
        return f"not the built-in {report.not_the_built_in}, though they go by that name"
    kind = "the built-in" if report.ruleset_name in BUILTIN_NAMES else "a host's own,"
    return f"{kind} {shortened(report.ruleset_name)}"


def outcome(report: Report) -> list[str]:
    if report.result is None:
        return []
    standings = [
        f"  {standing.rank}. Seat {standing.seat + 1} ({standing.player_id or 'a bot'}): "
        f"{standing.score} VP{_DEPARTURES.get(standing.departure_reason, '')}"
        for standing in report.result.standings
    ]
    rated = "rated" if report.result.rated else "unrated"
    called = ", after time was called" * report.time_called
    return [f"{_ENDINGS[report.result.reason]}{called}; {rated}.", *standings]
