"""Keeps a link to each engine, and sends each call down one of them."""

import asyncio
import hashlib
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from typing import Self, TypeVar

import structlog
from google.protobuf.message import Message

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import Method, method_for
from brewhouse.v1.game_pb2 import ListKeysRequest, ListKeysResponse, PlayRequest
from brewhouse_gateway import metrics
from brewhouse_gateway.limits.costs import cost_of
from brewhouse_server.link import GATEWAY_LINK
from brewhouse_server.link.client import Link, OwnCall, RemoteCall, away
from brewhouse_server.reasons import ApiError, Code, CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.dispatch import MOVES
from brewhouse_server.rpc.refusals import play_refusal
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.rpc.service_client import service_metadata
from brewhouse_server.settings import Address, ServiceSettings
from brewhouse_server.tasks import keep_running, stop_task

_M = TypeVar("_M", bound=Message)

_RELINK_SECONDS = 0.4
_DEMOTION_SECONDS = 3.0
_MOST_ENGINES_TRIED = 2

_log = structlog.get_logger()


class EngineRouter:
    """A game goes to the same engine for its cache's sake only: any engine can serve any call."""

    def __init__(
        self,
        addresses: Iterable[str],
        settings: ServiceSettings,
        stall_seconds: float = 20,
        balancer: str | None = None,
    ) -> None:
        self._replicas = Replicas(addresses, "engine", balancer, service_metadata(settings))
        self._settings = settings
        self._stall_seconds = stall_seconds
        self._links: dict[Address, tuple[Link, asyncio.Task[None]]] = {}
        self._demoted_until: dict[tuple[Link, str | None], float] = {}
        """By link and game. With None for the game, it is for all of them."""
        self._exits = AsyncExitStack()
        self.serving = True
        """Whether this gateway could take a move, which the engines are told."""

    async def __aenter__(self) -> Self:
        await self._exits.enter_async_context(self._replicas)
        self._exits.push_async_callback(self._unlink)
        for loop in (
            keep_running("engine links", self._relink, _RELINK_SECONDS),
            keep_running("stalled readers", self._cut_off_stalled, self._stall_seconds),
        ):
            self._exits.push_async_callback(stop_task, asyncio.create_task(loop))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    async def forward(self, method: Method, call: Call) -> None:
        """Passes a call on. Only its first request is decoded, for the game's id."""
        first = await call.receive()
        request = parse_request(method.request_type, first)
        game_id = getattr(request, "game_id", call.trace_id)
        # Every unary call to an engine is safe to repeat, so a client need not see one fail.
        links = self._links_for(game_id)[: 1 if method.server_streaming else _MOST_ENGINES_TRIED]
        for link in links:
            try:
                if method.server_streaming:
                    await _relay_stream(link, method, first or b"", call)
                else:
                    await call.send(await _ask(link, method, request, first or b"", call))
            except ApiError as error:
                if error.code != Code.UNAVAILABLE:
                    raise
                about = None if error.reason in CommonReason.__members__ else game_id
                self._demoted_until[link, about] = time.monotonic() + _DEMOTION_SECONDS
                if link is links[-1]:
                    raise
            else:
                return

    async def ask(
        self, request: Message, response_type: type[_M], caller: Caller | None = None
    ) -> _M:
        """Makes a unary call of the gateway's own."""
        call = OwnCall(request.SerializeToString(), caller)
        await self.forward(method_for(request), call)
        return response_type.FromString(call.response)

    async def check(self) -> None:
        """Raises unless an engine answers, and its store does too."""
        await self.ask(ListKeysRequest(), ListKeysResponse)

    def _links_for(self, game_id: str) -> list[Link]:
        """In the order of rendezvous hashing, so that a new engine takes only its share.

        One that has just been unavailable, for this game or for all, comes last, so that a resumed
        stream tries another. So does one that is shutting down.
        """
        up = [(address, link) for address, (link, _) in self._links.items() if link.up]
        if not up:
            refused = (link.error() for link, _ in self._links.values() if link.refused)
            raise next(refused, away("engine"))
        if len(up) > 1:
            up.sort(key=lambda found: hashlib.sha256(f"{found[0]} {game_id}".encode()).digest())
            demoted = self._demoted_until
            up.sort(key=lambda found: (found[1], None) in demoted or (found[1], game_id) in demoted)
            up.sort(key=lambda found: found[1].leaving)
        return [link for _, link in up]

    async def _relink(self) -> None:
        """An engine keeps its Link, which remembers why it last failed."""
        now = time.monotonic()
        self._demoted_until = {key: end for key, end in self._demoted_until.items() if end > now}
        await self._hang_up_on_frozen()
        channels = self._replicas.channels
        for address in self._links.keys() - channels.keys():
            if self._links[address][1].done():
                del self._links[address]
        for address, channel in channels.items():
            link, task = self._links.get(address) or (Link("engine", address.host), None)
            link.serving = self.serving
            if task and not task.done():
                continue
            running = link.run(channel, GATEWAY_LINK, service_metadata(self._settings))
            self._links[address] = link, asyncio.create_task(running)

    async def _hang_up_on_frozen(self) -> None:
        """Sends a frozen engine's calls elsewhere. With nowhere to go, they are better waiting."""
        if any(link.up and not link.silent for link, _ in self._links.values()):
            for address, (link, task) in self._links.items():
                if link.up and link.silent:
                    _log.warning("engine is silent", address=str(address))
                    await stop_task(task)

    async def _cut_off_stalled(self) -> None:
        for link, _ in self._links.values():
            for remote in link.calls.values():
                remote.cut_off_if_stalled()

    async def _unlink(self) -> None:
        for _, task in self._links.values():
            await stop_task(task)


