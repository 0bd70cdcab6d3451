"""One callable object for each method of the API. Its arguments are the request's fields."""

import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, Generic, ParamSpec, TypeVar, cast

from google.protobuf.message import Message

from brewhouse.client.caller import Caller

Fields = ParamSpec("Fields")
Response = TypeVar("Response", bound=Message)


def new_request_id() -> str:
    return uuid.uuid4().hex


class _Method(Generic[Fields, Response]):
    def __init__(
        self,
        caller: Caller,
        path: str,
        request_type: Callable[Fields, Message],
        response_type: type[Response],
    ) -> None:
        self._caller = caller
        self._path = path
        self._request_type = request_type
        self._response_type = response_type

    def _own_copy(self, request: Message) -> Any:
        copy = cast("type[Message]", self._request_type)()
        copy.CopyFrom(request)
        return copy


class Unary(_Method[Fields, Response]):
    """A call with one reply. It gets a request id if it takes one, and is retried with it."""

    async def __call__(self, *args: Fields.args, **fields: Fields.kwargs) -> Response:
        return await self.send(self._request_type(*args, **fields))

    async def send(self, request: Message) -> Response:
        """Makes the call with a ready-made request, which it leaves unchanged."""
        own = self._own_copy(request)
        if getattr(own, "request_id", None) == "":
            own.request_id = new_request_id()
        reply = await self._caller.unary(self._path, own.SerializeToString())
        return self._response_type.FromString(reply)

    async def pages(
        self, *args: Fields.args, **fields: Fields.kwargs
    ) -> AsyncGenerator[Response, None]:
        """Each page of a list, to the last."""
        request: Any = self._request_type(*args, **fields)
        while True:
            page = await self.send(request)
            yield page
            if not (token := getattr(page, "next_page_token", "")):
                return
            request.page_token = token


class Stream(_Method[Fields, Response]):
    """A call with a stream of replies, heartbeats included. It resumes where it broke."""

    def __call__(
        self, *args: Fields.args, **fields: Fields.kwargs
    ) -> AsyncGenerator[Response, None]:
        return self.send(self._request_type(*args, **fields))

    def send(self, request: Message) -> AsyncGenerator[Response, None]:
        """Makes the call with a ready-made request, which it leaves unchanged."""
        own = self._own_copy(request)

        async def open_stream(token: str) -> AsyncGenerator[Response, None]:
            replies = self._caller.transport.stream(self._path, own.SerializeToString(), token)
            async with aclosing(replies):
                async for reply in replies:
                    response = self._response_type.FromString(reply)
                    _move_past(own, response)
                    yield response

        return self._caller.resuming(open_stream)


def _move_past(request: Any, response: Any) -> None:
    """Makes `request` ask for what follows `response`.

    A stream with no position starts with the whole current state, so it needs none.
    """
    if hasattr(request, "after_cursor") and response.cursor:
        request.after_cursor = response.cursor
    if hasattr(request, "after_hash") and response.HasField("entry"):
        request.after_version = response.entry.version
        request.after_hash = response.entry.hash
