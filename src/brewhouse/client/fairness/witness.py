"""Holds a server to one history of a game.

Whatever the server has said of the log is a sighting. One that the log does not bear out may be a
race, a restore or a lie, and a fresh copy of the whole log tells which.
"""

from contextlib import suppress
from typing import NamedTuple, NoReturn

from grpc import StatusCode

from brewhouse.client.errors import CallError
from brewhouse.client.fairness.checked_log import CheckedLog
from brewhouse.client.fairness.keyring import Keyring
from brewhouse.client.fairness.proof import Proof
from brewhouse.client.fairness.questions import Ask
from brewhouse.client.services import Services
from brewhouse.game.errors import BrokenLogError
from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.game.signing import is_among, receipt_is_signed, seal_is_signed
from brewhouse.v1.log_pb2 import Entry, Receipt, Signature


class Sighting(NamedTuple):
    version: int
    hash: bytes
    restores: frozenset[bytes] = frozenset()
    """Those that were known then, and so can't excuse its loss."""
    receipt: Receipt | None = None


class Witness:
    def __init__(
        self, services: Services, keyring: Keyring, ask: Ask, game_id: str, proof: Proof
    ) -> None:
        self.log = CheckedLog(game_id)
        self.proof = proof
        self.alarm: CallError | None = None
        self._calls = services.game
        self._keyring = keyring
        self._ask = ask
        self._unsettled: list[Sighting] = []
        self._earlier = self.log

    @property
    def is_level(self) -> bool:
        """Whether the log has all that has been seen of it."""
        self._unsettled = [one for one in self._unsettled if not self.log.has(*one[:2])]
        return not self._unsettled

    def recall(self, proof: Proof) -> None:
        """Takes in what this device kept on an earlier visit."""
        restores = proof.progress.restores
        self.note(Sighting(proof.progress.version, proof.progress.hash, restores))
        for kept in proof.receipts:
            self.note(Sighting(kept.receipt.version, kept.receipt.hash, restores))

    def note(self, sighting: Sighting) -> None:
        if sighting.version and sighting.hash:
            self._unsettled.append(sighting)

    async def take(self, entry: Entry) -> None:
        await self._add(self.log, entry)
        if self.log.is_over:
            keys = await self._keyring.kept_for(entry.seal, self._ask)
            if not seal_is_signed(keys, entry.seal, self.log.game_id, entry.version, entry.hash):
                await self._unsigned(entry.seal, "The game's last entry")

    def start_again(self) -> None:
        self.note(Sighting(self.log.version, self.log.hash, self.log.restores))
        self._earlier, self.log = self.log, CheckedLog(self.log.game_id)

    async def check(self, *, is_whole: bool) -> None:
        """`is_whole` means that the server has just said that the log has no more."""
        if self.alarm:
            raise self.alarm
        if not self.is_level and (
            is_whole or min(one.version for one in self._unsettled) <= self.log.version
        ):
            await self._judge()
            if self.log.is_over and not self.log.restores and not self.is_level:
                self.sound_alarm("The server said that it had restored this game, but has not.")

    async def receipt_for(self, version: int) -> Receipt | None:
        """For an entry of the log. None if a restore has just lost it."""
        ours = Sighting(version, self.log.hashes[version - 1], self.log.restores)
        if receipt := await self._fetch_receipt(version):
            await self.note_receipt(receipt)
            if (receipt.version, receipt.hash) == ours[:2]:
                return receipt
        await self._judge(ours)
        return None

    async def note_receipt(self, receipt: Receipt) -> None:
        if receipt.game_id != self.log.game_id:
            self.sound_alarm("The server gave a receipt for another game.", receipt)
        keys = await self._keyring.kept_for(receipt.signature, self._ask)
        if not receipt_is_signed(keys, receipt):
            await self._unsigned(receipt.signature, "A receipt")
        self.note(Sighting(receipt.version, receipt.hash, receipt=receipt))

    async def changed_at(self, version: int, *evidence: Receipt | None) -> NoReturn:
        with suppress(CallError):
            evidence += (await self._fetch_receipt(version),)
        self.sound_alarm(f"The server changed this game at version {version}.", *evidence)

    def sound_alarm(
        self, sentence: str, *evidence: Receipt | None, reason: str = "GAME_CHANGED"
    ) -> NoReturn:
        """Every receipt stays, and those that are at odds with them are added."""
        proof = self.proof
        held = [kept.receipt for kept in proof.receipts]
        if reason == "GAME_CHANGED":
            evidence += tuple(kept.receipt for kept in proof.undone)
        if added := [KeptReceipt(one, late=True) for one in evidence if one and one not in held]:
            proof.save_receipts(proof.receipts + added)
        if proof.file and proof.receipts:
            sentence += f" Your proof is in {proof.file}."
        self.alarm = CallError(StatusCode.DATA_LOSS, sentence, reason)
        raise self.alarm

    async def _judge(self, *more: Sighting) -> None:
        head = Sighting(self.log.version, self.log.hash, self.log.restores)
        sightings = [*self._unsettled, *more, head]
        fresh = await self._fetch_log()
        self._unsettled = [one for one in self._unsettled if one not in sightings]
        lost = [one for one in sightings if not fresh.has(*one[:2])]
        if lies := [one for one in lost if one.version == 1 or fresh.restores <= one.restores]:
            version = min(one.version for one in lies)
            for old in (self._earlier, self.log):
                differing = (n for n, head in enumerate(old.hashes, 1) if not fresh.has(n, head))
                version = min(version, next(differing, version))
            await self.changed_at(version, *(one.receipt for one in lies))
        if lost:
            # So that a later visit, too, holds the server to the restore that excused it.
            self.proof.save_head(fresh)
        receipts = self.proof.receipts
        if undone := [k for k in receipts if not fresh.has(k.receipt.version, k.receipt.hash)]:
            if not fresh.restores:
                await self.changed_at(min(kept.receipt.version for kept in undone))
            self.proof.put_by(undone)
        # The stream must still come to agree with the copy.
        self.note(Sighting(fresh.version, fresh.hash, fresh.restores))

    async def _fetch_log(self) -> CheckedLog:
        log = CheckedLog(self.log.game_id)
        pages = self._calls.list_entries.pages(
            game_id=log.game_id, page_size=1000, include_payload=True
        )
        async for page in pages:
            for entry in page.entries:
                await self._add(log, entry)
        return log

    async def _add(self, log: CheckedLog, entry: Entry) -> None:
        try:
            log.add(entry)
        except BrokenLogError:
            await self.changed_at(log.version + 1)

    async def _fetch_receipt(self, version: int) -> Receipt | None:
        try:
            return (
                await self._calls.get_receipt(game_id=self.log.game_id, version=version)
            ).receipt
        except CallError as error:
            if error.reason != "NO_SUCH_VERSION":
                raise
            return None

    async def _unsigned(self, signature: Signature, what: str) -> NoReturn:
        if is_among(await self._keyring.kept(), signature):
            self.sound_alarm(f"{what} has a false signature.")
        self.sound_alarm(f"{what} is signed by a key that you don't trust.", reason="UNKNOWN_KEY")
