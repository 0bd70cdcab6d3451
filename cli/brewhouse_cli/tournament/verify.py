"""What `brewhouse verify` says of a tournament's archive."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from brewhouse.record import KeptReceipt, Report, Verdict
from brewhouse.terminal import printable
from brewhouse.tournament import views
from brewhouse.tournament.audit import Findings, audit_archive, signature_of
from brewhouse.tournament.rulings import ruling_record
from brewhouse_cli.audit.findings import VERDICT_WORDS, cards_of
from brewhouse_cli.audit.trust import Trust
from brewhouse_cli.tournament.display import progress, ruling_lines, standings_lines


class ArchiveReport(NamedTuple):
    fields: dict[str, Any]
    """For --json. Its "verdict" is a `Verdict`."""
    lines: list[str]
    """The verdict and then its details, all safe to print."""
    game_ids: list[str]
    """The games that were checked."""
    games: list[Report]


def verify_archive(path: Path, trust: Trust, receipts: Sequence[KeptReceipt] = ()) -> ArchiveReport:
    """Raises `NotARecordError` if the file is no archive that this release reads."""
    keys, whose = trust.for_signature(*signature_of(path))
    findings = audit_archive(path, keys=keys, receipts=receipts)
    state, texts = findings.state, findings.texts
    verdict = findings.verdict
    if findings.problem:
        finding = "is wrong" if verdict is Verdict.UNSOUND else "can't be checked"
        line = f"{VERDICT_WORDS[verdict].upper()}: the tournament's archive {finding}."
        fields: dict[str, Any] = {"verdict": verdict, "problem": findings.problem}
        said = [printable(f"{line} {findings.problem}")]
        return ArchiveReport(fields, said, list(state.games), [])

    tournament = views.with_standings(state, texts)
    rulings = [ruling_record(state, event, texts, with_reason=True) for event in state.rulings]
    rewound = {game_id: t for game_id, t in state.games.items() if game_id in state.rewound}
    proven, unproven = _claims(findings, pinned=bool(keys))
    fields = {
        "verdict": verdict,
        "tournamentId": state.id,
        "version": state.version,
        "key": MessageToDict(findings.key),
        "games": len(findings.games),
        "standings": [MessageToDict(line) for line in tournament.entrants],
        "rulings": [MessageToDict(record) for record in rulings],
        "rewoundGameIds": list(rewound),
        "strayFiles": findings.strays,
        "proven": proven,
        "unproven": unproven,
    }
    sections = {
        "Standings": standings_lines(tournament),
        "Rulings": ruling_lines(rulings, {}) or ["None."],
        "Rewound by a restore": [
            f"Game {game_id} counts for nothing. Round {t.round}, table {t.table} was replayed."
            for game_id, t in rewound.items()
        ],
        "Stray files, which are no part of it and were not checked": findings.strays,
        "Proven": [f"- {claim}" for claim in proven],
        "Not proven": [f"- {claim}" for claim in unproven],
    }
    counts = f"rounds: {len(state.rounds)}, games: {len(findings.games)}, rulings: {len(rulings)}"
    lines = [f"{verdict.name}: {tournament.name} ({state.id}), {progress(tournament)}; {counts}."]
    if findings.games and findings.games[0].sound:
        lines[0] += f" Its cards are {cards_of(findings.games[0])}."
    lines[0] += f" It is signed by key {findings.key.id}, {whose}."
    for heading, body in sections.items():
        if body:
            lines += [f"  {heading}:", *(f"    {line}" for line in body)]
    game_ids = [game.game_id for game in findings.games]
    return ArchiveReport(fields, list(map(printable, lines)), game_ids, findings.games)


def _claims(findings: Findings, *, pinned: bool) -> tuple[list[str], list[str]]:
    key = findings.key
    proven = [
        f"Key {key.id} signed the stream, with the names and reasons shown.",
        "Every round is what the recorded seed gives, and the standings follow from the results.",
        "Every result is that of a sound game with the paired players, or is a ruling above.",
    ]
    unproven = [
        "That the server drew the pairing seed at random, or that no ruling came later.",
        "That nobody chose the dice. For that, a player verifies their game with their receipts.",
    ]
    counted = [game for game in findings.games if game.game_id in findings.state.counted]
    unproven += (
        f"That nobody saw a roll early in game {game.game_id}, which a restore rewound."
        for game in counted
        if game.restored
    )
    if not pinned:
        unproven.append("That the key is the server's. Pin it with --key.")
        others = {game.key.id for game in findings.games if game.key and game.key != key}
        if others:
            unproven.append(f"That other keys that sealed games are: {', '.join(sorted(others))}.")
    return proven, unproven
