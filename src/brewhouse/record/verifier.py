"""Checks a record offline, entry by entry, and stops at the first thing that is wrong."""

from collections.abc import Iterable
from hashlib import sha256

from brewhouse import rules
from brewhouse.game.built_in import is_not_the_built_in
from brewhouse.game.chain import GENESIS, SEED_BYTES, chain_hash, commit_to
from brewhouse.game.encoding import ambiguity_in
from brewhouse.game.errors import BrokenLogError, UnknownLogError
from brewhouse.game.game import Game, creation_of
from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.game.signing import (
    has_small_order,
    is_among,
    receipt_is_signed,
    seal_is_signed,
    vouched_for,
)
from brewhouse.record.claims import Claims
from brewhouse.record.differences import shortened
from brewhouse.record.errors import (
    DamageError,
    FaultError,
    NotARecordError,
    UnknownKeyError,
    UnmatchedReceiptError,
)
from brewhouse.record.reader import Record, Source, read_records
from brewhouse.record.report import Report, Verdict
from brewhouse.record.rerun import rerun, rerun_opening
from brewhouse.v1.log_pb2 import Entry, PublicKey, Receipt, Signature

ASK_FOR_KEYS = (
    "Pin the server's current list of keys: if that lacks it too, it is not the server's."
)
UNMATCHED_COMMITMENT = (
    "You joined with this game's commitment, but your receipt for that names another game."
)

_SANDBOX_SEED_BYTES = range(1, 65)


def verify(
    source: Source,
    *,
    keys: Iterable[PublicKey] = (),
    receipts: Iterable[Receipt | KeptReceipt] = (),
) -> Report:
    """The report on a path, bytes or a stream that holds one record; see `verify_record`."""
    records = read_records(source)
    record = next(records)
    if next(records, None):
        raise NotARecordError("It holds more than the one record that was expected.")
    return verify_alone(record, keys=keys, receipts=receipts)


def verify_alone(
    record: Record, *, keys: Iterable[PublicKey], receipts: Iterable[Receipt | KeptReceipt]
) -> Report:
    """As `verify_record`, where no other record can account for a receipt with this commitment."""
    audit = _Audit(record, list(keys), kept := _kept(receipts))
    elsewhere = {one.seed_commitment for one in kept if one.receipt.game_id != record.game_id}
    create = record.entries[0].content.create if record.entries else None
    if create and not create.sandbox and create.seed_commitment in elsewhere - {b""}:
        audit.doubts.append(UnmatchedReceiptError(UNMATCHED_COMMITMENT))
    return audit.report()


def verify_record(
    record: Record,
    *,
    keys: Iterable[PublicKey] = (),
    receipts: Iterable[Receipt | KeptReceipt] = (),
) -> Report:
    """The report on a record, which is sound only if sealed by one of `keys`, if any are given,
    or by a later key that they vouch for.

    Receipts for other games are ignored. Raises `NotARecordError` if only a later release could
    judge the game.
    """
    return _Audit(record, list(keys), _kept(receipts)).report()


def _kept(receipts: Iterable[Receipt | KeptReceipt]) -> list[KeptReceipt]:
    return [each if isinstance(each, KeptReceipt) else KeptReceipt(each) for each in receipts]


def ruleset_of(record: Record) -> rules.Ruleset:
    """The record's cards, if they are those that its first entry names."""
    if sha256(record.ruleset_content).digest() != record.entries[0].content.create.ruleset_hash:
        raise FaultError("The header's ruleset is not the one that the game was made with.")
    try:
        return rules.ruleset_from_content(record.ruleset_content)
    except rules.RulesetError as error:
        raise DamageError(
            f"This release can't read the ruleset: {shortened(str(error))}"
        ) from error


