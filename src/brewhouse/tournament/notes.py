"""Names and reasons, which lie beside the chain so that they can be erased."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping

from brewhouse.tournament.state import Entrant
from brewhouse.v1 import tournament_log_pb2 as log

SALT_BYTES = 16

Texts = Mapping[bytes, str]
"""The text of each note that is at hand, by its digest."""


def new_note(text: str) -> log.TournamentNote:
    # Without the salt, an erased name could be found by guessing.
    return log.TournamentNote(salt=secrets.token_bytes(SALT_BYTES), text=text)


def digest(note: log.TournamentNote) -> bytes:
    return hashlib.sha256(note.salt + note.text.encode()).digest()


def name_of(entrant: Entrant, texts: Texts) -> str:
    return texts.get(entrant.name_digests[-1], "")


def name_digests(event: log.TournamentEvent) -> Iterator[bytes]:
    """The names and descriptions that an event refers to."""
    newcomers = [*event.entered.newcomers, event.ruling.admit.newcomer]
    for titled in (event.created, event.updated):
        yield from filter(None, (titled.name_digest, titled.description_digest))
    names = (event.ruling.rename.name_digest, *(each.name_digest for each in newcomers))
    yield from filter(None, names)


def digests(event: log.TournamentEvent) -> Iterator[bytes]:
    """Its names and its reason."""
    return filter(None, (*name_digests(event), event.reason_digest))
