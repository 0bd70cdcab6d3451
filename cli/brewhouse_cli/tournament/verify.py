"""What `brewhouse verify` says of a tournament's archive."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from brewhouse.record import KeptReceipt, Verdict
from brewhouse.terminal import printable
from brewhouse.tournament import views
from brewhouse.tournament.audit import Findings, audit_archive
from brewhouse.tournament.rulings import ruling_record
from brewhouse.tournament.state import Phase
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_cli.tournament.display import progress, ruling_lines, standings_lines


class ArchiveReport(NamedTuple):
    fields: dict[str, Any]
    """For --json. Its "verdict" is a `Verdict`."""
    lines: list[str]
    """The verdict and then its details, all safe to print."""
    game_ids: list[str]
    """The games that were checked."""


def verify_archive(
    path: Path, keys: Sequence[PublicKey] = (), receipts: Sequence[KeptReceipt] = ()
) -> ArchiveReport:
    """Raises `NotARecordError` if the file is no archive that this release reads."""
    findings = audit_archive(path, keys=keys, receipts=receipts)
    state, texts = findings.state, findings.texts
    if findings.problem:
        line = printable(f"NOT SOUND: the tournament's archive is wrong. {findings.problem}")
        return ArchiveReport({"verdict": Verdict.UNSOUND, "problem": findings.problem}, [line], [])

    tournament = views.with_standings(state, texts)
    rulings = [ruling_record(state, event, texts, with_reason=True) for event in state.rulings]
    over = state.phase in (Phase.FINISHED, Phase.CANCELLED)
    verdict = Verdict.SOUND if over else Verdict.UNFINISHED
    proven, unproven = _claims(findings, pinned=bool(keys))
    fields = {
        "verdict": verdict,
        "tournamentId": state.id,
        "version": state.version,
        "key": MessageToDict(findings.key),
        "games": len(findings.games),
        "standings": [MessageToDict(line) for line in tournament.entrants],
        "rulings": [MessageToDict(record) for record in rulings],
        "proven": proven,
        "unproven": unproven,
    }
    sections = {
        "Standings": standings_lines(tournament),
        "Rulings": ruling_lines(rulings) or ["None."],
        "Proven": [f"- {claim}" for claim in proven],
        "Not proven": [f"- {claim}" for claim in unproven],
    }
    counts = f"rounds: {len(state.rounds)}, games: {len(findings.games)}, rulings: {len(rulings)}"
    lines = [f"{verdict.name}: {tournament.name} ({state.id}), {progress(tournament)}; {counts}."]
    for heading, body in sections.items():
        lines += [f"  {heading}:", *(f"    {line}" for line in body)]
    return ArchiveReport(fields, list(map(printable, lines)), [g.game_id for g in findings.games])


def _claims(findings: Findings, *, pinned: bool) -> tuple[list[str], list[str]]:
    key = findings.key
    proven = [
        f"Key {key.id} signed the stream, with the names and reasons shown.",
        "Every round is what the recorded seed gives, and the standings follow from the results.",
        "Every result is that of a sound game with the paired players, or is a ruling above.",
    ]
    unproven = [
        "That the server drew the pairing seed at random, or that no ruling came later.",
        "That the server chose no roll. For that, each player adds their receipts with --receipt.",
    ]
    if not pinned:
        unproven.append("That the key is the server's. Pin it with --key.")
        others = {game.key.id for game in findings.games if game.key and game.key != key}
        if others:
            unproven.append(f"That other keys that sealed games are: {', '.join(sorted(others))}.")
    return proven, unproven