class _Audit:
    def __init__(
        self, record: Record, pinned: list[PublicKey], receipts: list[KeptReceipt]
    ) -> None:
        self._record, self._pinned = record, pinned
        self._receipts = [kept for kept in receipts if kept.receipt.game_id == record.game_id]
        self._passed: Entry = Entry(hash=GENESIS)
        self._seed: bytes | None = None
        self._known_keys = [*pinned, *record.keys]
        seal = record.entries[-1].seal if record.entries else Signature()
        sealer = [key for key in record.keys if key.id == seal.key_id]
        # Anyone can add a key to the header, so being listed there makes none the server's.
        self._trusted_keys = vouched_for(pinned, record.keys) if pinned else sealer
        self.doubts: list[FaultError] = []
        """What could not be checked. It is told only if nothing turns out to be wrong."""

    def report(self) -> Report:
        record = self._record
        try:
            game = self._check_entries()
            key = self._check_end(game)
            if self.doubts:
                raise self.doubts[0]
        except FaultError as fault:
            passed = self._passed
            return Report(
                fault.verdict,
                record.game_id,
                passed.version,
                passed.hash,
                create=record.entries[0].content.create if passed.version else None,
                problem=str(fault),
                bad_version=fault.version,
                create_time_ms=record.entries[0].content.time_ms if passed.version else 0,
            )
        ruleset = game.state.ruleset
        names = game.create.settings.ruleset, ruleset.name
        claims = Claims(game, record.entries, self._receipts, key, bool(self._pinned))
        return Report(
            Verdict.SOUND if key else Verdict.UNFINISHED,
            record.game_id,
            self._passed.version,
            self._passed.hash,
            create=game.create,
            result=game.result,
            key=key,
            restored=game.restored,
            correction=record.correction,
            time_called=game.state.time_called,
            create_time_ms=game.create_time_ms,
            ruleset_name=ruleset.name,
            not_the_built_in=next((n for n in names if is_not_the_built_in(n, ruleset.hash)), ""),
            chance=claims.chance,
            proven=claims.proven,
            unproven=claims.unproven,
        )

    def _check_entries(self) -> Game:
        game, damage = None, self._record.damage
        for version, entry in enumerate(self._record.entries, 1):
            try:
                self._check_link(version, entry)
                if damage and damage.version == version:
                    raise damage
                if game is None:
                    game = self._open(entry)
                else:
                    self._play(game, entry)
                if ambiguity := ambiguity_in(entry.payload):
                    raise FaultError(ambiguity)
                self._check_seal(entry)
                self._check_receipts(entry)
            except FaultError as fault:
                fault.version = version
                raise
            except UnknownLogError as error:
                raise DamageError(f"{error} A later release may read it.", version) from error
            except BrokenLogError as error:
                raise FaultError(str(error), version) from error
            self._passed = entry
        if damage or game is None:
            raise damage or DamageError("The record has no entries.", 1)
        return game

    def _check_link(self, version: int, entry: Entry) -> None:
        if entry.version != version:
            raise FaultError(f"Entry {entry.version} stands where entry {version} should.")
        if entry.hash != chain_hash(self._passed.hash, entry.payload):
            raise FaultError(
                "The chain is broken: the hash is not that of the payload in this place."
            )

    def _open(self, entry: Entry) -> Game:
        record = self._record
        try:
            create = creation_of(entry.payload)
        except UnknownLogError as error:
            raise NotARecordError(f"{error} Upgrade Brewhouse to check this record.") from error
        if create.game_id != record.game_id:
            raise FaultError("The header names another game than the log does.")
        # With a false seed every draw would look wrong, and the blame would fall too early.
        if record.seed is not None and commit_to(record.seed) == create.seed_commitment:
            self._seed = record.seed
        return rerun_opening(entry, ruleset_of(record))

    def _play(self, game: Game, entry: Entry) -> None:
        content = entry.content
        if content.HasField("result"):
            if commit_to(content.result.seed) != game.create.seed_commitment:
                raise FaultError("The revealed seed is not the one that version 1 committed to.")
            self._seed = content.result.seed
            if len(self._seed) not in (
                _SANDBOX_SEED_BYTES if game.create.sandbox else [SEED_BYTES]
            ):
                raise FaultError(f"The seed has {len(self._seed)} bytes, and should have 32.")
        rerun(game, entry, self._seed)

    def _check_seal(self, entry: Entry) -> None:
        record, seal = self._record, entry.seal
        if not entry.content.HasField("result"):
            if entry.HasField("seal"):
                raise FaultError("It is sealed, though the game does not end here.")
        elif not entry.HasField("seal"):
            raise FaultError("The game ends here, but the server's seal is missing.")
        elif not is_among(self._known_keys, seal):
            self._doubt_key(seal, "which the record does not list", entry.version)
        elif is_among(filter(has_small_order, self._known_keys), seal):
            raise FaultError("It is sealed by a key of small order, which anyone can sign with.")
        elif not seal_is_signed(self._known_keys, seal, record.game_id, entry.version, entry.hash):
            raise FaultError("The seal is not its key's signature of this log.")
        elif is_among((key for key in self._pinned if key.revoked), seal):
            sentence = f"It is sealed by key {seal.key_id}, which the server has revoked."
            self.doubts.append(UnknownKeyError(sentence, entry.version))
        elif not is_among(self._trusted_keys, seal):
            self._doubt_key(seal, "which is not one that you pinned", entry.version)

    def _doubt_key(self, seal: Signature, why: str, version: int) -> None:
        sentence = f"It is sealed by key {shortened(seal.key_id)}, {why}. {ASK_FOR_KEYS}"
        self.doubts.append(UnknownKeyError(sentence, version))

    def _check_receipts(self, entry: Entry) -> None:
        for kept in self._receipts:
            if kept.receipt.version == entry.version:
                self._weigh(kept.receipt, self._conflict(kept, entry), entry.version)

    def _conflict(self, kept: KeptReceipt, entry: Entry) -> str:
        entries = self._record.entries
        if kept.receipt.hash != entry.hash:
            return self._rewritten(
                "The server signed your receipt for another history: "
                "this entry, or one before it, has been changed since."
            )
        is_logged = any(each.content.join.entropy == kept.entropy for each in entries)
        if kept.entropy and entry.content.HasField("join") and not is_logged:
            return "The entropy in the log is not the entropy that you sent."
        if kept.seed_commitment not in (b"", entries[0].content.create.seed_commitment):
            return "The commitment in the log is not the one that you were shown."
        return ""

    def _rewritten(self, sentence: str) -> str:
        if any(entry.content.HasField("mark_restore") for entry in self._record.entries):
            sentence += " The log says that it was restored from a backup, which can do this."
        return sentence

    def _weigh(self, receipt: Receipt, conflict: str, version: int) -> None:
        """A conflict is the server's fault only if a key that is known to be its own signed."""
        whose, signature = f"The receipt for version {receipt.version}", receipt.signature
        is_listed = is_among(self._known_keys, signature)
        if is_listed and not receipt_is_signed(self._known_keys, receipt):
            self.doubts.append(DamageError(f"{whose} is damaged: its signature does not match."))
        elif conflict and is_among(self._trusted_keys, signature):
            raise FaultError(conflict, version)
        elif conflict:
            sentence = (
                f"{whose} does not match the record, but it is signed by key "
                f"{shortened(signature.key_id)}, which nothing shows to be the server's."
            )
            self.doubts.append(UnmatchedReceiptError(sentence))
        elif not is_listed:
            sentence = f"{whose} is signed by no key that the record lists or that you pinned."
            self.doubts.append(UnknownKeyError(f"{sentence} {ASK_FOR_KEYS}"))

    def _check_end(self, game: Game) -> PublicKey | None:
        if game.result is None:
            return None
        for kept in self._receipts:
            if (version := kept.receipt.version) > game.version:
                sentence = f"The game ends here, but your receipt is for version {version}."
                self._weigh(kept.receipt, self._rewritten(sentence), game.version)
        return next((key for key in self._known_keys if key.id == self._passed.seal.key_id), None)
