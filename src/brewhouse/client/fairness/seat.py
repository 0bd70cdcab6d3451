"""Takes a seat so that nobody can choose the dice, and watches what is done in its name."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grpc import StatusCode

from brewhouse.client.errors import CallError
from brewhouse.client.fairness.keyring import Keyring
from brewhouse.client.fairness.proof import Proof, Proofs
from brewhouse.client.fairness.questions import Ask, Question, Topic, say_no
from brewhouse.client.fairness.terms import differences
from brewhouse.client.fairness.witness import Sighting, Witness
from brewhouse.client.services import Services
from brewhouse.game.chain import FIRST_FORMAT_WITH_PLEDGES, pledge_of, request_digest
from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.game.seats import Seat, others_are_bound
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.log_pb2 import ACTOR_PLAYER, Entry

_ENTROPY_BYTES = 32
# The log has moved on, and its next entry will say how.
_OVERTAKEN = {"GAME_OVER", "SEAT_LEFT", "ALREADY_PLEDGED", "ALREADY_JOINED", "PLEDGE_NOT_OPENED"}


@dataclass(frozen=True)
class Wishes:
    """As `Client.play` describes them."""

    entropy: bytes | None = None
    pledge: bool | None = None
    chosen: GameSettings | None = None
    seat_count: int | None = None
    ask: Ask = say_no


class CheckedSeat:
    def __init__(
        self, services: Services, keyring: Keyring, proofs: Proofs, player_id: str, wishes: Wishes
    ) -> None:
        self.is_taken = False
        """Whether all is done that can be, until another seat or device does something."""
        self.entropy = b""
        self.made_elsewhere: list[int] = []
        self._services, self._calls = services, services.game
        self._keyring, self._proofs = keyring, proofs
        self._player_id, self._wishes = player_id, wishes
        self._expected: list[bytes] = []

    @property
    def proof(self) -> Proof:
        return self.witness.proof

    @property
    def alarm(self) -> CallError | None:
        return self.witness.alarm

    @property
    def is_pledged_elsewhere(self) -> bool:
        own = self._own
        return own.awaited and own.pledge not in (b"", self._pledge)

    async def begin(self, first_view: Game) -> None:
        if not first_view.HasField("your_seat"):
            sentence = "You have no seat in this game."
            raise CallError(StatusCode.PERMISSION_DENIED, sentence, "NOT_SEATED")
        await self._keyring.kept()
        self._first_view, self._number = first_view, first_view.your_seat
        proofs, ask = self._proofs.of(first_view.id), self._wishes.ask
        self.witness = Witness(
            self._services, self._keyring, ask, first_view.id, proofs[self._number]
        )
        # Another seat's too, or a server could escape its receipts by reseating the player.
        for proof in proofs:
            self.witness.recall(proof)
        kept = (kept.receipt.version for kept in self.proof.receipts)
        self._known_up_to = max(self.proof.progress.version, *kept, 0)
        self.saw(first_view)

    def saw(self, view: Game) -> None:
        self.witness.note(Sighting(view.version, view.hash))

    def intend(self, request_id: str, actions: Sequence[Action]) -> None:
        chosen = [action.SerializeToString() for action in actions]
        self.proof.progress.requests[request_digest(request_id).hex()] = chosen
        self.proof.save_progress()

    def intend_to_resign(self) -> None:
        self.proof.progress.resigned = True
        self.proof.save_progress()

    def start_again(self) -> None:
        self._known_up_to = max(self._known_up_to, self.witness.log.version)
        self._expected, self.made_elsewhere = [], []
        self.witness.start_again()

    async def take_entry(self, entry: Entry) -> None:
        await self.witness.take(entry)
        if entry.version == 1:
            await self._check_opening()
        content, progress = entry.content, self.proof.progress
        if content.actor != ACTOR_PLAYER or content.seat != self._number:
            return
        match content.WhichOneof("command"):
            case "action":
                if digest := content.request_digest.hex():
                    self._expected = progress.requests.pop(digest, [])
                is_ours = bool(self._expected)
                if is_ours and Action.FromString(self._expected.pop(0)) != content.action:
                    await self.witness.changed_at(entry.version)
            case "pledge":
                is_ours = content.pledge.value == self._pledge
            case "join":
                is_ours = content.join.entropy == progress.entropy
            case _:
                is_ours = progress.resigned
        if not is_ours and entry.version > self._known_up_to:
            self.made_elsewhere.append(entry.version)

    async def take_view(self, view: Game, *, is_first: bool) -> None:
        """The stream has caught up, and if `is_first`, for the first time since it was opened."""
        witness = self.witness
        self.saw(view)
        await witness.check(is_whole=is_first or witness.log.is_over)
        log = witness.log
        if witness.is_level:
            self.proof.save_head(log)
        if self._own.join_version:
            await self._keep_joining_receipt()
        elif self._own.awaited and not log.is_over and not self.is_pledged_elsewhere:
            await self._go_on_joining()
        else:
            self.is_taken = True
        if log.is_over:
            self._proofs.release(log.game_id)

    async def keep_latest_receipt(self) -> KeptReceipt | None:
        """None if a restore has just lost the log's head."""
        if not (receipt := await self.witness.receipt_for(self.witness.log.version)):
            return None
        latest, joined_at = KeptReceipt(receipt), self._own.join_version
        # One from before the join would pass for one from before the entropy was sent.
        if joined_at or not self.proof.is_revealed():
            held = self.proof.receipts
            lasting = [kept for kept in held if kept.receipt.version <= joined_at]
            if all(kept.receipt.version < receipt.version for kept in held):
                self.proof.save_receipts([*lasting, latest])
        return latest

    @property
    def joining_receipt(self) -> KeptReceipt | None:
        version = self._own.join_version if self.witness.log.seats else 0
        return next((kept for kept in self.proof.receipts if kept.receipt.version == version), None)

    @property
    def _own(self) -> Seat:
        return self.witness.log.seats[self._number]

    @property
    def _pledge(self) -> bytes:
        return pledge_of(self._first_view.id, self._number, self.proof.progress.entropy)

    async def _check_opening(self) -> None:
        log, shown = self.witness.log, self._first_view
        commitments = {log.create.seed_commitment, shown.seed_commitment}
        commitments.add(self.proof.progress.seed_commitment or shown.seed_commitment)
        own = [seat.player_id for seat in log.seats][self._number :][:1]
        if len(commitments) > 1 or not own or self._player_id not in ("", *own):
            await self.witness.changed_at(1)

    async def _keep_joining_receipt(self) -> None:
        progress, own = self.proof.progress, self._own
        is_ours = own.entropy == progress.entropy
        if not self.joining_receipt:
            if not (receipt := await self.witness.receipt_for(own.join_version)):
                return
            sent = (progress.entropy, progress.seed_commitment) if is_ours else ()
            self.proof.save_receipts([KeptReceipt(receipt, *sent), *self.proof.receipts])
        if not is_ours:
            self.entropy = b""
        self.is_taken = True

    async def _go_on_joining(self) -> None:
        log, progress = self.witness.log, self.proof.progress
        if not progress.entropy:
            await self._agree_to_terms()
            # A pledge that can't be opened would cost the player their seat.
            if (offered := self._wishes.entropy) is not None and not 16 <= len(offered) <= 64:
                sentence = "Entropy must be 16 to 64 random bytes."
                raise CallError(StatusCode.INVALID_ARGUMENT, sentence, "BAD_ENTROPY")
            progress.entropy = secrets.token_bytes(_ENTROPY_BYTES) if offered is None else offered
            progress.seed_commitment = log.create.seed_commitment
            self.proof.save_progress()
        self.entropy = progress.entropy
        try:
            if progress.revealed:
                await self._join()
            elif others_are_bound(log.seats, self._number):
                if receipt := await self.witness.receipt_for(log.version):
                    # If another process has just sent the entropy, this receipt proves nothing.
                    if not self.proof.is_revealed():
                        self.proof.save_receipts([*self.proof.receipts, KeptReceipt(receipt)])
                    await self._join()
            elif self._own.pledge:
                self.is_taken = True
            elif await self._should_pledge():
                reply = await self._calls.pledge_entropy(game_id=log.game_id, pledge=self._pledge)
                await self.witness.note_receipt(reply.receipt)
            else:
                await self._join()
        except CallError as error:
            if error.reason not in _OVERTAKEN:
                raise

    async def _join(self) -> None:
        progress = self.proof.progress
        progress.revealed = True
        self.proof.save_progress()
        reply = await self._calls.join_game(
            game_id=self.witness.log.game_id,
            entropy=progress.entropy,
            seed_commitment=progress.seed_commitment,
        )
        await self.witness.note_receipt(reply.receipt)
        if reply.game.seed_commitment != progress.seed_commitment:
            await self.witness.changed_at(1, reply.receipt)

    async def _agree_to_terms(self) -> None:
        wishes = self._wishes
        if wishes.chosen is None:
            return
        if found := differences(self.witness.log.create, wishes.chosen, wishes.seat_count):
            problem = f"This is not the game that you chose: it has {', and '.join(found)}."
            await self._require(Topic.OTHER_TERMS, problem, "Join it all the same?")

    async def _should_pledge(self) -> bool:
        create, wishes = self.witness.log.create, self._wishes
        if wishes.pledge is None and not create.settings.time_control.HasField("live"):
            sentence = (
                "To be able to prove that nobody chose the dice, you must come back on this device "
                "once the others have joined. Do you want that?"
            )
            answer = await wishes.ask(Question(Topic.PLEDGE, sentence))
            self._wishes = wishes = replace(wishes, pledge=answer)
        if wishes.pledge is False:
            return False
        if create.format_version < FIRST_FORMAT_WITH_PLEDGES:
            problem = "This game takes no pledge, so nothing could prove its dice fair."
            await self._require(Topic.NO_PLEDGES, problem, "Join it all the same?")
            return False
        return True

    async def _require(self, topic: Topic, problem: str, question: str) -> None:
        if not await self._wishes.ask(Question(topic, f"{problem} {question}")):
            raise CallError(StatusCode.FAILED_PRECONDITION, problem, topic.name)
