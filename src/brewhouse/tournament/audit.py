"""Checks a tournament's archive offline, trusting nothing in it that can be worked out again."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse.game.signing import is_among, tournament_is_signed, vouched_for
from brewhouse.record import (
    KeptReceipt,
    NotARecordError,
    Record,
    Report,
    Verdict,
    read_records,
    verify_record,
)
from brewhouse.record.errors import DamageError, FaultError, UnknownKeyError, UnmatchedReceiptError
from brewhouse.record.verifier import ASK_FOR_KEYS
from brewhouse.tournament import notes
from brewhouse.tournament.archive import (
    STREAM_FILE,
    Archive,
    Stream,
    game_file,
    open_archive,
)
from brewhouse.tournament.checks import check
from brewhouse.tournament.errors import TournamentError, UnknownVersionError
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.placings import placings_of
from brewhouse.tournament.rounds import pair_next_round
from brewhouse.tournament.state import Game, Phase, State
from brewhouse.v1.game_setup_pb2 import NO_SHOW_POLICY_PLAY_ON
from brewhouse.v1.log_pb2 import PublicKey, Signature
from brewhouse.v1.tournament_log_pb2 import TournamentEvent


@dataclass
class Findings:
    """With a `problem`, the rest describes only what passed before it."""

    state: State = field(default_factory=State)
    texts: dict[bytes, str] = field(default_factory=dict)
    key: PublicKey = field(default_factory=PublicKey)
    games: list[Report] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """The files that are no part of the tournament, and were not read."""
    verdict: Verdict = Verdict.UNFINISHED
    problem: str = ""


def audit_archive(
    path: Path, *, keys: Sequence[PublicKey] = (), receipts: Sequence[KeptReceipt] = ()
) -> Findings:
    """If `keys` are given, it is sound only if they signed the log and every game."""
    findings = Findings()
    try:
        with open_archive(path) as archive:
            stream = archive.stream()
            events = _signed_events(stream)
            findings.key = stream.key
            findings.texts = _texts(stream, events)
            _replay(events, findings.state)
            games = map(game_file, findings.state.games)
            findings.strays = sorted(archive.names - {STREAM_FILE, *games})
            listed = [stream.key]
            findings.games = _games(archive, findings.state, keys, receipts, listed)
        if keys and not is_among(vouched_for(keys, listed), stream.signature):
            raise UnknownKeyError(
                f"It is signed by key {stream.key.id[:80]}, which you didn't pin. {ASK_FOR_KEYS}"
            )
        if findings.state.phase in (Phase.FINISHED, Phase.CANCELLED):
            findings.verdict = Verdict.SOUND
    except UnknownVersionError as error:
        raise NotARecordError(f"{error} Upgrade to check it.") from error
    except FaultError as fault:
        findings.verdict, findings.problem = fault.verdict, str(fault)
    return findings


def signature_of(path: Path) -> tuple[Signature, list[PublicKey]]:
    """What an archive says that it is signed with, and the keys that may vouch for that."""
    with suppress(FaultError, UnknownVersionError), open_archive(path) as archive:
        stream = archive.stream()
        return stream.signature, [stream.key]
    return Signature(), []


def state_of(stream: Stream) -> State:
    """Raises `FaultError` unless the stream is signed and follows the rules."""
    _replay(_signed_events(stream), state := State())
    return state


def _signed_events(stream: Stream) -> list[TournamentEvent]:
    head, events = GENESIS, []
    for version, entry in enumerate(stream.entries, 1):
        head = chain_hash(head, entry.payload)
        events.append(TournamentEvent.FromString(entry.payload))
        if (entry.version, events[-1].version, entry.hash) != (version, version, head):
            raise FaultError(f"The chain is broken at entry {version}.")
    if not events:
        raise DamageError("The stream has no entries.")
    if not stream.HasField("signature"):
        raise DamageError("The stream has no header.")
    subject = (events[0].created.tournament_id, len(events), head)
    if not tournament_is_signed([stream.key], stream.signature, *subject):
        raise FaultError("The signature is not that of this stream.")
    return events


def _texts(stream: Stream, events: Iterable[TournamentEvent]) -> dict[bytes, str]:
    vouched = {digest for event in events for digest in notes.digests(event)}
    for note in stream.notes:
        if len(note.salt) != notes.SALT_BYTES or notes.digest(note) not in vouched:
            raise FaultError(f'The name or reason "{note.text[:80]}" is not as it was recorded.')
    return {notes.digest(note): note.text for note in stream.notes}


def _replay(events: Iterable[TournamentEvent], state: State) -> None:
    for event in events:
        try:
            if event.time_ms < state.time_ms:
                raise FaultError("Its time is before the previous entry's.")
            if event.HasField("ruling") and not event.ruling.WhichOneof("kind"):
                raise UnknownVersionError
            check(state, event, recorded=True)
            if event.HasField("paired") and event.paired != pair_next_round(state):
                raise FaultError(f"Round {len(state.rounds) + 1} is not what the seed gives.")
        except UnknownVersionError:
            raise
        except (TournamentError, FaultError) as error:
            raise FaultError(f"Entry {event.version} is wrong. {error}") from error
        evolve(state, event)


def _games(
    archive: Archive,
    state: State,
    keys: Sequence[PublicKey],
    receipts: Sequence[KeptReceipt],
    listed: list[PublicKey],
) -> list[Report]:
    """`listed` gains the keys that the games' headers have."""
    reports: list[Report] = []
    doubts: list[FaultError] = []
    for game_id, game in state.games.items():
        # A game whose result never counted may never have been made.
        if game_file(game_id) not in archive.names and not state.counted.get(game_id):
            continue
        try:
            record = _read_game(archive, game_id)
            listed += [key for key in record.keys if key not in listed]
            reports.append(_verified(record, keys, receipts))
            _check_game(reports[-1], game_id, state, game)
            _check_terms(reports[-1], reports[0], state, game)
        except FaultError as fault:
            where = f"Game {game_id}, of round {game.round} at table {game.table},"
            placed = type(fault)(f"{where} {fault}")
            if fault.verdict is Verdict.UNSOUND:
                raise placed from fault
            # A game that can't be checked must not hide a later one that is wrong.
            doubts.append(placed)
    if doubts:
        raise doubts[0]
    return reports


