"""What a player keeps of a game, to hold the server to."""

import json
from base64 import b64decode
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import msgspec
from google.protobuf.json_format import ParseDict, ParseError

from brewhouse.client.fairness.checked_log import CheckedLog
from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.v1.log_pb2 import Receipt

_FORMAT_VERSION = 1
_MOST_SEATS = 4


class Progress(msgspec.Struct, rename="camel"):
    """How far this device has come with a game."""

    format_version: int = _FORMAT_VERSION
    entropy: bytes = b""
    seed_commitment: bytes = b""
    revealed: bool = False
    """Whether the entropy may have left this device."""
    version: int = 0
    hash: bytes = b""
    restores: frozenset[bytes] = frozenset()
    """As in `CheckedLog`, up to `version`."""
    requests: dict[str, list[bytes]] = {}
    """The actions that were sent and are not yet in the log, by their request's digest."""
    resigned: bool = False


@dataclass
class Proof:
    """`stem` starts the names of its files. With none, it is kept only in memory."""

    stem: Path | None
    progress: Progress = field(default_factory=Progress)
    receipts: list[KeptReceipt] = field(default_factory=list)
    undone: list[KeptReceipt] = field(default_factory=list)
    """Those of a history that a restore has undone."""

    @property
    def file(self) -> Path | None:
        """Its receipts, for `brewhouse verify --receipt`."""
        return self._named("receipts.jsonl")

    def load(self) -> None:
        try:
            self.receipts = list(map(_receipt, read_file(self.file).splitlines()))
            self.undone = list(map(_receipt, read_file(self._undone_file).splitlines()))
            self.progress = msgspec.json.decode(
                read_file(self._named("progress.json")) or "{}", type=Progress
            )
        except (ValueError, LookupError, TypeError, ParseError, msgspec.MsgspecError) as error:
            raise BrewhouseError(f"The files {self.stem}.* are damaged. Move them away.") from error
        if self.progress.format_version > _FORMAT_VERSION:
            raise BrewhouseError(f"A later release wrote {self.stem}.progress.json. Upgrade.")

    def save_progress(self) -> None:
        if self.stem:
            write_file(self._named("progress.json"), msgspec.json.encode(self.progress).decode())

    def save_head(self, log: CheckedLog) -> None:
        progress = self.progress
        progress.version, progress.hash, progress.restores = log.version, log.hash, log.restores
        self.save_progress()

    def save_receipts(self, receipts: list[KeptReceipt]) -> None:
        self.receipts = receipts
        write_file(self.file, "".join(kept.line() for kept in receipts))

    def put_by(self, lost: list[KeptReceipt]) -> None:
        """Keeps the receipts of a history that a restore has undone, apart from the others."""
        file = self._undone_file
        self.undone += lost
        write_file(file, read_file(file) + "".join(kept.line() for kept in lost))
        self.save_receipts([kept for kept in self.receipts if kept not in lost])

    @property
    def _undone_file(self) -> Path | None:
        return self._named("before-restore.receipts.jsonl")

    def _named(self, ending: str) -> Path | None:
        return self.stem and self.stem.with_name(f"{self.stem.name}.{ending}")


class Proofs:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._in_memory: dict[str, list[Proof]] = {}

    def of(self, game_id: str) -> list[Proof]:
        """By seat, since two people at one machine can sit in the same game."""
        if self._folder is None:
            return self._in_memory.setdefault(game_id, [Proof(None) for _ in range(_MOST_SEATS)])
        name = quote(game_id, safe="")
        proofs = [Proof(self._folder / f"{name}.seat-{n + 1}") for n in range(_MOST_SEATS)]
        for proof in proofs:
            proof.load()
        return proofs

    def release(self, game_id: str) -> None:
        """The game is over, and its session has all that memory held of it."""
        self._in_memory.pop(game_id, None)


def read_file(file: Path | None) -> str:
    try:
        return file.read_text("utf-8-sig", "replace") if file else ""
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror}.") from error


def write_file(file: Path | None, text: str) -> None:
    if file is None:
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write(text.encode())
    except OSError as error:
        raise BrewhouseError(f"Can't write {file}: {error.strerror}.") from error


def _receipt(line: str) -> KeptReceipt:
    fields = json.loads(line)
    entropy, commitment = (b64decode(fields.get(one, "")) for one in ("entropy", "seedCommitment"))
    receipt = ParseDict(fields["receipt"], Receipt())
    return KeptReceipt(receipt, entropy, commitment, bool(fields.get("late")))
