"""What the engine puts in the journal. A restore applies these itself."""

from contextlib import suppress

from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_server.journal import Fact, Journal
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store

ENGINE = "engine"
GAME_MADE, GAME_ENDED, PLAYED, SIGNING_KEY = "game made", "game ended", "played", "signing key"
PLAY_SECONDS = 10.0

_ENDING_SECONDS = 1.0


def signing_with(key: PublicKey) -> Fact:
    return Fact(ENGINE, SIGNING_KEY, (key.id, key.SerializeToString().hex()))


def key_in(fact: Fact) -> PublicKey:
    return PublicKey.FromString(bytes.fromhex(fact.values[-1]))


class PlayFacts:
    """Keeps the journal ahead of any snapshot whose dice players have seen past."""

    def __init__(self, store: Store) -> None:
        self.played = False
        """Whether an entry has been written since the last `note_play`."""
        self._journal = Journal(store)

    async def note_making(self, game_id: str) -> None:
        """For an id that would be chosen again after a restore, and then get another seed."""
        with suppress(ApiError):
            await self._journal.note(Fact(ENGINE, GAME_MADE, (game_id,)))

    async def record_ending(self, game_id: str) -> None:
        # Play goes on while the archive is away, and the fact is written when it is back.
        with suppress(ApiError):
            fact = Fact(ENGINE, GAME_ENDED, (game_id,))
            await self._journal.record(fact, seconds=_ENDING_SECONDS)

    async def note_play(self) -> None:
        if self.played:
            await self._journal.note(Fact(ENGINE, PLAYED))
            self.played = False