def _read_game(archive: Archive, game_id: str) -> Record:
    if game_file(game_id) not in archive.names:
        raise DamageError("is missing.")
    try:
        records = read_records(archive.read(game_file(game_id)))
        record = next(records)
        if next(records, None):
            raise DamageError("It holds more than one record.")
    except (NotARecordError, DamageError) as error:
        raise DamageError(f"can't be read. {error}") from error
    return record


def _verified(record: Record, keys: Sequence[PublicKey], receipts: Sequence[KeptReceipt]) -> Report:
    try:
        return verify_record(record, keys=keys, receipts=receipts)
    except NotARecordError as error:
        raise DamageError(f"can't be read. {error}") from error


def _check_terms(report: Report, first: Report, state: State, game: Game) -> None:
    """Every table plays on the same terms. With no grace set, it is a turn's allowance."""
    create, days = report.create, state.settings.game.time_control.correspondence.days_per_turn
    assert create is not None
    if first.create and create.ruleset_hash != first.create.ruleset_hash:
        raise FaultError(f"was played with other cards than game {first.game_id}.")
    if create.no_show_policy != NO_SHOW_POLICY_PLAY_ON:
        raise FaultError("would not have gone on without a player who stayed away.")
    grace_seconds = game.grace_seconds or days * 86_400
    if create.join_deadline_time_ms - report.create_time_ms != grace_seconds * 1000:
        raise FaultError("did not give its players the tournament's time to join.")


def _check_game(report: Report, game_id: str, state: State, game: Game) -> None:
    if report.verdict is Verdict.UNSOUND:
        raise FaultError(f"is not sound. {report.problem}")
    if report.verdict is Verdict.UNREADABLE or report.create is None:
        raise DamageError(f"can't be read. {report.problem}")
    create = report.create
    if (create.game_id, create.tournament_id) != (game_id, state.id):
        raise FaultError("is the record of another game.")
    # A restore may have lost the pairing that a rewound game was made for.
    players = [occupant.player_id for occupant in create.occupants]
    if players != state.player_ids(game) and game_id not in state.rewound:
        raise FaultError("was played by others than those paired.")
    first_seat = create.first_seat if create.HasField("first_seat") else None
    if first_seat != game.first_seat and game_id not in state.rewound:
        raise FaultError("was not started by the seat that the pairing gave.")
    if create.settings != state.settings.game or create.sandbox:
        raise FaultError("was not played with the tournament's settings.")
    if report.verdict is Verdict.UNKNOWN_KEY:
        raise UnknownKeyError(f"can't be checked. {report.problem}")
    if report.verdict is Verdict.UNMATCHED_RECEIPTS:
        raise UnmatchedReceiptError(f"does not match a receipt. {report.problem}")
    if game_id not in state.counted:
        return
    if report.result is None:
        raise DamageError("is a copy from before its end.")
    if placings_of(report.result, game) != state.counted[game_id]:
        raise FaultError("did not end as the tournament counted it.")
