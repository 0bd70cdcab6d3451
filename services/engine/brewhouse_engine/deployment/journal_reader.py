"""Reads what the journals know that a restored Redis does not."""

import asyncio
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from brewhouse_engine.archive.places import Place
from brewhouse_engine.deployment.files import (
    Page,
    Position,
    UnreadableFileError,
    list_pages,
    read_page,
)
from brewhouse_server.journal import Fact

_PAGES_AT_ONCE = 16


class LaterFacts(NamedTuple):
    facts: list[Fact]
    """Oldest first."""
    whole: bool
    """Whether the pages go on from Redis's own with none missing."""


async def read_later_facts(places: Iterable[Place], after: Position) -> LaterFacts:
    found = {position: place for place in places for position in await list_pages(place)}
    later = sorted(position for position in found if position > after)
    pages: list[Page | None] = []
    for first in range(0, len(later), _PAGES_AT_ONCE):
        batch = later[first : first + _PAGES_AT_ONCE]
        pages += await asyncio.gather(*(_page_unless_damaged(found[one], one) for one in batch))
    unbroken = all(
        b.page == (a.page + 1 if a.journal == b.journal else 1)
        for a, b in pairwise([after, *later])
    )
    joins = after in found or bool(later and later[0].journal == after.journal)
    facts = [fact for page in pages if page for fact in page.facts]
    return LaterFacts(facts, whole=joins and unbroken and None not in pages)


async def _page_unless_damaged(place: Place, position: Position) -> Page | None:
    try:
        return await read_page(place, position)
    except UnreadableFileError:
        return None
