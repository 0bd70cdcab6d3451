"""A game's log as this client has worked it out from the payloads."""

from google.protobuf.message import DecodeError

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse.game.encoding import ambiguity_in
from brewhouse.game.errors import BrokenLogError
from brewhouse.game.seats import Seat, note_comings_and_goings, seats_for
from brewhouse.v1.log_pb2 import Create, Entry, EntryContent


class CheckedLog:
    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.hashes: list[bytes] = []
        self.create = Create()
        self.seats: list[Seat] = []
        self.restores: frozenset[bytes] = frozenset()
        """The hashes of the entries that mark a restore."""
        self.is_over = False
        self._is_dealt = False

    @property
    def version(self) -> int:
        return len(self.hashes)

    @property
    def hash(self) -> bytes:
        return self.hashes[-1] if self.hashes else GENESIS

    def has(self, version: int, head: bytes) -> bool:
        return self.hashes[version - 1 : version] == [head]

    def add(self, entry: Entry) -> None:
        """Raises BrokenLogError unless it is the next link. Its content becomes its payload's."""
        head = chain_hash(self.hash, entry.payload)
        try:
            content = EntryContent.FromString(entry.payload)
            if (entry.version, content.version, entry.hash) != (*[self.version + 1] * 2, head):
                raise BrokenLogError("It is not the next link of the chain.")
            if self.is_over or content.HasField("create") == bool(self.hashes):
                raise BrokenLogError("It is out of its place.")
            if not self.hashes:
                self.create, self.seats = content.create, seats_for(content.create.occupants)
            # Who is bound must read the same here as in any verifier.
            if not self._is_dealt and "twice" in (ambiguity := ambiguity_in(entry.payload)):
                raise BrokenLogError(ambiguity)
            note_comings_and_goings(self.seats, content)
        except (DecodeError, IndexError) as error:
            raise BrokenLogError("It can't be read.") from error
        if self.create.game_id != self.game_id:
            raise BrokenLogError("It is another game's.")
        entry.content.CopyFrom(content)
        self.hashes.append(head)
        self.is_over, self._is_dealt = (
            content.HasField("result"),
            self._is_dealt or bool(content.events),
        )
        if content.HasField("mark_restore"):
            self.restores |= {head}
