"""What a player keeps of a game, to hold the server to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import msgspec
from filelock import FileLock
from google.protobuf.json_format import ParseError

from brewhouse.client.fairness.checked_log import CheckedLog
from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse.game.kept_receipt import KeptReceipt

_FORMAT_VERSION = 1
_MOST_SEATS = 4
_LOCK_SECONDS = 10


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
    """`stem` starts the names of its files. With none, it is kept only in memory.

    Another process may sit in the same seat, so a save keeps what that has added to the files.
    """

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
        self.receipts, self.undone = map(self._read_receipts, (self.file, self._undone_file))
        self.progress = self._read_progress()

    def is_revealed(self) -> bool:
        """Whether any process may have sent the entropy by now."""
        return self.progress.revealed or self._read_progress().revealed

    def save_progress(self) -> None:
        """The entropy that was saved first becomes this process's too, since it may be pledged."""
        if (file := self._named("progress.json")) is None:
            return
        progress = self.progress
        with changing(file):
            saved = self._read_progress()
            if saved.entropy:
                progress.entropy, progress.seed_commitment = saved.entropy, saved.seed_commitment
            progress.revealed |= saved.revealed
            progress.resigned |= saved.resigned
            write_file(file, msgspec.json.encode(progress).decode())

    def save_head(self, log: CheckedLog) -> None:
        progress = self.progress
        progress.version, progress.hash, progress.restores = log.version, log.hash, log.restores
        self.save_progress()

    def save_receipts(self, receipts: list[KeptReceipt]) -> None:
        known, self.receipts = self.receipts + receipts, receipts
        with changing(self.file):
            others = [kept for kept in self._read_receipts(self.file) if kept not in known]
            write_file(self.file, "".join(kept.line() for kept in others + receipts))

    def put_by(self, lost: list[KeptReceipt]) -> None:
        """Keeps the receipts of a history that a restore has undone, apart from the others."""
        self.undone += lost
        with changing(file := self._undone_file):
            write_file(file, read_file(file) + "".join(kept.line() for kept in lost))
        self.save_receipts([kept for kept in self.receipts if kept not in lost])

    def _read_receipts(self, file: Path | None) -> list[KeptReceipt]:
        with self._expecting_no_damage():
            return list(map(KeptReceipt.from_line, read_file(file).splitlines()))

    def _read_progress(self) -> Progress:
        with self._expecting_no_damage():
            text = read_file(self._named("progress.json"))
            progress = msgspec.json.decode(text or "{}", type=Progress)
        if progress.format_version > _FORMAT_VERSION:
            raise BrewhouseError(f"A later release wrote {self.stem}.progress.json. Upgrade.")
        return progress

    @contextmanager
    def _expecting_no_damage(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, ParseError, msgspec.MsgspecError) as error:
            raise BrewhouseError(f"The files {self.stem}.* are damaged. Move them away.") from error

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


@contextmanager
def changing(file: Path | None) -> Iterator[None]:
    """Goes around `write_file`, and keeps other processes from the file's folder meanwhile."""
    if file is None:
        yield
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_name(".brewhouse.lock"), timeout=_LOCK_SECONDS):
            yield
    except OSError as error:
        why = error.strerror or "another process is stuck on its folder"
        raise BrewhouseError(f"Can't write {file}: {why}.") from error


def write_file(file: Path | None, text: str) -> None:
    if file:
        with replacing(file) as draft:
            draft.write(text.encode())
