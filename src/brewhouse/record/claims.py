"""Says what a record that passed every check proves, and what it does not."""

from base64 import b64encode
from collections.abc import Sequence

from brewhouse.game.game import Game
from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.game.seats import Seat
from brewhouse.record.report import Chance
from brewhouse.v1.log_pb2 import Entry, PublicKey


class Claims:
    """Two lists of sentences. `key` sealed the record, and is None if the game is unfinished."""

    def __init__(
        self,
        game: Game,
        entries: Sequence[Entry],
        receipts: Sequence[KeptReceipt],
        key: PublicKey | None,
        pinned: bool,
    ) -> None:
        self.chance = Chance.RESTORED if game.restored else Chance.UNPROVEN
        self.proven: list[str] = []
        self.unproven: list[str] = []
        self._game, self._entries = game, entries
        self._receipts = [kept for kept in receipts if kept.receipt.version <= game.version]
        if key is None:
            self._of_unfinished_game()
        else:
            self._of_seal(key, pinned)
        self._of_history()
        if key is not None and game.state.round and (game.create.sandbox or not game.restored):
            self._of_chance()
        if game.first_seat is not None:
            self.unproven.append(
                f"That Seat {game.first_seat + 1} was due to start. Its tournament's log shows it."
            )
        if credited_ms := sum(entry.content.credited_ms for entry in entries):
            self.unproven.append(
                f"That the service was down for the {credited_ms / 1000:.1f} s that it credited."
            )
        if game.restored:
            self.unproven.append(
                "That nobody chose a roll or saw one early: the game was rewound to a backup, "
                "and is unrated."
            )

    def _of_unfinished_game(self) -> None:
        self.proven.append(
            "The entries form one chain, and their actions and clocks obey the rules."
        )
        self.unproven.append("That a server wrote it: a game is signed only when it ends.")
        self.unproven.append("Any roll or card: the seed is secret until the game ends.")

    def _of_seal(self, key: PublicKey, pinned: bool) -> None:
        self.proven.append("Every action, event, clock and score follows the rules.")
        self.proven.append("Every draw follows from the committed seed and the logged entropy.")
        if pinned:
            self.proven.append(
                f"The whole log is signed by key {key.id}, which you pinned or kept, or which such "
                "a key vouches for."
            )
        else:
            self.proven.append(f"The whole log is signed by key {key.id}, which the record names.")
            self.unproven.append(
                "That this key is the server's. Pin the server's published key to show it; "
                f"the record's is {b64encode(key.value).decode()}"
            )

    def _of_history(self) -> None:
        latest = max((kept.receipt.version for kept in self._receipts), default=0)
        if latest:
            self.proven.append(f"Nothing up to version {latest} has changed since your receipt.")
        if not latest:
            self.unproven.append(
                "That this is the game that the players saw: the key's holder could sign another "
                "legal one. A player's receipt would show it."
            )
        elif latest < self._game.version:
            self.unproven.append(f"That the moves after version {latest} are those that were made.")

    def _of_chance(self) -> None:
        if self._game.create.sandbox:
            self.unproven.append(
                "Any fairness: it is a sandbox game, whose seed a client can choose."
            )
            return
        sent = {kept.entropy for kept in self._receipts if kept.entropy and kept.seed_commitment}
        entropies = [seat.entropy for seat in self._game.seats]
        # Entropy that two seats have was copied, and nothing shows by which.
        own = {entropy for entropy in sent if entropies.count(entropy) == 1}
        yours = [seat for seat in self._game.seats if seat.entropy in own]
        if not yours:
            self.unproven.append(
                "That nobody chose the dice or the cards. That takes a player's receipts, with the "
                "entropy and the commitment that they kept."
            )
        else:
            self._of_seat(max(yours, key=self._bound_head))
        self.unproven.append("That the operator told nobody the seed. No record can show that.")

    def _bound_head(self, own: Seat) -> int:
        """The version of a receipt from before its join, with every other seat bound; or 0."""
        others = [seat for seat in self._game.seats if seat is not own]
        first = max(1, *map(_bound_at, others))
        versions = (kept.receipt.version for kept in self._receipts if not kept.late)
        return min((each for each in versions if first <= each < own.join_version), default=0)

    def _of_seat(self, own: Seat) -> None:
        seats = self._game.seats
        name = f"Seat {seats.index(own) + 1}"
        if not (head := self._bound_head(own)):
            self.proven.append(
                f"On your word for the entropy and the commitment that you kept, the seed was "
                f"fixed before {name}'s entropy was known."
            )
            self.unproven.append(
                "That no other player picked their entropy with the operator's help. That takes a "
                "receipt from before you joined, for a version at which theirs was fixed."
            )
            return
        fixed = (
            f"On your word that {name}'s entropy is yours, and was secret until you held the "
            f"receipt for version {head}, the seed and all other entropy were fixed before it."
        )
        stayed_away = [
            f"Seat {number}"
            for number, seat in enumerate(seats, 1)
            if seat.pledge and not seat.join_version
        ]
        if stayed_away:
            self.proven.append(fixed)
            self.unproven.append(
                f"That nobody chose the dice: {' and '.join(stayed_away)} pledged and never "
                f"joined, which could have picked one of {2 ** len(stayed_away)} deals."
            )
        else:
            self.chance = Chance.PROVEN
            self.proven.append(f"Nobody chose the dice or the cards. {fixed}")


def _bound_at(seat: Seat) -> int:
    versions = (seat.pledge_version, seat.join_version, seat.departure_version)
    return min(filter(None, versions), default=0)
