"""Checks a tournament's archive offline, trusting nothing in it that can be worked out again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brewhouse.record import KeptReceipt, NotARecordError, Report, Verdict, verify
from brewhouse.record.chain import GENESIS, chain_hash
from brewhouse.record.signing import tournament_is_signed
from brewhouse.tournament import notes
from brewhouse.tournament.archive import (
    STREAM_FILE,
    Archive,
    DamagedError,
    Stream,
    game_file,
    open_archive,
)
from brewhouse.tournament.checks import check
from brewhouse.tournament.errors import TournamentError, UnknownVersionError
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.placings import placings_of
from brewhouse.tournament.rounds import pair_next_round
from brewhouse.tournament.state import State, Table
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse.v1.tournament_log_pb2 import TournamentEvent


@dataclass
class Findings:
    """With a `problem`, the rest describes only what passed before it."""

    state: State = field(default_factory=State)
    texts: dict[bytes, str] = field(default_factory=dict)
    key: PublicKey = field(default_factory=PublicKey)
    games: list[Report] = field(default_factory=list)
    problem: str = ""


def audit_archive(
    path: Path, *, keys: Sequence[PublicKey] = (), receipts: Sequence[KeptReceipt] = ()
) -> Findings:
    """If `keys` are given, they must have signed the stream and every game."""
    findings = Findings()
    try:
        with open_archive(path) as archive:
            stream = archive.stream()
            events = _signed_events(stream, keys)
            findings.key = stream.key
            findings.texts = _texts(stream, events)
            _replay(events, findings.state)
            findings.games = _games(archive, findings.state, keys, receipts)
    except UnknownVersionError as error:
        raise NotARecordError(f"{error} Upgrade to check it.") from error
    except TournamentError as error:
        findings.problem = str(error)
    return findings


def _signed_events(stream: Stream, pinned: Sequence[PublicKey]) -> list[TournamentEvent]:
    head, events = GENESIS, []
    for version, entry in enumerate(stream.entries, 1):
        head = chain_hash(head, entry.payload)
        events.append(TournamentEvent.FromString(entry.payload))
        if (entry.version, events[-1].version, entry.hash) != (version, version, head):
            raise DamagedError(f"The chain is broken at entry {version}.")
    if not events:
        raise DamagedError("The stream has no entries.")
    subject = (events[0].created.tournament_id, len(events), head)
    if not tournament_is_signed([stream.key], stream.signature, *subject):
        raise DamagedError("The signature is not that of this stream.")
    if pinned and not tournament_is_signed(pinned, stream.signature, *subject):
        raise DamagedError(f"It is signed by key {stream.signature.key_id}, which you didn't pin.")
    return events


def _texts(stream: Stream, events: Iterable[TournamentEvent]) -> dict[bytes, str]:
    vouched = {digest for event in events for digest in notes.digests(event)}
    for note in stream.notes:
        if len(note.salt) != notes.SALT_BYTES or notes.digest(note) not in vouched:
            raise DamagedError(f'The name or reason "{note.text[:80]}" is not as it was recorded.')
    return {notes.digest(note): note.text for note in stream.notes}


def _replay(events: Iterable[TournamentEvent], state: State) -> None:
    for event in events:
        try:
            if event.time_ms < state.time_ms:
                raise DamagedError("Its time is before the previous entry's.")
            if event.HasField("ruling") and not event.ruling.WhichOneof("kind"):
                raise UnknownVersionError
            check(state, event)
            if event.HasField("paired") and event.paired != pair_next_round(state):
                raise DamagedError(f"Round {len(state.rounds) + 1} is not what the seed gives.")
        except UnknownVersionError:
            raise
        except TournamentError as error:
            raise DamagedError(f"Entry {event.version} is wrong. {error}") from error
        evolve(state, event)


def _games(
    archive: Archive,
    state: State,
    keys: Sequence[PublicKey],
    receipts: Sequence[KeptReceipt],
) -> list[Report]:
    games = state.games()
    if strays := archive.names - {STREAM_FILE, *map(game_file, games)}:
        raise DamagedError(f"{min(strays)[:80]} is no part of this tournament.")

    reports = []
    for game_id, table in games.items():
        where = f"Game {game_id}, of round {table.round} at table {table.number},"
        if game_file(game_id) not in archive.names:
            # A game whose result never counted may never have been made.
            if state.counted.get(game_id):
                raise DamagedError(f"{where} is missing.")
            continue
        try:
            report = verify(archive.read(game_file(game_id)), keys=keys, receipts=receipts)
        except NotARecordError as error:
            raise DamagedError(f"{where} can't be read. {error}") from error
        if fault := _fault(report, game_id, state, table):
            raise DamagedError(f"{where} {fault}")
        reports.append(report)
    return reports


def _fault(report: Report, game_id: str, state: State, table: Table) -> str:
    if report.verdict is Verdict.UNSOUND or report.create is None:
        return f"is not sound. {report.problem}"
    create = report.create
    if (create.game_id, create.tournament_id) != (game_id, state.id):
        return "is the record of another game."
    if [occupant.player_id for occupant in create.occupants] != state.player_ids(table):
        return "was played by others than those paired."
    if create.settings != state.settings.game or create.sandbox:
        return "was not played with the tournament's settings."
    if game_id not in state.counted:
        return ""
    if report.result is None or placings_of(report.result, table) != state.counted[game_id]:
        return "did not end as the tournament counted it."
    return ""
