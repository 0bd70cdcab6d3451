"""Rulings in words."""

from brewhouse.tournament.notes import Texts, name_of
from brewhouse.tournament.state import State
from brewhouse.v1 import tournament_log_pb2 as log
from brewhouse.v1 import tournament_view_pb2 as view

_FIXED_WORDS = {
    "pause": "Paused the tournament.",
    "resume": "Resumed the tournament.",
    "finish": "Made the latest round the last.",
    "cancel": "Cancelled the tournament.",
}


def ruling_record(
    state: State, event: log.TournamentEvent, texts: Texts, *, with_reason: bool
) -> view.RulingRecord:
    return view.RulingRecord(
        version=event.version,
        time_ms=event.time_ms,
        judge_id=event.actor_id,
        ruling=event.ruling,
        summary=_summary(state, event.ruling, texts),
        reason=texts.get(event.reason_digest, "") if with_reason else "",
        reverted_by=state.changes[event.version].reverted_by,
    )


def coded_entrant(state: State, ruling: log.Ruling) -> int:
    """The entrant who gets an entry code from this ruling, or 0."""
    if ruling.HasField("admit") and not ruling.admit.entrant:
        return state.by_player_id[ruling.admit.newcomer.player_id].number
    return ruling.issue_code


def subject(state: State, ruling: log.Ruling) -> int:
    """The one entrant whom a ruling is about, or 0."""
    named = ruling.admit.entrant or ruling.drop or ruling.disqualify or ruling.add_time.entrant
    return named or ruling.rename.entrant or coded_entrant(state, ruling)


def _summary(state: State, ruling: log.Ruling, texts: Texts) -> str:
    def who(number: int) -> str:
        return f"{name_of(state.entrant(number), texts) or 'entrant'} (#{number})"

    match ruling.WhichOneof("kind"):
        case "admit":
            return f"Admitted {who(subject(state, ruling))}."
        case "drop":
            return f"Dropped {who(ruling.drop)}."
        case "disqualify":
            return f"Disqualified {who(ruling.disqualify)}."
        case "issue_code":
            return f"Gave {who(ruling.issue_code)} a new entry code."
        case "add_time":
            added = ruling.add_time
            whom = who(added.entrant) if added.entrant else "everyone"
            return f"Gave {whom} at table {added.table} another {_duration(added.seconds)}."
        case "replay":
            replay = ruling.replay
            return f"Voided round {replay.round}, table {replay.table}, to be played again."
        case "set_result":
            result = ruling.set_result
            placings = sorted(result.placings, key=lambda each: (not each.rank, each.rank))
            scored = any(placing.score for placing in placings)
            places = ", ".join(
                f"{p.rank or 'forfeit'}: {who(p.entrant)}"
                + f" with {p.score}" * bool(scored and p.rank)
                for p in placings
            )
            return f"Set the result of round {result.round}, table {result.table} to {places}."
        case "revert":
            return f"Reverted ruling {ruling.revert.version}."
        case "unpair":
            return f"Unpaired round {ruling.unpair.round}."
        case "reseat":
            return f"Seated round {ruling.reseat.round} by hand."
        case "rename":
            name = texts.get(ruling.rename.name_digest, "another name")
            return f"Renamed entrant #{ruling.rename.entrant} to {name}."
        case "call_time":
            where = f", table {ruling.call_time.table}" if ruling.call_time.table else ""
            return f"Called time in round {ruling.call_time.round}{where}."
        case kind:
            return _FIXED_WORDS[str(kind)]


def _duration(seconds: int) -> str:
    days, rest = divmod(seconds, 86_400)
    return f"{seconds} seconds" if rest else f"{days} day{'s' * (days > 1)}"
