"""What judges and admins made of a result afterwards. A record's header has it, unsigned."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass

from brewhouse.v1.history_pb2 import FinishedGame


@dataclass(frozen=True)
class Correction:
    voided: bool = False
    overruled: bool = False
    ranks: tuple[int, ...] = ()
    """By seat, for a game that is overruled and not voided."""

    @property
    def sentence(self) -> str:
        places = ", ".join(f"Seat {seat} has rank {n}" for seat, n in enumerate(self.ranks, 1))
        news = "this game was voided" if self.voided else f"a judge overruled the result: {places}"
        return f"On the server's unsigned word, {news}."


def correction_of(game: FinishedGame) -> Correction | None:
    if not (game.voided or game.overruled):
        return None
    by_seat = sorted(game.standings, key=lambda standing: standing.seat)
    return Correction(game.voided, game.overruled, tuple(standing.rank for standing in by_seat))


def marked(record: bytes, correction: Correction | None) -> bytes:
    """A record as Brewhouse writes it, with the correction in its header."""
    header, _, entries = record.partition(b"\n")
    if correction:
        # What is no record is left for its reader to name.
        with suppress(ValueError, TypeError):
            fields = json.loads(header) | {"correction": asdict(correction)}
            return json.dumps(fields, separators=(",", ":")).encode() + b"\n" + entries
    return record
