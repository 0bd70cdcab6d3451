"""What a deployment keeps beside its games: its label, and the pages of its journals."""

import re
from typing import Literal, NamedTuple, TypeVar

import msgspec

from brewhouse.errors import BrewhouseError
from brewhouse_engine.archive.places import Place
from brewhouse_server.journal import Fact

HEARTBEAT = "heartbeat"
"""A file that running engines keep changing, so that a restore can tell that they run."""

_LABEL = "deployment.json"
_PAGE = re.compile(r"journal/([0-9]+-[a-z2-7]+)/[0-9]+/([0-9]+)\.json")
_PAGES_PER_FOLDER = 1000
_FORMAT_VERSION = 1


class UnreadableFileError(BrewhouseError):
    """A label or a page is damaged."""


class _Versioned(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    format_version: int = _FORMAT_VERSION


class Label(_Versioned, frozen=True, kw_only=True):
    """Says whose a place is."""

    format: Literal["brewhouse-deployment"] = "brewhouse-deployment"
    deployment: str
    journal: str
    """Only the Redis that names this journal may write here."""
    follows: str | None
    """The journal that Redis named before, if any. None if a restore began this one."""
    key_ids: list[str]
    """The signing keys so far, by which a backup with no identity is recognised."""


class Page(_Versioned, frozen=True, kw_only=True):
    format: Literal["brewhouse-journal"] = "brewhouse-journal"
    facts: list[Fact]


class Position(NamedTuple):
    """Later pages compare greater. They are numbered from 1, with no gaps."""

    journal: str
    page: int

    @property
    def file(self) -> str:
        return f"journal/{self.journal}/{self.page // _PAGES_PER_FOLDER}/{self.page}.json"


_F = TypeVar("_F", Label, Page)


async def read_label(place: Place) -> Label | None:
    return await _read(place, _LABEL, Label)


async def write_label(place: Place, label: Label) -> None:
    await place.write(_LABEL, msgspec.json.encode(label))


async def read_page(place: Place, position: Position) -> Page | None:
    return await _read(place, position.file, Page)


async def write_page(place: Place, position: Position, page: Page) -> None:
    await place.write(position.file, msgspec.json.encode(page))


async def list_pages(place: Place) -> list[Position]:
    matches = map(_PAGE.fullmatch, await place.names_under("journal"))
    return [Position(found[1], int(found[2])) for found in matches if found]


async def _read(place: Place, name: str, kind: type[_F]) -> _F | None:
    if (data := await place.read(name)) is None:
        return None
    try:
        if msgspec.json.decode(data, type=_Versioned).format_version > _FORMAT_VERSION:
            raise BrewhouseError(f"{place.url} is from a later release; upgrade Brewhouse.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UnreadableFileError(f"{name} in {place.url} is damaged.") from None