async def _ask(link: Link, method: Method, request: Message, encoded: bytes, call: Call) -> bytes:
    # The gateway's own calls are never held or shed: a busy gateway must still pass its readiness
    # check, or its load would fall on the others.
    if not isinstance(call, OwnCall):
        if method.path not in MOVES:
            if link.backlog.full_for_reads:
                raise _overloaded()
            async with link.backlog.reading(costly=cost_of(request) > 1):
                return await _if_up(link).ask(method.path, encoded, call)
        if link.backlog.full:
            raise _overloaded()
    return await _if_up(link).ask(method.path, encoded, call)


async def _relay_stream(link: Link, method: Method, first: bytes, call: Call) -> None:
    # A stream starts with all that its reader has missed, so a crowd arrives a few at a time.
    end_turn = None if method.path in MOVES else await link.backlog.take_turn(costly=True)
    with _if_up(link).open(method.path, call) as remote:
        remote.send_opening(first)
        if end_turn:
            try:
                await remote.send_first_responses()
            finally:
                end_turn()
        passing = None
        if method.client_streaming:
            passing = asyncio.create_task(_pass_on(link, call, remote))
        try:
            await remote.stream_to_client()
        finally:
            if passing:
                passing.cancel()


def _if_up(link: Link) -> Link:
    if not link.up:
        raise link.error()
    return link


async def _pass_on(link: Link, call: Call, remote: RemoteCall) -> None:
    """The actions of a Play stream. One that is refused leaves it open, as reopening costs more."""
    try:
        while (request := await call.receive()) is not None:
            if link.backlog.full:
                remote.deliver(_refusal(request, _overloaded()))
            else:
                remote.send(request)
        remote.half_close()
    except ApiError as error:
        call.interrupt(error)


def _overloaded() -> ApiError:
    metrics.LIMIT_REFUSALS.labels("overload").inc()
    return CommonReason.OVERLOADED.error("The server has too much to do.", retry_seconds=1)


def _refusal(action: bytes, error: ApiError) -> bytes:
    request_id = parse_request(PlayRequest, action).request_id
    return play_refusal(request_id, error).SerializeToString()
