"""Says what a record that passed every check proves, and what it does not."""

from base64 import b64encode
from collections.abc import Sequence

from brewhouse.game.game import Game
from brewhouse.record.receipts import KeptReceipt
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
        self.proven: list[str] = []
        self.unproven: list[str] = []
        self._game, self._entries = game, entries
        self._receipts = [kept for kept in receipts if kept.receipt.version <= game.version]
        if key is None:
            self._of_unfinished_game()
        else:
            self._of_seal(key, pinned)
        self._of_history()
        if key is not None and game.state.round:
            self._of_chance()
        if credited_ms := sum(entry.content.credited_ms for entry in entries):
            self.unproven.append(
                f"That the service was down for the {credited_ms / 1000:.1f} s that it credited."
            )
        if game.restored:
            self.unproven.append(
                "That nobody saw a roll early: the game was rewound to a backup, and is unrated."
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
            self.proven.append(f"The whole log is signed by key {key.id}, which you pinned.")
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
        joins = {seat.join_version for seat in self._game.seats}
        joining = [kept for kept in self._receipts if kept.receipt.version in joins]
        if self._game.create.sandbox:
            self.unproven.append(
                "Any fairness: it is a sandbox game, whose seed a client can choose."
            )
            return
        if not joining:
            self.unproven.append("That the server chose no roll. That takes a receipt for joining.")
        else:
            self._of_join(max(joining, key=lambda kept: (kept.receipt.version, kept.entropy)))
        self.unproven.append("That the operator told nobody the seed. No record can show that.")

    def _of_join(self, kept: KeptReceipt) -> None:
        version = kept.receipt.version
        content = self._entries[version - 1].content
        if not (content.join.seed_commitment or kept.seed_commitment):
            self.unproven.append(
                f"That the server chose no roll: the join at version {version} names no "
                "commitment, so the seed may have been picked after the entropy was known."
            )
            return
        claim = f"The seed was fixed before Seat {content.seat + 1}'s entropy was known"
        if kept.entropy and kept.seed_commitment:
            self.proven.append(f"{claim}, so the server alone could choose no roll.")
        else:
            self.proven.append(
                f"{claim}, so the server alone could choose no roll, provided that version "
                f"{version} holds the commitment and the entropy that you sent "
                f"({b64encode(content.join.entropy).decode()})."
            )
        if any(seat.join_version > version for seat in self._game.seats):
            self.unproven.append(
                "That no player who joined after you picked their entropy with the operator's help."
            )
