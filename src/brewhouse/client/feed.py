"""Reads the feed of changes through broken streams and restores."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from brewhouse.client.errors import CallError
from brewhouse.client.services import Services
from brewhouse.v1.history_pb2 import Change, ListChangesRequest, WatchChangesRequest

_PAGE_SIZE = 500


@dataclass(frozen=True, slots=True)
class FeedUpdate:
    """One step of the feed. With neither `change` nor `rewound_to`, only the cursor has moved."""

    cursor: str
    """Where to resume. Save it together with whatever you make of this update."""
    change: Change | None = None
    rewound_to: int | None = None
    """The server was restored. Forget every change after this position, which may be 0."""


async def read_feed(
    services: Services, request: WatchChangesRequest, *, once: bool
) -> AsyncGenerator[FeedUpdate, None]:
    while True:
        try:
            async with aclosing((_listed if once else _watched)(services, request)) as updates:
                async for update in updates:
                    yield update
            return
        except CallError as error:
            if error.reason != "FEED_REWOUND":
                raise
            request.after_cursor = error.metadata["cursor"]
            yield FeedUpdate(request.after_cursor, rewound_to=int(error.metadata["position"]))


async def _watched(
    services: Services, request: WatchChangesRequest
) -> AsyncGenerator[FeedUpdate, None]:
    async with aclosing(services.history.watch_changes.send(request)) as replies:
        async for reply in replies:
            yield FeedUpdate(reply.cursor, reply.change if reply.HasField("change") else None)


async def _listed(
    services: Services, request: WatchChangesRequest
) -> AsyncGenerator[FeedUpdate, None]:
    if not (request.after_cursor or request.from_start):
        async with aclosing(_watched(services, request)) as updates:
            yield await anext(updates)
        return
    asking = ListChangesRequest(
        after_cursor=request.after_cursor,
        player_id=request.player_id,
        tournament_id=request.tournament_id,
        app_id=request.app_id,
        page_size=_PAGE_SIZE,
    )
    while True:
        page = await services.history.list_changes.send(asking)
        for change in page.changes:
            yield FeedUpdate(change.cursor, change)
        yield FeedUpdate(page.cursor)
        if not page.more:
            return
        asking.after_cursor = page.cursor
